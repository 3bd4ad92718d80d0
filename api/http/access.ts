import { createHash, timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { isLoopback } from "../../config/listen.ts";
import { Problem } from "./problem.ts";

const HEALTH = /^\/(healthz|readyz)$/;
const DOCS = /^\/(openapi\.json$|docs($|\/))/;
const PODCAST_FEED = /^\/podcasts\/[^/]+\/feed\.(atom|json)$/;

/** Compares digests, so that the time taken shows neither the secret's content nor its length. */
export function isSameSecret(given: string, secret: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}

/** The token of a request to read a podcast's feed. It is let past the API key, for that route to check. */
export function feedTokenOf(c: Context): string | undefined {
  const isRead = c.req.method === "GET" || c.req.method === "HEAD";
  return isRead && PODCAST_FEED.test(c.req.path) ? c.req.query("token") : undefined;
}

export function access(apiKey: string | null): MiddlewareHandler {
  return (c, next) => {
    if (HEALTH.test(c.req.path)) return next();
    if (apiKey === null) refuseWebPages(c);
    else if (!DOCS.test(c.req.path) && feedTokenOf(c) === undefined) requireKey(c, apiKey);
    return next();
  };
}

function requireKey(c: Context, apiKey: string): void {
  const [, token] = /^Bearer +(.+)$/i.exec(c.req.header("Authorization") ?? "") ?? [];
  if (token === undefined)
    throw new Problem(401, "This route needs the header Authorization: Bearer <API_KEY>.");
  if (!isSameSecret(token, apiKey)) throw new Problem(401, "The bearer token is not this server's API_KEY.");
}

/**
 * Without a key, a page in the operator's browser can reach the API in two ways: from its own origin,
 * which shows in `Origin`, or by pointing its own name at loopback, which shows in `Host`.
 */
function refuseWebPages(c: Context): void {
  const url = new URL(c.req.url);
  if (!isLoopback(url.hostname)) {
    throw new Problem(403, "Without API_KEY, the Host header must be localhost or a loopback address.");
  }
  const origin = c.req.header("Origin");
  const isEmbedded =
    /-site$/.test(c.req.header("Sec-Fetch-Site") ?? "") && c.req.header("Sec-Fetch-Dest") !== "document";
  if ((origin !== undefined && origin !== url.origin) || isEmbedded) {
    throw new Problem(403, "Without API_KEY, requests from a web page of another Origin are refused.");
  }
}
