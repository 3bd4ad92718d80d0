import { defineEntity, type InferEntity, p } from "@mikro-orm/core";
import type { LastVisit } from "../policy/delay.ts";
import { type Db, type Fields, query } from "./query.ts";
import { assignments } from "./rows.ts";
import type { Source } from "./source.ts";
import { json, sql } from "./sql.ts";

export const HostEntity = defineEntity({
  name: "Host",
  tableName: "hosts",
  properties: {
    host: p.text().primary(),
    /** The lease's token. It rises when the lease is taken and when it is given back. */
    turn: p.integer(),
    leasedUntil: p.datetime().nullable(),
    /** What the delay counts from: the end of the last poll, or of the lease while one is held. */
    restingSince: p.datetime().nullable(),
    lastVisit: p.json<LastVisit>().nullable(),
    lastHttpStatus: p.integer().nullable(),
    requestsInARow: p.integer().fieldName("requests_in_a_row"),
    minDelaySeconds: p.double().$type<number>().nullable(),
    learnedDelaySeconds: p.double().$type<number>().nullable(),
    pausedUntil: p.datetime().nullable(),
    pauseReason: p.text().nullable(),
    pauses: p.integer(),
    successes: p.integer(),
    lastSuccessAt: p.datetime().nullable(),
    refusedSources: p.array(),
    /** The scheduler passes the host by until then, because its actor has promised to be back. */
    attendedUntil: p.datetime().nullable(),
    /** The same, for an actor that the scheduler started and that no worker has served yet. */
    summonedUntil: p.datetime().nullable(),
  },
});

export type Host = Fields<InferEntity<typeof HostEntity>>;

export async function ensureHosts(db: Db, hosts: string[]): Promise<void> {
  if (hosts.length === 0) return;
  const sorted = [...new Set(hosts)].sort();
  await query(db, sql`insert into hosts (host) select unnest(${sorted}::text[]) on conflict do nothing`);
}

export async function updateHost(db: Db, host: string, changes: Partial<Host>): Promise<void> {
  await query(db, sql`update hosts set ${assignments(changes)} where host = ${host}`);
}

/** Has hosts that rest after one of these sources go by its new delay, and gives their names. */
export async function reviseLastVisits(tx: Db, sources: Source[]): Promise<string[]> {
  if (sources.length === 0) return [];
  const visits = Object.fromEntries(
    sources.map(({ id, type, pollDelaySeconds }) => [id, { type, pollDelaySeconds }]),
  );
  const rows = await query<{ host: string; attended: boolean }>(
    tx,
    sql`update hosts set last_visit = hosts.last_visit || visits.value, attended_until = null
        from jsonb_each(${json(visits)}) as visits, hosts as old
        where visits.key = hosts.last_visit ->> 'sourceId' and old.host = hosts.host
        returning hosts.host, old.attended_until is not null as attended`,
  );
  return rows.filter(({ attended }) => attended).map(({ host }) => host);
}

/** Makes the next tick look at every host that has work, whatever its actor promised. */
export async function forgetActors(db: Db): Promise<void> {
  await query(
    db,
    sql`update hosts set attended_until = null, summoned_until = null
        where attended_until is not null or summoned_until is not null`,
  );
}

/** A group that gains sources takes on the latest lease, rest and pause of those that they left. */
export async function inheritRestrictions(tx: Db, moves: { from: string; to: string }[]): Promise<void> {
  await ensureHosts(
    tx,
    moves.map(({ to }) => to),
  );
  await query(
    tx,
    sql`with family as (
          select moves."to" as heir, hosts.*
          from jsonb_to_recordset(${json(moves)}) as moves("from" text, "to" text)
          join hosts on hosts.host in (moves."from", moves."to")
        )
        update hosts
        set (leased_until, resting_since, last_visit, paused_until, pause_reason,
             learned_delay_seconds, min_delay_seconds) =
            (leased, resting, visit, paused, reason, learned, least_delay)
        from (
          select heir, max(leased_until) as leased, max(resting_since) as resting, max(paused_until) as paused,
            (array_agg(last_visit order by resting_since desc nulls last))[1] as visit,
            (array_agg(pause_reason order by paused_until desc nulls last))[1] as reason,
            max(learned_delay_seconds) as learned, max(min_delay_seconds) as least_delay
          from family group by heir
        ) as inherited
        where host = heir`,
  );
}

/** Deletes hosts that nothing has named, and that have owed nothing, since `before`. */
export async function deleteUnusedHosts(db: Db, before: Date): Promise<number> {
  const rows = await query(
    db,
    sql`delete from hosts
        where coalesce(greatest(resting_since, paused_until) < ${before}, true) and min_delay_seconds is null
          and not exists (select from sources where sources.host = hosts.host)
          and not exists (select from errands where errands.host = hosts.host)
        returning host`,
  );
  return rows.length;
}
