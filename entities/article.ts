import { defineEntity, type InferEntity, p } from "@mikro-orm/core";
import type { Enclosure } from "../parse/article.ts";
import type { ItemKeys } from "../parse/item-keys.ts";
import { type Db, type Fields, query } from "./query.ts";
import { hasTag } from "./source.ts";
import { allOf, type Sql, sql } from "./sql.ts";

export const ArticleEntity = defineEntity({
  name: "Article",
  tableName: "articles",
  properties: {
    id: p.uuid().primary(),
    sourceId: p.uuid(),
    /** A copy of the source's, so that a podcast's articles come from one index. */
    podcastId: p.uuid().nullable(),
    keys: p.json<ItemKeys>(),
    guid: p.text().nullable(),
    url: p.text().nullable(),
    title: p.text().nullable(),
    author: p.text().nullable(),
    summary: p.text().nullable(),
    contentHtml: p.text().nullable(),
    contentText: p.text().nullable(),
    categories: p.json<string[]>(),
    enclosures: p.json<Enclosure[]>(),
    publishedAt: p.datetime().nullable(),
    datedAt: p.datetime(),
    firstSeenAt: p.datetime(),
    updatedAt: p.datetime(),
    backfill: p.boolean(),
    fullTextStatus: p.text().$type<"pending" | "done" | "failed">().nullable(),
    createdPosition: p.bigint("number"),
    updatedPosition: p.bigint("number").nullable(),
  },
});

export type StoredArticle = Fields<InferEntity<typeof ArticleEntity>>;

/** An article as the API and webhooks show it. */
export type Article = Omit<StoredArticle, "keys" | "datedAt" | "createdPosition" | "updatedPosition">;

/** The part of an article that comes from the publisher. */
export type ArticleText = Omit<
  Article,
  "id" | "sourceId" | "podcastId" | "firstSeenAt" | "updatedAt" | "backfill" | "fullTextStatus"
>;

export const ARTICLE_COLUMNS = sql`articles.id, articles.source_id, articles.podcast_id, guid, articles.url, title,
  author, summary, content_html, content_text, categories, enclosures, published_at, first_seen_at,
  articles.updated_at, articles.backfill, full_text_status`;

export interface ArticleFilter {
  sourceId?: string;
  podcastId?: string;
  tag?: string;
  backfill?: boolean;
}

export function articlesMatching({ sourceId, podcastId, tag, backfill }: ArticleFilter): Sql {
  return allOf(
    sourceId !== undefined && sql`articles.source_id = ${sourceId}`,
    podcastId !== undefined && sql`articles.podcast_id = ${podcastId}`,
    tag !== undefined && sql`articles.source_id in (select id from sources where ${hasTag(tag)})`,
    backfill !== undefined && sql`articles.backfill = ${backfill}`,
  );
}

export function findArticles(db: Db, ids: string[]): Promise<Article[]> {
  return query(db, sql`select ${ARTICLE_COLUMNS} from articles where id = any(${ids}) order by id`);
}

/** A place in the newest-first order. */
export type ArticlePlace = [datedAt: string, id: string];

export interface PlacedArticle {
  article: Article;
  place: ArticlePlace;
}

export interface ArticleSearch extends ArticleFilter {
  since?: Date;
  /** Only articles of feeds, not of pages. */
  feedsOnly?: boolean;
  /** A `tsquery` literal. */
  terms?: string;
}

/** Newest first. */
export function listArticles(
  db: Db,
  search: ArticleSearch,
  after: ArticlePlace | null,
  limit: number,
): Promise<PlacedArticle[]> {
  const condition = allOf(
    articlesMatching(search),
    search.since !== undefined && sql`first_seen_at >= ${search.since}`,
    search.feedsOnly === true && sql`source_id in (select id from sources where type = 'rss')`,
    search.terms !== undefined &&
      sql`id in (select article_id from article_terms where terms @@ ${search.terms}::tsquery)`,
  );
  return newestArticles(db, condition, after, limit);
}

export async function newestArticles(
  db: Db,
  condition: Sql,
  after: ArticlePlace | null,
  limit: number,
): Promise<PlacedArticle[]> {
  const rest = after !== null && sql`(dated_at, id) < (${after[0]}::timestamptz, ${after[1]}::uuid)`;
  const rows = await query<Article & { datedAt: Date }>(
    db,
    sql`select ${ARTICLE_COLUMNS}, dated_at from articles where ${allOf(condition, rest)}
        order by dated_at desc, id desc limit ${limit}`,
  );
  return rows.map(({ datedAt, ...article }) => ({ article, place: [datedAt.toISOString(), article.id] }));
}
