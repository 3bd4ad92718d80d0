import { setTimeout as pause } from "node:timers/promises";
import type { Journey } from "../../entities/errand.ts";
import { takeLease } from "../../entities/host-lease.ts";
import type { Line, Work } from "../../entities/host-line.ts";
import { isDatabaseOutage } from "../../entities/outage.ts";
import type { GetRequest } from "../../fetch/client.ts";
import { httpUrl } from "../../fetch/http-url.ts";
import type { FetchResult } from "../../fetch/result.ts";
import { hostKey } from "../../policy/host-key.ts";
import { fullTextJob } from "../poll/full-text-job.ts";
import { pollJob } from "../poll/poll-job.ts";
import { previewJob } from "../poll/preview-job.ts";
import { ReadingLimitError } from "../reader.ts";
import type { WorkerServices } from "../services.ts";
import { commitTurn } from "./commit.ts";
import type { Job, Step } from "./job.ts";
import { DISALLOWED, loadRobotsGate, type RobotsGate, stepAfterRobots } from "./robots-gate.ts";
import { watchForStall } from "./stall.ts";

/** The lease outlasts the HTTP deadline by this much, half of which a slow start may use up. */
const LEASE_MARGIN_SECONDS = 10;
/** A result is worth holding through a short outage: the feed may not list the same articles again. */
const OUTAGE_PATIENCE_MS = 30_000;

/** One turn of a host: one request, or one chain of redirects within the host. */
export interface TurnPlan {
  line: Line;
  work: Work;
  job: Job;
  journey: Journey;
  robots: RobotsGate | null;
}

export async function planTurn(services: WorkerServices, line: Line, work: Work): Promise<TurnPlan> {
  const journey = work.errand?.journey ?? { url: work.recipe.url, trail: null };
  const makeJob = { poll: pollJob, "full-text": fullTextJob, preview: previewJob }[
    work.errand?.kind ?? "poll"
  ];
  const job = makeJob(services, work, line.now);
  const page = job.type === "website" && !work.recipe.ignoreRobots ? httpUrl(journey.url) : null;
  return { line, work, job, journey, robots: page && (await loadRobotsGate(services.db, page)) };
}

/** False if the lease could not be had, in which case nothing was sent. */
export async function takeTurn(services: WorkerServices, plan: TurnPlan): Promise<boolean> {
  const { line, work, job, journey } = plan;
  const { db, settings, log } = services;
  const visit = {
    sourceId: work.source?.id ?? null,
    type: job.type,
    pollDelaySeconds: work.recipe.pollDelaySeconds,
    guest: work.source?.host !== line.host.host,
  };
  const askedAt = performance.now();
  const lease = await takeLease(db, line.host, visit, settings.fetch.timeoutSeconds + LEASE_MARGIN_SECONDS);
  if (lease === null) return false;

  let fetched: FetchResult | null = null;
  const commit = (step: Step): Promise<void> =>
    despiteOutage(() => commitTurn(services, { ...plan, lease, fetched }, step));
  try {
    const allowed = plan.robots === null || plan.robots.allows(new URL(journey.url));
    if (allowed === false) {
      await commit(job.fail(DISALLOWED));
      return true;
    }
    const result = await send(
      services,
      allowed ? pageRequest(services, plan) : robotsRequest(services, plan),
      askedAt,
    );
    fetched = result;
    if (result.kind === "failed" && result.staleConnection && !journey.resent) {
      await commit({ kind: "continue", journey: { ...journey, resent: true } });
    } else {
      await commit(
        allowed ? await despiteOutage(() => stepAfter(result, plan)) : stepAfterRobots(result, journey, job),
      );
    }
  } catch (err) {
    // Temporal retries our outages. Anything else is charged to the work, or it would block the line for good.
    if (isDatabaseOutage(err)) throw err;
    log.error({ err, source: visit.sourceId, host: lease.host }, "a turn threw");
    const reason =
      err instanceof ReadingLimitError
        ? err.message
        : "an internal error stopped the poll: see the worker's log";
    await commit(job.fail({ status: null, permanent: false, reason }));
  }
  return true;
}

type Request = Omit<GetRequest, "maySend">;

async function send(
  { http, settings, metrics }: WorkerServices,
  request: Request,
  leaseAskedAt: number,
): Promise<FetchResult> {
  const marginMs = (LEASE_MARGIN_SECONDS * 1000) / 2;
  const lastSendAt = leaseAskedAt + settings.fetch.timeoutSeconds * 1000 + marginMs;
  if (performance.now() > leaseAskedAt + marginMs) return { kind: "withheld" };

  const stopTimer = metrics.fetchSeconds.startTimer();
  const { result: fetched, stalled } = await watchForStall(() =>
    http.get({ ...request, maySend: () => performance.now() < lastSendAt }),
  );
  stopTimer();
  // A deadline that passed while this process was frozen is no failure of the host's.
  return fetched.kind === "failed" && stalled ? { kind: "withheld" } : fetched;
}

function pageRequest(services: WorkerServices, plan: TurnPlan): Request {
  const { work, job, journey, robots } = plan;
  return {
    url: journey.url,
    trail: journey.trail,
    headers: work.recipe.headers ?? {},
    credentialsFor: work.recipe.url,
    validators: job.validators,
    accept: job.type === "website" ? "page" : "feed",
    mayFollow: (url) => isThisHost(services, plan, url) && (robots === null || robots.allows(url) === true),
  };
}

/** The file is shared by every source of the site, so it is asked for with no source's headers. */
function robotsRequest(services: WorkerServices, plan: TurnPlan): Request {
  const { journey } = plan;
  const { url, trail } = journey.robots ?? { url: `${new URL(journey.url).origin}/robots.txt`, trail: null };
  const mayFollow = (next: URL): boolean => isThisHost(services, plan, next);
  return { url, trail, headers: {}, credentialsFor: url, validators: null, accept: "text", mayFollow };
}

function isThisHost({ settings }: WorkerServices, { line }: TurnPlan, url: URL): boolean {
  return hostKey(url.href, settings.source.hostOverrides) === line.host.host;
}

async function stepAfter(fetched: FetchResult, { job, journey }: TurnPlan): Promise<Step> {
  switch (fetched.kind) {
    case "body":
    case "not-modified":
      return job.read(fetched);
    case "elsewhere":
      return {
        kind: "continue",
        journey: { url: fetched.url, trail: fetched.trail, discovered: journey.discovered },
      };
    case "throttled":
    case "deferred":
      return job.putOff(fetched);
    case "failed":
      return job.fail(fetched);
    case "withheld":
      return { kind: "repeat" };
  }
}

async function despiteOutage<Result>(work: () => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + OUTAGE_PATIENCE_MS;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!isDatabaseOutage(error) || performance.now() > deadline) throw error;
      await pause(500);
    }
  }
}
