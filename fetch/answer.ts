import { discardBody, readBody } from "./body.ts";
import type { WireResponse } from "./exchange.ts";
import { failed, statusFailure } from "./failure.ts";
import { REDIRECT_STATUSES, redirectTarget } from "./redirect.ts";
import type { FetchResult, Trail, Validators } from "./result.ts";
import { freshForSeconds, retryAfterSeconds } from "./timing-headers.ts";

/** The request that a response answers. */
export type Asked = {
  url: string;
  /** Those that were sent, if any were. */
  validators: Validators | null;
  maxBodyBytes: number;
  trail: () => Trail;
};

export type Redirect = { kind: "redirect"; status: number; target: URL };

/** What one response to a GET means. */
export async function readAnswer(response: WireResponse, asked: Asked): Promise<FetchResult | Redirect> {
  const { status, headers } = response;
  const now = Date.now();
  const validators = { etag: headers.etag || null, lastModified: headers["last-modified"] || null };
  const good = { url: asked.url, freshForSeconds: freshForSeconds(headers, now) };
  if (status < 300) {
    const { bytes, cutOff } = await readBody(response, asked.maxBodyBytes);
    const contentType = headers["content-type"] || null;
    return { kind: "body", status, ...good, trail: asked.trail(), bytes, contentType, validators, cutOff };
  }

  await discardBody(response);
  if (REDIRECT_STATUSES.has(status)) {
    const target = redirectTarget(headers.location, new URL(asked.url), asked.trail().visited);
    return { kind: "redirect", status, target };
  }
  if (status === 304) {
    if (asked.validators === null) {
      return failed("the server answered HTTP 304 Not Modified to a request that had no validators", {
        status,
      });
    }
    const etag = validators.etag ?? asked.validators.etag;
    const lastModified = validators.lastModified ?? asked.validators.lastModified;
    return {
      kind: "not-modified",
      status,
      ...good,
      trail: asked.trail(),
      validators: { etag, lastModified },
    };
  }
  const wait = retryAfterSeconds(headers, now);
  if (status === 429) return { kind: "throttled", status, retryAfterSeconds: wait };
  if (status === 503 && wait !== null) return { kind: "deferred", status, retryAfterSeconds: wait };
  return statusFailure(status);
}
