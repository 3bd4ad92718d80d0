import { defineEntity, p } from "@mikro-orm/core";
import type { Excerpt } from "../digests/material.ts";
import { type ArticlePlace, newestArticles, type PlacedArticle } from "./article.ts";
import type { Digest } from "./digest.ts";
import { type Db, query } from "./query.ts";
import { type Sql, sql } from "./sql.ts";

/** An article that no other digest may take. */
export const ArticleClaimEntity = defineEntity({
  name: "ArticleClaim",
  tableName: "article_claims",
  properties: {
    articleId: p.uuid().primary(),
    /** Null once the digest is completed, so that the claim outlives it. */
    digestId: p.uuid().nullable(),
  },
});

/** The newest are taken, and the rest wait for the next digest. */
const MAX_ARTICLES = 10_000;
/** Decoding one larger result would hold up the event loop. */
const EXCERPTS_PER_STATEMENT = 500;

function upcoming(podcastId: string, cutoff: Date): Sql {
  return sql`podcast_id = ${podcastId} and dated_at >= ${cutoff}
    and full_text_status is distinct from 'pending' and not (backfill and published_at is null)
    and not exists (select from article_claims where article_id = articles.id)`;
}

/** Newest first. */
export function listUpcoming(
  db: Db,
  { podcastId, cutoff }: { podcastId: string; cutoff: Date },
  after: ArticlePlace | null,
  limit: number,
): Promise<PlacedArticle[]> {
  return newestArticles(db, upcoming(podcastId, cutoff), after, limit);
}

/** Call it under `lockDigest`. A trial claims nothing. */
export async function takeUpcoming(tx: Db, digest: Digest, cutoff: Date): Promise<string[]> {
  const rows = await query<{ id: string }>(
    tx,
    sql`with taken as (
          select id, dated_at from articles where ${upcoming(digest.podcastId, cutoff)}
          order by dated_at desc, id desc limit ${MAX_ARTICLES} for key share
        ), claimed as (
          insert into article_claims (article_id, digest_id) select id, ${digest.id}::uuid from taken where ${digest.consume}
        )
        select id from taken order by dated_at desc, id desc`,
  );
  return rows.map(({ id }) => id);
}

export async function keepClaims(tx: Db, digestId: string): Promise<void> {
  await query(tx, sql`update article_claims set digest_id = null where digest_id = ${digestId}`);
}

export async function releaseClaims(tx: Db, digestId: string): Promise<void> {
  await query(tx, sql`delete from article_claims where digest_id = ${digestId}`);
}

/** The first `length` characters of those articles that are still there. */
export async function loadExcerpts(db: Db, ids: string[], length: number): Promise<Excerpt[]> {
  const excerpts: Excerpt[] = [];
  for (let start = 0; start < ids.length; start += EXCERPTS_PER_STATEMENT) {
    const page = await query<Excerpt>(
      db,
      sql`select id, source_id, url, title, dated_at, left(opening, ${length}) as text, length(opening) > ${length} as is_cut
          from articles, lateral (select substr(coalesce(content_text, summary, ''), 1, ${length + 1})) as cut(opening)
          where id = any(${ids.slice(start, start + EXCERPTS_PER_STATEMENT)})
          order by dated_at desc, id desc`,
    );
    excerpts.push(...page);
  }
  return excerpts;
}
