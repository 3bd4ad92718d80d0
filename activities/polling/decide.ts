import { cooldownSeconds, type LastVisit, orphaned, pollDelaySeconds } from "../../domain/polling/delay.ts";
import { failureStateOf } from "../../domain/polling/failures.ts";
import { historyAfter, RANK } from "../../domain/polling/host-queue.ts";
import { type Answer, isBlocking, NEVER_THROTTLED, rateLimitAfter } from "../../domain/polling/rate-limit.ts";
import type { SourceSettings } from "../../domain/polling/source-settings.ts";
import { hideSecretsOfUrl } from "../../domain/secrets/hide.ts";
import { addSeconds } from "../../domain/time.ts";
import type { Host } from "../../entities/host/entity.ts";
import type { CommitRows } from "../../entities/host/lease.ts";
import type { HostQueue } from "../../entities/host/queue.ts";
import { type Job, type PollJob, sourceOf } from "../../entities/job/kinds.ts";
import type { UnansweredSource } from "../../entities/service/network.ts";
import type { Source } from "../../entities/source/entity.ts";
import type { FetchResult } from "../../platform/http/result.ts";
import type { Facts } from "./jobs/handler.ts";
import { handlerOf } from "./jobs/index.ts";
import { continueJob } from "./jobs/requeue.ts";
import type { CommitPlan, HostPlan, JobPlan } from "./plan.ts";
import { gotNoAnswer, needsResend, type Result, type Results, type VisitResponse } from "./result.ts";

/**
 * Turns a visit's results and the current rows into a commit plan. It is pure, so it can be run again when the
 * rows turn out to have changed. `jitter` is a random number in [0, 1).
 */
export function decide(
  visit: FinishedVisit,
  rows: CommitRows,
  settings: SourceSettings,
  jitter: number,
): CommitPlan {
  const jobs = visit.results.map(({ job: loaded, result }): JobPlan => {
    const timesRequested = (loaded.entry && rows.timesRequested[loaded.entry.id]) ?? null;
    const job = currentJob(loaded, timesRequested, rows);
    if (job === null) return {};
    const facts = {
      now: rows.now,
      host: rows.host,
      timesRequested,
      startedAt: visit.startedAt,
      settings,
      jitter,
    };
    if (result.kind !== "failed" || !gotNoAnswer(visit.response)) return decideJob(job, result, facts);

    if (rows.network === "down") {
      const reason = `Pollite's own network seems to be down, so this is not counted: ${result.failure.reason}`;
      return decideJob(job, { kind: "network-down", failure: { ...result.failure, reason } }, facts);
    }
    return {
      ...decideJob(job, result, facts),
      ...(job.kind === "poll" && { unanswered: unanswered(job, rows) }),
    };
  });
  return { host: decideHost(visit, rows, settings), jobs };
}

/**
 * The job with its source as it is now. Null if the result is stale, which then leaves no trace: the source
 * was deleted or edited in mid-fetch, or the full text or preview was cancelled.
 */
function currentJob(job: Job, timesRequested: number | null, { sources }: CommitRows): Job | null {
  if (job.kind !== "poll") return timesRequested === null ? null : job;
  const source = sources[job.source.id];
  return source?.revision === job.source.revision ? { ...job, source } : null;
}

function decideJob(job: Job, result: Result, facts: Facts): JobPlan {
  switch (result.kind) {
    case "try-again":
      return {};
    case "continue":
      return continueJob(job, result.continuation, facts);
    case "hand-over": {
      // The repeat gets the whole timeout, since a worker's bad link may have used it up on the earlier redirects.
      const { redirectChain: chain } = job.continuation;
      const redirectChain = chain && { ...chain, spentMs: 0 };
      return continueJob(job, { ...job.continuation, redirectChain, handedOverBy: result.worker }, facts);
    }
    case "robots-file": {
      const { robots, ...page } = job.continuation;
      const robotsFile = { pageUrl: page.url, body: result.body };
      // If robots.txt redirected to another host, the job goes back to its page's host.
      return robots === undefined ? { robotsFile } : { robotsFile, ...continueJob(job, page, facts) };
    }
    default:
      return handlerOf(job).decide(job, result, facts);
  }
}

function unanswered({ source }: PollJob, { host }: CommitRows): UnansweredSource {
  const wasHealthy =
    host.lastHttpStatus !== null && source.lastFetchedAt !== null && source.consecutiveFailures === 0;
  return { sourceId: source.id, host: host.host, wasHealthy, earlierHealth: failureStateOf(source) };
}

export interface FinishedVisit {
  /** The host as it was before the lease. */
  queue: Pick<HostQueue, "host">;
  job: Job;
  crawlDelaySeconds: number | null;
  startedAt: Date;
  response: VisitResponse;
  results: Results;
  batchId: string | null;
}

/** The host may have got the request late and still be answering it, so its cooldown starts this much later. */
const HAND_OVER_SECONDS = 2;

