import { FetchError } from "./failure.ts";
import { httpUrl, wireUrl } from "./http-url.ts";

const MAX_REDIRECTS = 10;
const MAX_URL_LENGTH = 8192;

export const REDIRECT_STATUSES: ReadonlySet<number> = new Set([301, 302, 303, 307, 308]);
export const PERMANENT_REDIRECT_STATUSES: ReadonlySet<number> = new Set([301, 308]);

/** Where a redirect from `from` leads. `visited` holds every URL asked for, `from` included. */
export function redirectTarget(location: string | undefined, from: URL, visited: string[]): URL {
  if (!location) throw new FetchError("the redirect has no Location");
  // Servers send raw UTF-8 or Latin-1 here. Escaping byte by byte asks for the very bytes they named.
  const escaped = location.replace(
    /[\x80-\xff]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  const target = httpUrl(escaped, from);
  if (target === null) throw new FetchError("the redirect's Location is not an http or https URL");
  target.username = "";
  target.password = "";
  target.hash = "";
  if (target.href.length > MAX_URL_LENGTH) {
    throw new FetchError(`the redirect's Location is longer than ${MAX_URL_LENGTH} characters`);
  }
  if (visited.includes(wireUrl(target)))
    throw new FetchError(`the redirects loop back to ${printable(target)}`);
  if (visited.length > MAX_REDIRECTS) throw new FetchError(`there are more than ${MAX_REDIRECTS} redirects`);
  return target;
}

/** Leaves out the query, where private feeds keep their tokens. */
function printable(url: URL): string {
  return (url.origin + url.pathname).slice(0, 200);
}
