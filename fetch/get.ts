import { readAnswer } from "./answer.ts";
import { sharesCredentials } from "./credentials.ts";
import { ACCEPT_ENCODING } from "./decoder.ts";
import { failed } from "./failure.ts";
import { headersProblem, mergeHeaders } from "./headers.ts";
import { httpUrl, wireUrl } from "./http-url.ts";
import { PERMANENT_REDIRECT_STATUSES } from "./redirect.ts";
import type { FetchResult, Trail, Validators } from "./result.ts";
import type { Transport } from "./transport.ts";

export type GetRequest = {
  url: string;
  /** The source's own headers. */
  headers: Record<string, string>;
  /** The source's URL. Only its host is sent `headers`. */
  credentialsFor: string;
  /** Sent only on the hop that asks for `url`. */
  validators: (Validators & { url: string }) | null;
  accept: "feed" | "page" | "text";
  /** From an earlier "elsewhere", to go on where it stopped. */
  trail: Trail | null;
  /** False ends the fetch with "elsewhere". */
  mayFollow: (url: URL) => boolean;
  /** Asked just before each request is written. False ends the fetch with "withheld". */
  maySend: () => boolean;
};

type GetOptions = { userAgent: string; maxBodyBytes: number };

const ACCEPT = {
  feed: "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, text/xml;q=0.9, */*;q=0.8",
  page: "text/html, application/xhtml+xml, */*;q=0.8",
  text: "text/plain, */*;q=0.8",
};

/** Fetches a URL and follows its redirects for as long as the caller lets it. */
export async function get(
  request: GetRequest,
  transport: Transport,
  options: GetOptions,
): Promise<FetchResult> {
  const problem = headersProblem(request.headers);
  if (problem !== null) return failed(problem);

  const startedAt = performance.now() - (request.trail?.spentMs ?? 0);
  const visited = [...(request.trail?.visited ?? [])];
  let permanent = request.trail?.permanent ?? true;
  const trail = (): Trail => ({ visited, permanent, spentMs: Math.round(performance.now() - startedAt) });

  for (let href = request.url; ; ) {
    const url = httpUrl(href);
    if (url === null) return failed("the URL is not an http or https URL", { permanent: true });
    visited.push(wireUrl(url));
    const validators = validatorsFor(url, request.validators);
    const headers = requestHeaders(url, request, validators, options.userAgent);
    const asked = { url: href, validators, maxBodyBytes: options.maxBodyBytes, trail };
    const answer = await transport.send(
      { method: "GET", url, headers, maySend: request.maySend, spentMs: trail().spentMs },
      (response) => readAnswer(response, asked),
    );
    if (answer.kind !== "redirect") return answer;

    href = answer.target.href;
    permanent &&= PERMANENT_REDIRECT_STATUSES.has(answer.status);
    if (!request.mayFollow(answer.target)) {
      return { kind: "elsewhere", status: answer.status, url: href, trail: trail() };
    }
  }
}

function validatorsFor(url: URL, stored: GetRequest["validators"]): Validators | null {
  if (!stored?.etag && !stored?.lastModified) return null;
  const issuer = httpUrl(stored.url);
  return issuer !== null && wireUrl(issuer) === wireUrl(url) ? stored : null;
}

function requestHeaders(
  url: URL,
  request: GetRequest,
  validators: Validators | null,
  userAgent: string,
): Record<string, string> {
  const owner = httpUrl(request.credentialsFor);
  return mergeHeaders(
    { "User-Agent": userAgent, Accept: ACCEPT[request.accept], "Accept-Encoding": ACCEPT_ENCODING },
    owner !== null && sharesCredentials(owner, url) ? request.headers : {},
    validators?.etag ? { "If-None-Match": validators.etag } : {},
    validators?.lastModified ? { "If-Modified-Since": validators.lastModified } : {},
  );
}
