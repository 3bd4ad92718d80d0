import type { Journey } from "../../entities/errand.ts";
import { takeLease } from "../../entities/host-lease.ts";
import type { Line, Work } from "../../entities/host-line.ts";
import { despiteOutage, isDatabaseOutage } from "../../entities/outage.ts";
import { httpUrl } from "../../fetch/http-url.ts";
import type { FetchResult } from "../../fetch/result.ts";
import { fullTextJob } from "../poll/full-text-job.ts";
import { pollJob } from "../poll/poll-job.ts";
import { previewJob } from "../poll/preview-job.ts";
import { ReadingLimitError } from "../reader.ts";
import type { WorkerServices } from "../services.ts";
import { commitTurn } from "./commit.ts";
import type { Job, Step } from "./job.ts";
import { DISALLOWED, loadRobotsGate, type RobotsGate, stepAfterRobots } from "./robots-gate.ts";
import { LEASE_MARGIN_SECONDS, pageRequest, robotsRequest, send } from "./send.ts";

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
  const lease = await takeLease(db, line, visit, settings.fetch.timeoutSeconds + LEASE_MARGIN_SECONDS);
  if (lease === null) return false;
  const leasedAt = performance.now();

  let fetched: FetchResult | null = null;
  const commit = (step: Step): Promise<void> =>
    patiently(() => commitTurn(services, { ...plan, lease, leasedAt, fetched }, step));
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
        allowed ? await patiently(() => stepAfter(result, plan)) : stepAfterRobots(result, journey, job),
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

function patiently<Result>(work: () => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + OUTAGE_PATIENCE_MS;
  return despiteOutage(work, () => performance.now() > deadline);
}
