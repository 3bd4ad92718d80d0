import { RANK } from "../policy/line.ts";
import { IS_DUE, IS_READY } from "./errand.ts";
import { type Db, query, queryOne } from "./query.ts";
import { type Sql, sql } from "./sql.ts";

/** After this long, a tick that died between summoning hosts and starting their actors is made up for. */
const SUMMONS_SECONDS = 40;

/** How many actors have been started that no worker has served yet. */
export async function countSummoned(db: Db): Promise<number> {
  const { count } = await queryOne<{ count: number }>(
    db,
    sql`select count(*) from hosts where summoned_until > now()`,
  );
  return count;
}

/** Hosts with work, no pause and no actor: requests first, then oldest first. Reads only what is due. */
export function dueHosts(limit: number): Sql {
  return sql`
    select host, min(rank) < ${RANK.background} as requested
    from (
      select host, ${RANK.background}::int as rank, next_poll_at as since
      from sources where ${IS_DUE}
      union all
      select host, rank, queued_at from errands where ${IS_READY}
    ) as work
    where host is not null
    group by host
    having not exists (
      select from hosts
      where hosts.host = work.host and greatest(paused_until, attended_until, summoned_until) > now())
    order by min(rank), min(since)
    limit ${limit}`;
}

/** Takes a page of due hosts, which the next page then passes by. */
export function summonDueHosts(db: Db, limit: number): Promise<{ host: string; requested: boolean }[]> {
  return query(
    db,
    sql`with due as materialized (${dueHosts(limit)}),
        summoned as (
          insert into hosts (host, summoned_until)
          select host, now() + make_interval(secs => ${SUMMONS_SECONDS}) from due order by host
          on conflict (host) do update set summoned_until = excluded.summoned_until
        )
        select host, requested from due`,
  );
}
