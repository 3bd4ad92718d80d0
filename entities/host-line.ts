import type { Windowed } from "../policy/age.ts";
import { RANK } from "../policy/line.ts";
import { type Errand, ErrandEntity, IS_DUE, IS_READY } from "./errand.ts";
import { ensureHosts, type Host, HostEntity } from "./host.ts";
import { type Db, query, revive } from "./query.ts";
import { type Recipe, type Source, SourceEntity } from "./source.ts";
import { CLOCK, prepared, type Sql, sql } from "./sql.ts";

/** The `xmin` of a row, which every update changes. */
export type RowVersion = string;

/** A due source has no errand; a preview has no source. */
export interface Work {
  errand: Errand | null;
  source: Source | null;
  sourceVersion: RowVersion | null;
  recipe: Recipe;
  podcast: Windowed | null;
}

/** A host, with the first in each part of its line. */
export interface Line {
  now: Date;
  host: Host;
  hostVersion: RowVersion;
  request: Work | null;
  errand: Work | null;
  due: Work | null;
}

type WorkRow = [errand: unknown, source: unknown, RowVersion | null, Windowed | null, Recipe];

const PODCAST = sql`(select json_build_object('maxArticleAgeDays', max_article_age_days)
                     from podcasts where id = podcast_id)`;

export async function readLine(db: Db, host: string): Promise<Line> {
  const firstErrand = (ranks: Sql): Sql => sql`(
    select json_build_array(to_json(first), to_json(sources), sources.xmin, ${PODCAST},
                             (select recipe from previews where id = preview_id))
    from (select * from errands where host = ${host} and ${ranks} and ${IS_READY}
          order by rank, queued_at limit 1) as first
    left join sources on sources.id = source_id)`;

  const [row] = await query<Record<keyof Line, unknown>>(
    db,
    prepared(sql`select ${CLOCK} as now, to_json(hosts) as host, xmin as host_version,
          ${firstErrand(sql`rank < ${RANK.background}`)} as request,
          ${firstErrand(sql`rank = ${RANK.background}`)} as errand,
          (select json_build_array(null, to_json(sources), xmin, ${PODCAST})
           from sources where host = ${host} and ${IS_DUE} order by next_poll_at limit 1) as due
        from hosts where host = ${host}`),
  );
  if (row === undefined) return ensureHosts(db, [host]).then(() => readLine(db, host));

  const work = (parts: unknown): Work | null => {
    if (parts === null) return null;
    const [errandRow, sourceRow, sourceVersion, podcast, recipe] = parts as WorkRow;
    const errand = revive<Errand>(db, ErrandEntity, errandRow);
    const source = revive<Source>(db, SourceEntity, sourceRow);
    return { errand, source, sourceVersion, podcast, recipe: source ?? recipe };
  };
  return {
    now: row.now as Date,
    host: revive<Host>(db, HostEntity, row.host) as Host,
    hostVersion: row.hostVersion as RowVersion,
    request: work(row.request),
    errand: work(row.errand),
    due: work(row.due),
  };
}

/** Records that the actor will be back by then, and gives the length of the line. */
export async function promiseReturn(db: Db, host: string, by: Date): Promise<number> {
  const [row] = await query<{ waiting: number }>(
    db,
    prepared(sql`update hosts set attended_until = ${by}, summoned_until = null where host = ${host}
        returning (select count(*) from errands where host = ${host})
                + (select count(*) from sources where host = ${host} and ${IS_DUE}) as waiting`),
  );
  return row?.waiting ?? 0;
}

/** Hands the host back to the scheduler, and says when the first of its deferred errands is ready. */
export async function leaveHost(db: Db, host: string): Promise<Date | null> {
  const [row] = await query<{ readyAt: Date | null }>(
    db,
    prepared(sql`update hosts set attended_until = null, summoned_until = null where host = ${host}
        returning (select min(not_before) from errands where host = ${host}) as ready_at`),
  );
  return row?.readyAt ?? null;
}
