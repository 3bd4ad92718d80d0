import type { ItemKeys } from "../parse/item-keys.ts";
import { ARTICLE_COLUMNS, type Article, type StoredArticle } from "./article.ts";
import { POSITION } from "./change-position.ts";
import { longTexts } from "./long-texts.ts";
import { type Db, query, queryOne } from "./query.ts";
import { insertRows, updateRows } from "./rows.ts";
import type { Source } from "./source.ts";
import { prepared, type Sql, sql } from "./sql.ts";

/** Every write here but `rekeyArticles` also places the article in the change feed. */

export type NewArticle = Omit<StoredArticle, "createdPosition" | "updatedPosition">;
export type ArticleUpdate = Pick<StoredArticle, "id" | "updatedAt"> & Partial<NewArticle>;

/** Keeps one statement's parameter far below the size that PostgreSQL takes. */
const ROWS_PER_STATEMENT = 500;

export async function insertArticles(tx: Db, articles: NewArticle[]): Promise<void> {
  for (let start = 0; start < articles.length; start += ROWS_PER_STATEMENT) {
    const rows = articles.slice(start, start + ROWS_PER_STATEMENT);
    const rest = rows.map(({ summary, contentHtml, contentText, ...fields }) => fields);
    const computed = {
      summary: longTexts(rows.map(({ summary }) => summary)),
      contentHtml: longTexts(rows.map(({ contentHtml }) => contentHtml)),
      contentText: longTexts(rows.map(({ contentText }) => contentText)),
      createdPosition: POSITION,
    };
    await query(tx, prepared(insertRows("articles", rest, computed)));
  }
}

/** Gives the articles as they now are, less any that have been deleted. */
export async function updateArticles(tx: Db, updates: ArticleUpdate[]): Promise<Article[]> {
  const updated: Article[] = [];
  for (let start = 0; start < updates.length; start += ROWS_PER_STATEMENT) {
    const rows = updates.slice(start, start + ROWS_PER_STATEMENT);
    const statement = sql`with changed as (${updateRows("articles", rows, { updatedPosition: POSITION })} returning articles.*)
                          select ${ARTICLE_COLUMNS} from changed as articles order by id`;
    updated.push(...(await query<Article>(tx, statement)));
  }
  return updated;
}

export async function rekeyArticles(tx: Db, articles: { id: string; keys: ItemKeys }[]): Promise<void> {
  if (articles.length > 0) await query(tx, updateRows("articles", articles));
}

/** Has these sources' articles follow them to their podcasts. */
export async function moveArticles(tx: Db, sources: Source[]): Promise<void> {
  if (sources.length === 0) return;
  await query(
    tx,
    sql`update articles set podcast_id = sources.podcast_id, updated_position = ${POSITION}
        from sources where sources.id = source_id and sources.id = any(${sources.map(({ id }) => id)})`,
  );
}

/** A tombstone keeps the feed from bringing its article back. */
export async function deleteArticles(
  tx: Db,
  condition: Sql,
  { leaveTombstones = false } = {},
): Promise<number> {
  const { count } = await queryOne<{ count: number }>(
    tx,
    sql`with gone as (
          delete from articles where ${condition}
          returning id, source_id, podcast_id, backfill, keys, dated_at, first_seen_at
        ), announced as (
          insert into deletions (position, id, source_id, podcast_id, tags, backfill)
          select ${POSITION}, gone.id, source_id, gone.podcast_id, tags, backfill
          from gone join sources on sources.id = source_id
        ), remembered as (
          insert into tombstones (id, source_id, keys, dated_at, first_seen_at)
          select id, source_id, keys, dated_at, first_seen_at from gone where ${leaveTombstones}
        )
        select count(*) from gone`,
  );
  return count;
}
