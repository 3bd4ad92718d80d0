import { type Db, queryOne } from "./query.ts";
import { sql } from "./sql.ts";

export interface Backlogs {
  due: number;
  oldestDueAt: Date | null;
  queued: number;
  pausedHosts: number;
  webhookBacklog: number;
}

export function countBacklogs(db: Db): Promise<Backlogs> {
  return queryOne(
    db,
    sql`select count(*) as due, min(next_poll_at) as oldest_due_at,
          (select count(*) from errands) as queued,
          (select count(*) from hosts where paused_until > now()) as paused_hosts,
          (select count(*) from deliveries) as webhook_backlog
        from sources where next_poll_at <= now()`,
  );
}

/** Reads every source, so it is not for anything frequent. */
export function countSources(
  db: Db,
): Promise<{ sources: number; disabled: number; failing: number; hosts: number }> {
  return queryOne(
    db,
    sql`select count(*) as sources, count(*) filter (where not enabled) as disabled,
          count(*) filter (where consecutive_failures > 0) as failing, count(distinct host) as hosts
        from sources`,
  );
}
