import { defineEntity, p } from "@mikro-orm/core";
import type { Searchable } from "../../domain/search/document.ts";
import { textBytes } from "../../platform/db/batch.ts";
import { index, references, timestamp } from "../../platform/db/columns.ts";
import { longTexts } from "../../platform/db/long-texts.ts";
import { type Db, query } from "../../platform/db/query.ts";
import { insertRows } from "../../platform/db/rows.ts";
import { allOf, type Sql, sql, type Write } from "../../platform/db/sql.ts";
import { ArticleEntity } from "./entity.ts";

/** The keys of the GIN index. Computing them saves storing an article's terms twice. */
export const DISTINCT_TERMS = "array_to_tsvector(array_remove(string_to_array(terms, ' '), ''))";

/** An article's entry in the search index. */
export const ArticleTermsEntity = defineEntity({
  name: "ArticleTerms",
  tableName: "article_terms",
  properties: {
    articleId: references(ArticleEntity, "cascade").primary(),
    updatedAt: timestamp(),
    /** From `indexedTerms`. Null until the text has been indexed once. */
    terms: p.text().nullable(),
    /** What is still to be indexed although the indexer has passed the article's last change. */
    outdated: p.text().$type<"url" | "text">().nullable(),
  },
  indexes: [
    index("article_terms_search", `using gin (${DISTINCT_TERMS}) with (gin_pending_list_limit = 2048)`),
    index("article_terms_outdated", "(outdated, article_id) where outdated is not null"),
  ],
});

interface IndexedVersion {
  articleId: string;
  updatedAt: Date;
  url: string | null;
}

export interface UnindexedArticle extends IndexedVersion {
  bytes: number;
}

const TEXT_BYTES = textBytes(
  "title",
  "author",
  "categories::text",
  "content_text",
  "summary",
  "change::text",
);
const UNINDEXED_COLUMNS = sql`id as article_id, articles.updated_at, url, ${TEXT_BYTES} as bytes`;

/** Those of the articles that have no entry, or one of an earlier text. */
export function findUnindexed(db: Db, ids: string[]): Promise<UnindexedArticle[]> {
  return unindexedAmong(db, sql`${ids}`);
}

export function findLatestUnindexed(db: Db, limit: number): Promise<UnindexedArticle[]> {
  return unindexedAmong(
    db,
    sql`array(select id from articles order by created_position desc limit ${limit})`,
  );
}

function unindexedAmong(db: Db, ids: Sql): Promise<UnindexedArticle[]> {
  return query(
    db,
    sql`select ${UNINDEXED_COLUMNS} from articles
        where id = any(${ids}) and updated_at > coalesce((select updated_at from article_terms where article_id = id), '-infinity')`,
  );
}

/** New links first, then the newest articles, which searches show first. */
export function findOutdated(
  db: Db,
  { limit, maxBytes }: { limit: number; maxBytes?: number },
): Promise<UnindexedArticle[]> {
  return query(
    db,
    sql`select article.* from article_terms, lateral (
          select ${UNINDEXED_COLUMNS} from articles where id = article_id offset 0
        ) as article
        where ${allOf(sql`outdated is not null`, maxBytes !== undefined && sql`bytes <= ${maxBytes}`)}
        order by outdated desc, article_terms.article_id desc limit ${limit}`,
  );
}

export function loadSearchables(db: Db, ids: string[]): Promise<(IndexedVersion & Searchable)[]> {
  return query(
    db,
    sql`select id as article_id, updated_at, url, title, author, categories, content_text, summary, change, "values"
        from articles where id = any(${ids})`,
  );
}

/** `terms` has each article's, in the same order. Of two indexers, the one with the newer text wins. */
export async function saveEntries(db: Db, articles: IndexedVersion[], terms: string[]): Promise<void> {
  const indexedUrl = longTexts(articles.map(({ url }) => url));
  const outdated = sql`(select 'url' from articles where id = article_id and url is distinct from ${indexedUrl})`;
  await query(
    db,
    sql`${upsert(articles, { terms: longTexts(terms), outdated })}, terms = excluded.terms
        where article_terms.updated_at < excluded.updated_at
          or article_terms.updated_at = excluded.updated_at and article_terms.outdated is not null`,
  );
}

/** Notes that these articles' texts are to be indexed later. Until then each is found by its earlier text. */
export async function postpone(db: Db, articles: IndexedVersion[]): Promise<void> {
  if (articles.length === 0) return;
  await query(
    db,
    sql`${upsert(articles, { outdated: sql`'text'` })} where article_terms.updated_at < excluded.updated_at`,
  );
}

/** Leaves out an article that was deleted meanwhile. More assignments and a `where` may follow. */
function upsert(articles: IndexedVersion[], computed: Record<string, Sql>): Sql {
  const rows = articles.map(({ articleId, updatedAt }) => ({ articleId, updatedAt }));
  const ids = rows.map(({ articleId }) => articleId);
  return sql`${insertRows("article_terms", rows, computed)}
    where article_id = any(array(select id from articles where id = any(${ids}) for key share))
    order by article_id
    on conflict (article_id) do update set updated_at = excluded.updated_at, outdated = excluded.outdated`;
}

/**
 * Call it before the new links are stored. It locks entries in the indexer's order, so the two cannot deadlock.
 * An article whose text is repaired becomes a millisecond newer, so that an indexer that has its old text loses.
 */
export function markOutdated(articles: { id: string; url: string | null }[], repairedIds: string[]): Write {
  const isRepaired = sql`article_id = any(${repairedIds}::uuid[])`;
  return sql`update article_terms set outdated = case when ${isRepaired} then 'text' else 'url' end,
          updated_at = updated_at + (${isRepaired})::int * interval '1 millisecond'
        where article_id in (
          select article_id
          from unnest(${articles.map(({ id }) => id)}::uuid[], ${articles.map(({ url }) => url)}::text[]) as given (id, url)
            join articles using (id) join article_terms on article_id = id
          where outdated is null and articles.url is distinct from given.url or ${isRepaired}
          order by article_id for update of article_terms
        )`;
}
