import { type ChangePlace, listChanges } from "./change.ts";
import { HORIZON } from "./change-position.ts";
import { type Db, query, queryOne } from "./query.ts";
import { insertRows } from "./rows.ts";
import { sql } from "./sql.ts";

/** The index follows the change feed. Its place is saved only below the horizon, but it reads past it. */

export interface IndexProgress {
  place: ChangePlace;
  horizon: number;
}

export interface IndexedText {
  articleId: string;
  updatedAt: Date;
  text: string;
}

export async function readIndexProgress(db: Db): Promise<IndexProgress> {
  const { horizon, ...place } = await queryOne<ChangePlace & { horizon: number }>(
    db,
    sql`select indexed_position as position, indexed_id as id, ${HORIZON} as horizon from service_state`,
  );
  return { place, horizon };
}

export function changesAfter(db: Db, after: ChangePlace, limit: number): Promise<ChangePlace[]> {
  return listChanges(db, {}, { after, through: Number.MAX_SAFE_INTEGER, limit });
}

export async function isIndexBehind(db: Db): Promise<boolean> {
  return (await changesAfter(db, (await readIndexProgress(db)).place, 1)).length > 0;
}

/** The text of those of the articles whose terms are missing or out of date. */
export function unindexedTexts(db: Db, ids: string[]): Promise<IndexedText[]> {
  return query(
    db,
    sql`select id as article_id, updated_at,
          concat_ws(E'\\f', title, author, (select string_agg(name, E'\\f') from jsonb_array_elements_text(categories) as name),
                    content_text, summary) as text
        from articles where id = any(${ids})
          and not exists (select from article_terms where article_id = id and updated_at >= articles.updated_at)`,
  );
}

/** `terms` is a `tsvector` literal. Of two indexers, the one with the newer text wins. */
export async function saveTerms(
  db: Db,
  rows: { articleId: string; updatedAt: Date; terms: string }[],
): Promise<void> {
  if (rows.length === 0) return;
  const ids = rows.map(({ articleId }) => articleId);
  await query(
    db,
    sql`${insertRows("article_terms", rows)}
        where article_id in (select id from articles where id = any(${ids}) for key share)
        order by article_id
        on conflict (article_id) do update set updated_at = excluded.updated_at, terms = excluded.terms
        where article_terms.updated_at < excluded.updated_at`,
  );
}

export async function saveIndexPlace(db: Db, { position, id }: ChangePlace): Promise<void> {
  await query(
    db,
    sql`update service_state set indexed_position = ${position}, indexed_id = ${id}
        where (indexed_position, indexed_id) < (${position}::bigint, ${id}::uuid)`,
  );
}