/** What a response changes in its host's row. Pure. */
function decideHost(visit: FinishedVisit, rows: CommitRows, settings: SourceSettings): HostPlan {
  const { queue, job, response, results, batchId } = visit;
  const { host, sources, network, now } = rows;
  // A batch does not come back to a host, so it hands the host back to the scheduler with the commit.
  const unclaimed = batchId === null ? {} : { claimedUntil: null, dispatchedUntil: null };
  if (response.kind === "skipped" || response.kind === "wrong-host") {
    // No request was sent, so the host keeps the waits that it had before the lease.
    const { cooldownSince, lastVisit, nextPageAt } = queue.host;
    const changes = { cooldownSince, lastVisit, nextPageAt, ...unclaimed };
    return { changes, answered: false, pauses: false, unblockedSourceIds: [] };
  }
  const lastVisit = lastVisitOf(
    host.host,
    [job, ...results.slice(1).map((served) => served.job)],
    settings,
    sources,
  );
  if (results[0].result.kind === "hand-over") {
    const changes = {
      cooldownSince: addSeconds(now, HAND_OVER_SECONDS),
      lastVisit,
      ...crawlDelayAfter(visit, now),
      ...unclaimed,
    };
    return { changes, answered: false, pauses: false, unblockedSourceIds: [] };
  }

  const answer: Answer =
    network === "down" && gotNoAnswer(response)
      ? { kind: "not-contacted" }
      : answerOf(visit, response, settings);
  const changes: Partial<Host> = {
    ...rateLimitAfter(host, answer, now),
    ...historyAfter(host, job.entry?.rank ?? RANK.background),
    ...crawlDelayAfter(visit, now),
    ...("status" in response && !needsResend(response, job) && { lastHttpStatus: response.status }),
    lastVisit,
    ...unclaimed,
  };
  return {
    changes,
    answered: typeof changes.lastHttpStatus === "number",
    pauses: changes.pausedUntil !== undefined && changes.pausedUntil !== host.pausedUntil,
    unblockedSourceIds: isBlocking(host) && changes.refusedSources?.length === 0 ? host.refusedSources : [],
  };
}

/** A request for a page starts its crawl delay. So does one for robots.txt, unless it was redirected here. */
function crawlDelayAfter(
  { job, results: [{ result }], crawlDelaySeconds }: FinishedVisit,
  now: Date,
): Partial<Host> {
  const isOwnRobotsFile = result.kind === "robots-file" && job.continuation.robots === undefined;
  const seconds = isOwnRobotsFile ? result.crawlDelaySeconds : crawlDelaySeconds;
  if (seconds === null) return {};
  return { crawlDelaySeconds: seconds || null, nextPageAt: seconds > 0 ? addSeconds(now, seconds) : null };
}

function answerOf({ queue, job }: FinishedVisit, response: FetchResult, settings: SourceSettings): Answer {
  const source = sourceOf(job);
  const refused: Answer = source === null ? { kind: "answered" } : { kind: "refused", sourceId: source.id };
  switch (response.kind) {
    case "body":
    case "not-modified":
    case "redirected":
      return { kind: "success" };
    case "throttled":
      return {
        kind: "throttled",
        retryAfterSeconds: response.retryAfterSeconds,
        history: job.entry ?? NEVER_THROTTLED,
        cooldownSeconds: cooldownSeconds(queue.host, settings),
      };
    case "deferred":
      return refused;
    case "failed":
      if (needsResend(response, job)) return { kind: "not-contacted" };
      if (response.unanswered || response.status === 403 || (response.status ?? 0) >= 500) return refused;
      return { kind: response.status === null ? "not-contacted" : "answered" };
    case "not-sent":
      return { kind: "not-contacted" };
  }
}

const MAX_NAME_LENGTH = 60;

/**
 * What a host's cooldown is worked out from, once a request has served these jobs: the job with the longest
 * delay. With `current`, each delay is taken from the source as it is now. Pure.
 */
export function lastVisitOf(
  host: string,
  [first, ...others]: [Job, ...Job[]],
  settings: SourceSettings,
  current?: Record<string, Source>,
): LastVisit {
  const visitOf = (job: Job): LastVisit => {
    const loaded = describe(host, job);
    if (current === undefined || loaded.sourceId === null) return loaded;
    const source = current[loaded.sourceId];
    return source === undefined ? orphaned(loaded) : { ...loaded, pollDelaySeconds: source.pollDelaySeconds };
  };
  const delayOf = (visit: LastVisit): number => pollDelaySeconds({ ...visit, host }, settings);
  return others
    .map(visitOf)
    .reduce((longest, visit) => (delayOf(visit) > delayOf(longest) ? visit : longest), visitOf(first));
}

function describe(host: string, job: Job): LastVisit {
  const { url, type, pollDelaySeconds } = handlerOf(job).request(job).fetchSpec;
  const source = sourceOf(job);
  const name = source?.label || (URL.parse(source?.shownUrl ?? hideSecretsOfUrl(url))?.pathname ?? "/");
  return {
    sourceId: source?.id ?? null,
    name: name.slice(0, MAX_NAME_LENGTH).toWellFormed(),
    type,
    pollDelaySeconds,
    fromOtherHost: source?.host !== host,
  };
}
