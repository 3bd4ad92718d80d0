import { discardBody } from "./body.ts";
import { basicHeader } from "./credentials.ts";
import type { WireResponse } from "./exchange.ts";
import { statusFailure } from "./failure.ts";
import { headersProblem, mergeHeaders } from "./headers.ts";
import { httpUrl } from "./http-url.ts";
import { REDIRECT_STATUSES } from "./redirect.ts";
import type { PostResult } from "./result.ts";
import { retryAfterSeconds } from "./timing-headers.ts";
import type { Transport } from "./transport.ts";

export type PostRequest = { url: string; headers: Record<string, string>; body: string };

/** Delivers a webhook. A redirect is a failure, as it would hand the payload to someone else. */
export async function post(
  request: PostRequest,
  transport: Transport,
  userAgent: string,
): Promise<PostResult> {
  const url = httpUrl(request.url);
  if (url === null) return undelivered("the URL is not an http or https URL");
  const problem = headersProblem(request.headers);
  if (problem !== null) return undelivered(problem);

  const headers = mergeHeaders(
    { "User-Agent": userAgent },
    basicHeader("Authorization", url),
    request.headers,
  );
  const result = await transport.send(
    { method: "POST", url, headers, body: request.body, maySend: () => true, spentMs: 0 },
    readReceipt,
  );
  if (result.kind === "withheld") return undelivered("the request was not sent");
  return "permanent" in result ? undelivered(result.reason) : result;
}

async function readReceipt(response: WireResponse): Promise<PostResult> {
  const { status, headers } = response;
  await discardBody(response);
  if (status < 300) return { kind: "delivered", status };
  const advice = REDIRECT_STATUSES.has(status)
    ? "; a webhook follows no redirect, so give its final URL"
    : "";
  const reason = statusFailure(status).reason + advice;
  return { kind: "failed", status, reason, retryAfterSeconds: retryAfterSeconds(headers, Date.now()) };
}

function undelivered(reason: string): PostResult {
  return { kind: "failed", status: null, reason, retryAfterSeconds: null };
}
