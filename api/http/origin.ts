import type { Context } from "hono";

/** Where the caller reached us, also through a proxy. It is the caller's own word, so only for its reply. */
export function callerOrigin(c: Context): string {
  const own = new URL(c.req.url);
  const forwarded = (name: string): string | undefined =>
    c.req.header(`X-Forwarded-${name}`)?.split(",")[0]?.trim();
  const scheme = forwarded("Proto") === "https" ? "https:" : own.protocol;
  return URL.parse(`${scheme}//${forwarded("Host") || own.host}`)?.origin ?? own.origin;
}
