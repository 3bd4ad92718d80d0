import { RANK } from "../../domain/polling/host-queue.ts";
import { addMs, MINUTE_MS } from "../../domain/time.ts";
import { type Db, query, readClock } from "../../platform/db/query.ts";
import { assignments, columnsOf, insertRows, patchRows, withSameFields } from "../../platform/db/rows.ts";
import { anyOf, prepared, sql, verbatim, type Write } from "../../platform/db/sql.ts";
import type { Source } from "../source/entity.ts";
import { FROM_THE_START, type JobRow, type NewJobRow } from "./entity.ts";
import type { Job } from "./kinds.ts";

export type JobChange =
  /** A due source gets a row when its poll has to wait or move. A refresh may have given it one meanwhile. */
  | { kind: "add"; row: NewJobRow; changes: Partial<JobRow> }
  | { kind: "update"; id: string; changes: Partial<JobRow> }
  | { kind: "delete"; id: string };

export function changeJobs(changes: JobChange[]): Write[] {
  const added = changes.filter((change) => change.kind === "add");
  const updated = changes.filter((change) => change.kind === "update");
  const deleted = changes.filter((change) => change.kind === "delete").map(({ id }) => id);
  return [
    ...withSameFields(added, ({ changes }) => changes).map(addPollJobs),
    ...(updated.length > 0 ? [patchRows("jobs", updated)] : []),
    ...(deleted.length > 0 ? [prepared(sql`delete from jobs where id = ${anyOf(deleted)}`)] : []),
  ];
}

function addPollJobs(jobs: Extract<JobChange, { kind: "add" }>[]): Write {
  const set = columnsOf(jobs.map(({ changes }) => changes)).map((column) => `${column} = excluded.${column}`);
  return sql`${insertRows(
    "jobs",
    jobs.map(({ row, changes }) => ({ ...row, ...changes })),
  )}
             on conflict (source_id) where kind = 'poll' do update set ${verbatim(set.join(", "))}`;
}

export async function addJobs(db: Db, jobs: NewJobRow[]): Promise<void> {
  if (jobs.length > 0) await query(db, sql`${insertRows("jobs", jobs)} on conflict do nothing`);
}

/** Holds the job back in its host's queue. A source that was merely due gets a row for that. */
export async function putOffJob(db: Db, job: Job, host: string, minutes: number): Promise<void> {
  const notBefore = addMs(await readClock(db), minutes * MINUTE_MS);
  const change: JobChange =
    job.kind === "poll" && job.entry === null
      ? {
          kind: "add",
          row: { kind: "poll", sourceId: job.source.id, host, rank: RANK.background },
          changes: { notBefore },
        }
      : { kind: "update", id: job.entry?.id as string, changes: { notBefore } };
  for (const write of changeJobs([change])) await query(db, write);
}

/** Makes the queued polls of these sources start again at each source's own host. Returns those hosts. */
export async function restartJobs(tx: Db, sources: Source[]): Promise<string[]> {
  if (sources.length === 0) return [];
  const rows = await query<{ host: string }>(
    tx,
    sql`update jobs set ${assignments(FROM_THE_START)}, host = coalesce(sources.host, jobs.host) from sources
        where kind = 'poll' and source_id = sources.id and sources.id = any(${sources.map(({ id }) => id)})
        returning jobs.host`,
  );
  return rows.map(({ host }) => host);
}

/** Takes these sources' scheduled polls out of the queue. Requested polls stay. */
export async function dropScheduledJobs(tx: Db, sources: Source[]): Promise<void> {
  if (sources.length === 0) return;
  await query(
    tx,
    sql`delete from jobs
        where kind = 'poll' and trigger = 'schedule' and source_id = any(${sources.map(({ id }) => id)})`,
  );
}
