import { podcastCutoff, retentionCutoff, type Windowed } from "../../domain/polling/age.ts";
import type { SourceSettings } from "../../domain/polling/source-settings.ts";
import { type Batch, type Budget, selectBatch } from "../../platform/db/batch.ts";
import { type Db, query, queryOne, readClock } from "../../platform/db/query.ts";
import { json, sql } from "../../platform/db/sql.ts";
import type { Source } from "../source/entity.ts";
import { ARTICLE_BYTES } from "./entity.ts";

/** A batch of articles that are past their retention. No podcast's retention can change until `tx` ends. */
export async function findExpiredArticles(
  tx: Db,
  settings: SourceSettings,
  now: Date,
  except: string[],
  budget: Budget,
): Promise<Batch<{ id: string }>> {
  const podcasts = await query<{ id: string; maxArticleAgeDays: number | null }>(
    tx,
    sql`select id, max_article_age_days from podcasts order by id for share`,
  );
  const windows = podcasts.map((podcast) => ({
    podcast: podcast.id,
    cutoff: podcastCutoff(podcast, settings, now),
  }));
  const limit = budget.rows + 1;
  const where = sql`id = any(array(
    (select expired.id from jsonb_to_recordset(${json(windows)}) as windows(podcast uuid, cutoff timestamptz),
       lateral (select id from articles where podcast_id = podcast and dated_at < cutoff and id <> all(${except})
                limit ${limit}) as expired)
    union all
    (select id from articles
     where podcast_id is null and dated_at < ${retentionCutoff(null, settings, now)} and id <> all(${except}))
    limit ${limit}))`;
  return selectBatch(
    tx,
    { table: "articles", columns: sql`id`, where, orderBy: sql`id`, bytes: ARTICLE_BYTES },
    budget,
  );
}

/** How many articles of these sources are kept today, and would be past their retention in that podcast, or in none. */
export async function countExpiredByMove(
  db: Db,
  sources: Pick<Source, "id" | "podcastId">[],
  podcastId: string | null,
  settings: SourceSettings,
): Promise<number> {
  const ids = [podcastId, ...sources.map((source) => source.podcastId)].filter((id) => id !== null);
  const podcasts = await query<Windowed & { id: string }>(
    db,
    sql`select id, max_article_age_days from podcasts where id = any(${ids})`,
  );
  const now = await readClock(db);
  const cutoffs = new Map(podcasts.map((podcast) => [podcast.id, podcastCutoff(podcast, settings, now)]));
  const cutoffIn = (id: string | null): Date | null =>
    cutoffs.get(id ?? "") ?? retentionCutoff(null, settings, now);
  const moved = sources.map((source) => ({ source: source.id, cutoff: cutoffIn(source.podcastId) }));
  const { count } = await queryOne<{ count: number }>(
    db,
    sql`select count(*) from jsonb_to_recordset(${json(moved)}) as moved(source uuid, cutoff timestamptz)
          join articles on source_id = source
        where dated_at >= coalesce(cutoff, '-infinity') and dated_at < ${cutoffIn(podcastId)}`,
  );
  return count;
}
