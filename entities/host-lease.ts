import type { LastVisit } from "../policy/delay.ts";
import { type Host, HostEntity } from "./host.ts";
import type { Line, RowVersion, Work } from "./host-line.ts";
import { type Db, query, queryOne, revive } from "./query.ts";
import { assignments } from "./rows.ts";
import { type Source, SourceEntity } from "./source.ts";
import { CLOCK, json, prepared, type Sql, sql, type Write } from "./sql.ts";

export interface Lease {
  host: string;
  token: number;
  takenAt: Date;
  hostVersion: RowVersion;
}

/** The rows that a turn's ending is worked out from. */
export interface TurnRows {
  now: Date;
  host: Host;
  /** Null once the source is deleted, and for work that has none. */
  source: Source | null;
  /** How often the work's errand has been asked for. Null if there is none. */
  asked: number | null;
}

export interface LockedRows extends TurnRows {
  hasWebhooks: boolean;
}

/**
 * Succeeds only if the host is still as `line` has it, on which the caller judged that its rest is over.
 * The rest is made to start at the lease's end, which is what holds if this process dies.
 */
export async function takeLease(
  db: Db,
  line: Line,
  visit: LastVisit,
  seconds: number,
): Promise<Lease | null> {
  const end = sql`now() + make_interval(secs => ${seconds})`;
  const [lease] = await query<Lease>(
    db,
    prepared(sql`update hosts
        set turn = turn + 1, leased_until = ${end}, resting_since = ${end}, last_visit = ${json(visit)},
            attended_until = ${end}, summoned_until = null
        where host = ${line.host.host} and xmin = ${line.hostVersion}
          and coalesce(greatest(leased_until, paused_until) <= now(), true)
        returning host, turn as token, ${CLOCK} as taken_at, xmin as host_version`),
  );
  return lease ?? null;
}

/** The rows as they are now. Null if another holder has taken the lease since, so that nothing may be written. */
export async function lockUnderLease(tx: Db, lease: Lease, work: Work): Promise<LockedRows | null> {
  const row = await queryOne<Record<keyof LockedRows, unknown>>(
    tx,
    prepared(sql`select
          (select to_json(sources) from sources where id = ${work.source?.id ?? null} for no key update) as source,
          ${askedOf(work)} as asked,
          (select to_json(hosts) from hosts where host = ${lease.host} and turn = ${lease.token} for update) as host,
          exists (select from webhooks) as has_webhooks,
          ${CLOCK} as now`),
  );
  const host = revive<Host>(tx, HostEntity, row.host);
  const source = revive<Source>(tx, SourceEntity, row.source);
  return host && { ...(row as LockedRows), host, source };
}

/** A condition that takes the same locks, and holds if nothing has changed those rows since the turn began. */
export function stillAsRead(lease: Lease, work: Work): Sql {
  return sql`
    exists (select from sources where id = ${work.source?.id ?? null} and xmin = ${work.sourceVersion} for no key update)
    and ${askedOf(work)} is not distinct from ${work.errand?.asked ?? null}
    and exists (select from hosts where host = ${lease.host} and xmin = ${lease.hostVersion} for update)`;
}

function askedOf({ errand }: Work): Sql {
  return sql`(select asked from errands where id = ${errand?.id ?? null} for update)`;
}

/** Stores `changes` and gives the lease back. The host's rest starts now, unless they say when it did. */
export function release(lease: Lease, changes: Partial<Host>): Write {
  const set = assignments({ turn: lease.token + 1, leasedUntil: null, restingSince: CLOCK, ...changes });
  return (condition) => sql`update hosts set ${set} where host = ${lease.host} and ${condition}`;
}
