import { catchUpIndex } from "../../activities/search-index.ts";
import {
  type Article,
  type ArticleSearch,
  listArticles,
  type PlacedArticle,
} from "../../entities/article.ts";
import { queryTerms } from "../../policy/search.ts";
import type { ApiContext } from "../context.ts";
import type { Page, Paging } from "../http/cursors.ts";

/** Under a flood of new articles, a search answers from what is indexed by then. */
const MAX_CATCH_UP_MS = 2000;

/** Newest first. */
export async function searchArticles(
  context: ApiContext,
  { q, ...filter }: ArticleSearch & { q?: string },
  paging: Paging,
): Promise<Page<Article>> {
  const terms = q?.trim() ? queryTerms(q) : undefined;
  if (terms === null) return { items: [], nextCursor: null };
  if (terms !== undefined) {
    const deadline = performance.now() + MAX_CATCH_UP_MS;
    await catchUpIndex(context, () => performance.now() < deadline);
  }
  const { items, nextCursor } = await context.cursors.page(
    "articles",
    paging,
    ({ place }: PlacedArticle) => place,
    (after, limit) => listArticles(context.db, { ...filter, terms }, after, limit),
  );
  return { items: items.map(({ article }) => article), nextCursor };
}
