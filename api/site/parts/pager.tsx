import type { JSX } from "hono/jsx/jsx-runtime";
import { withQuery } from "../paths.ts";

export function Pager({ url, nextCursor }: { url: URL; nextCursor: string | null }): JSX.Element | null {
  const { cursor, ...query } = Object.fromEntries(url.searchParams);
  if (cursor === undefined && nextCursor === null) return null;
  return (
    <nav class="row spread" aria-label="Pages">
      {cursor === undefined ? <span /> : <a href={withQuery(url.pathname, query)}>← First page</a>}
      {nextCursor !== null && (
        <a href={withQuery(url.pathname, { ...query, cursor: nextCursor })} rel="next">
          Next page →
        </a>
      )}
    </nav>
  );
}
