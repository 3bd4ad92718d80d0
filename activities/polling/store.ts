import { findHostView } from "../../api/views/host.ts";
import { sourceView } from "../../api/views/source.ts";
import type { NetworkState } from "../../domain/polling/network.ts";
import { withOriginals } from "../../domain/secrets/originals.ts";
import { addMs } from "../../domain/time.ts";
import type { EventType } from "../../domain/webhooks/event.ts";
import { isCopyConflict, retryOnCopyConflict } from "../../entities/copy/keys.ts";
import {
  type CommitRows,
  type Lease,
  type LoadedRows,
  lockRows,
  requireUnchanged,
} from "../../entities/host/lease.ts";
import type { HostQueue } from "../../entities/host/queue.ts";
import { type Job, sourceOf } from "../../entities/job/kinds.ts";
import { requestPolls } from "../../entities/job/poll-request.ts";
import { failedOnceOnRequest } from "../../entities/poll/entity.ts";
import { type NewEvent, recordEvents } from "../../entities/webhook/event.ts";
import type { Services } from "../../platform/config/services.ts";
import type { Settings } from "../../platform/config/settings.ts";
import { type Budget, bytesIn, inBatches, MB } from "../../platform/db/batch.ts";
import { coalesce } from "../../platform/db/coalesce.ts";
import { type Db, query, queryOne } from "../../platform/db/query.ts";
import { ROWS_CHANGED, together, type Write } from "../../platform/db/sql.ts";
import { transaction } from "../../platform/db/transaction.ts";
import type { WorkerServices } from "../services.ts";
import { type Commit, type CommitPlan, disablesSource, type JobPlan, type PollPlan } from "./plan.ts";
import { unsplit, writesOf } from "./writes.ts";

/** A larger commit gets a transaction of its own and waits for its turn, so that it holds up no small one. */
const MAX_SMALL_BYTES = 2 * MB;
/** Looking for its copies makes even the smallest article cost about as much as this much text. */
const BYTES_FOR_COPIES = 2000;
/** A statement's parameters are copied several times on their way, by the driver and by the server. */
const STATEMENT: Budget = { rows: 500, bytes: 8 * MB };
const LOCK_TIMEOUT = "55P03";
/** Looking for copies again costs far less than a transaction for each commit of the statement. */
const MAX_COPY_CONFLICTS = 10;

type Decide = (rows: CommitRows) => CommitPlan;

/**
 * Has `decide` make a plan, writes it and gives the lease back: all or nothing. Returns null if another worker has
 * taken the lease.
 *
 * Fast path: the plan is made from the rows as the visit loaded them, and written in one statement on condition that
 * they have not changed. Otherwise a transaction locks the rows, and the plan is made again from those.
 */
export async function store(
  services: WorkerServices,
  lease: Lease,
  { queue, jobs }: { queue: HostQueue; jobs: Job[] },
  decide: Decide,
): Promise<Commit | null> {
  const rows = rowsAsLoaded(lease, queue, jobs);
  const plan = decide(rows);
  const bytes = bytesOf(plan);
  const inTransaction = (): Promise<Commit | null> => storeInTransaction(services, lease, jobs, decide);
  if (bytes > MAX_SMALL_BYTES) return services.largeCommits.run(inTransaction);
  if (needsTransaction(plan)) return inTransaction();

  const events = rows.hasWebhooks ? eventsOf(plan.jobs, services.settings) : [];
  const storeWithOthers = bytes < BYTES_FOR_COPIES ? storeWithoutArticles : storeWithArticles;
  const network = await storeWithOthers(services.db, { lease, jobs, rows, plan, events, bytes });
  return network === undefined ? inTransaction() : { plan, hasEvents: events.length > 0, network };
}

function rowsAsLoaded(lease: Lease, { host, network, hasWebhooks }: HostQueue, jobs: Job[]): CommitRows {
  const sources = jobs.flatMap((job) => sourceOf(job) ?? []);
  const entries = jobs.flatMap(({ entry }) => entry ?? []);
  return {
    now: addMs(lease.takenAt, Math.floor(performance.now() - lease.grantedAt)),
    host,
    network,
    hasWebhooks,
    sources: Object.fromEntries(sources.map((source) => [source.id, source])),
    timesRequested: Object.fromEntries(entries.map(({ id, timesRequested }) => [id, timesRequested])),
  };
}

function bytesOf({ jobs }: CommitPlan): number {
  const texts = jobs.map(({ articles, fullText, preview, robotsFile }) => [
    articles,
    fullText,
    preview,
    robotsFile,
  ]);
  const added = jobs.reduce((sum, { articles }) => sum + (articles?.added.length ?? 0), 0);
  return bytesIn(texts) + added * BYTES_FOR_COPIES;
}

/**
 * A wait that a host asked for must count from the database's exact time, which the fast path only estimates.
 * The end of a block reads what the plan has written.
 */
