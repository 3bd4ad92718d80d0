import type { LastVisit } from "../policy/delay.ts";
import { type Host, HostEntity } from "./host.ts";
import type { Work } from "./host-line.ts";
import { type Source, SourceEntity } from "./source.ts";
import { CLOCK, type Db, json, prepared, query, queryOne, revive, sql } from "./sql.ts";

export interface Lease {
  host: string;
  token: number;
  takenAt: Date;
}

/** What a commit works on: the rows as they are now, locked. */
export interface Locked {
  now: Date;
  host: Host;
  /** Null once the source is deleted, and for work that has none. */
  source: Source | null;
  /** How often the work's errand has been asked for by now. Null if there is none. */
  asked: number | null;
  hasWebhooks: boolean;
}

/**
 * Succeeds only if the host is still as `seen`, on which the caller judged that its rest is over.
 * The rest is made to start at the lease's end, which is what holds if this process dies.
 */
export async function takeLease(
  db: Db,
  seen: Host,
  visit: LastVisit,
  seconds: number,
): Promise<Lease | null> {
  const end = sql`now() + make_interval(secs => ${seconds})`;
  const [lease] = await query<Lease>(
    db,
    prepared(sql`update hosts
        set turn = turn + 1, leased_until = ${end}, resting_since = ${end}, last_visit = ${json(visit)},
            attended_until = ${end}, summoned_until = null
        where host = ${seen.host} and turn = ${seen.turn}
          and coalesce(greatest(leased_until, paused_until) <= now(), true)
          and min_delay_seconds is not distinct from ${seen.minDelaySeconds}
        returning host, turn as token, ${CLOCK} as taken_at`),
  );
  return lease ?? null;
}

/** Null if another holder has taken the lease since, in which case nothing may be written. */
export async function lockUnderLease(tx: Db, lease: Lease, work: Work): Promise<Locked | null> {
  const row = await queryOne<Record<keyof Locked, unknown>>(
    tx,
    prepared(sql`select
          (select to_json(sources) from sources where id = ${work.source?.id ?? null} for no key update) as source,
          (select asked from errands where id = ${work.errand?.id ?? null} for update) as asked,
          (select to_json(hosts) from hosts where host = ${lease.host} and turn = ${lease.token} for update) as host,
          exists (select from webhooks) as has_webhooks,
          ${CLOCK} as now`),
  );
  const host = revive<Host>(tx, HostEntity, row.host);
  const source = revive<Source>(tx, SourceEntity, row.source);
  return host && { ...(row as Locked), host, source };
}

/** The changes that give the lease back and start the host's rest. */
export function released({ host, now }: Locked): Partial<Host> {
  return { turn: host.turn + 1, leasedUntil: null, restingSince: now };
}
