import { podcastCutoff, retentionCutoff } from "../policy/age.ts";
import type { SourceSettings } from "../policy/source-settings.ts";
import { type Db, query } from "./query.ts";
import { json, type Sql, sql } from "./sql.ts";

/** A condition for up to `limit` articles that are past their window. No window changes until `tx` ends. */
export async function expiredArticles(
  tx: Db,
  settings: SourceSettings,
  now: Date,
  limit: number,
): Promise<Sql> {
  const podcasts = await query<{ id: string; maxArticleAgeDays: number | null }>(
    tx,
    sql`select id, max_article_age_days from podcasts order by id for share`,
  );
  const windows = podcasts.map((podcast) => ({
    podcast: podcast.id,
    cutoff: podcastCutoff(podcast, settings, now),
  }));
  return sql`id = any(array(
    (select expired.id from jsonb_to_recordset(${json(windows)}) as windows(podcast uuid, cutoff timestamptz),
       lateral (select id from articles where podcast_id = podcast and dated_at < cutoff limit ${limit}) as expired)
    union all
    (select id from articles where podcast_id is null and dated_at < ${retentionCutoff(null, settings, now)})
    limit ${limit}))`;
}