function needsTransaction({ host, jobs }: CommitPlan): boolean {
  const defersJob = jobs.some(({ row }) => row?.kind !== "delete" && row?.changes.notBefore);
  return host.pauses || defersJob || host.unblockedSourceIds.length > 0;
}

function storeInTransaction(
  { db, settings }: Services,
  lease: Lease,
  jobs: Job[],
  decide: Decide,
): Promise<Commit | null> {
  return retryOnCopyConflict(() =>
    transaction(db, async (tx) => {
      const rows = await lockRows(tx, lease, jobs);
      if (rows === null) return null;
      const plan = decide(rows);
      const events = rows.hasWebhooks ? eventsOf(plan.jobs, settings) : [];
      for await (const write of writesOf(tx, [{ lease, plan, events }], (all) => inBatches(all, STATEMENT)))
        await query(tx, write);
      if (plan.host.unblockedSourceIds.length > 0) {
        const ids = await failedOnceOnRequest(tx, plan.host.unblockedSourceIds);
        await requestPolls(tx, { id: null, trigger: "refresh", sources: { ids } }, settings.source);
      }
      // The event shows the host as the plan has left it.
      const data = rows.hasWebhooks && plan.host.pauses ? await findHostView(tx, lease.host, settings) : null;
      if (data?.pausedUntil) await query(tx, recordEvents([{ type: "host.paused", data, host: lease.host }]));
      return { plan, hasEvents: events.length > 0 || data !== null, network: rows.network };
    }),
  );
}

interface SmallCommit extends LoadedRows {
  plan: CommitPlan;
  events: NewEvent[];
  bytes: number;
}

/** Two queues, so that a poll that brings nothing never waits for other hosts' articles to be written. */
const storeWithoutArticles = coalesce(storeInOneStatement, ({ bytes }) => bytes);
const storeWithArticles = coalesce(storeInOneStatement, ({ bytes }) => bytes);

/** Gives the network's state for each commit that it stored, and undefined for one that needs a transaction. */
async function storeInOneStatement(db: Db, commits: SmallCommit[]): Promise<(NetworkState | undefined)[]> {
  let remaining = onePerSource(commits);
  for (let conflicts = 0; remaining.length > 0 && conflicts < MAX_COPY_CONFLICTS; ) {
    const writes: Write[] = [];
    for await (const write of writesOf(db, remaining, unsplit)) writes.push(write);
    try {
      const statement = together(writes, requireUnchanged(remaining));
      const { network } = await queryOne<{ network: NetworkState }>(db, statement);
      return commits.map((commit) => (remaining.includes(commit) ? network : undefined));
    } catch (error) {
      const { code, detail } = error as { code?: string; detail?: string };
      if (code === ROWS_CHANGED && detail) {
        const changed: number[] = JSON.parse(detail);
        remaining = remaining.filter((_, place) => !changed.includes(place));
      } else if (isCopyConflict(error)) conflicts++;
      else if (code === LOCK_TIMEOUT) break;
      else throw error;
    }
  }
  return [];
}

/** Two hosts can have jobs of one source, and one statement must not change that source or its articles twice. */
function onePerSource(commits: SmallCommit[]): SmallCommit[] {
  const seen = new Set<string>();
  return commits.filter(({ jobs }) => {
    const ids = jobs.flatMap((job) => sourceOf(job)?.id ?? []);
    const isFirst = !ids.some((id) => seen.has(id));
    for (const id of ids) seen.add(id);
    return isFirst;
  });
}

/** The events about sources and articles that these plans cause, in order. */
function eventsOf(jobs: JobPlan[], settings: Settings): NewEvent[] {
  return jobs.flatMap(({ poll, articles, fullText }): NewEvent[] => {
    const sourceId = articles?.sourceId ?? fullText?.sourceId ?? "";
    const about = (type: EventType, rows: { id: string }[] = [], isFullText = false): NewEvent[] =>
      rows.map(({ id }) => ({ type, sourceId, articleId: id, isFullText }));
    return [
      ...(poll ? sourceEvents(poll, settings) : []),
      ...(articles?.added ?? []).map(
        ({ id, backfill }): NewEvent => ({
          type: "article.created",
          sourceId,
          articleId: id,
          isBackfill: backfill,
        }),
      ),
      ...about("article.updated", articles?.edited),
      ...about("article.updated", fullText && [fullText.update], true),
    ];
  });
}

function sourceEvents(poll: PollPlan, settings: Settings): NewEvent[] {
  const { source, changes } = poll;
  const types: EventType[] = [];
  if (changes.announcedFailing === !source.announcedFailing)
    types.push(changes.announcedFailing ? "source.failing" : "source.recovered");
  if (disablesSource(poll)) types.push("source.disabled");
  return types.map((type) => ({
    type,
    sourceId: source.id,
    data: withOriginals((isForOwner) => sourceView({ ...source, ...changes }, settings, {}, isForOwner)),
  }));
}
