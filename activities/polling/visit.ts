import { LANES, type Lane, laneOfRank, RANK } from "../../domain/polling/host-queue.ts";
import { takeLease } from "../../entities/host/lease.ts";
import { type HostQueue, loadQueue } from "../../entities/host/queue.ts";
import { isRendered } from "../../entities/source/entity.ts";
import type { Reserve } from "../../platform/http/byte-budget.ts";
import { joinQueue, withOwnDeadline } from "../heartbeat.ts";
import type { WorkerServices } from "../services.ts";
import { render } from "../watching/render.ts";
import { commit, throughShortOutage } from "./commit.ts";
import { handlerOf } from "./jobs/index.ts";
import type { Commit, CommitPlan, JobPlan } from "./plan.ts";
import { leaseRequestOf, nextJob, prepareVisit, type Visit, type Wait, waitBefore } from "./prepare.ts";
import { read } from "./read.ts";
import { send } from "./send.ts";
import { signal } from "./signal.ts";

export type Progress =
  /** `mayHaveMore` is false if the visit is known to have emptied the queue. */
  | { kind: "visited"; plan: CommitPlan; mayHaveMore: boolean }
  | { kind: "empty"; queue: HostQueue }
  | { kind: "waiting"; queue: HostQueue; wait: Wait };

const ROW_CHANGED: Wait = { ms: 25, reason: "the host's row changed" };
/** A page may take minutes, which the other hosts of a batch must not wait for. */
const NOT_IN_A_BATCH: Wait = { ms: 0, reason: "a page is rendered in its host's own workflow" };

const PRELOAD_LIFE_MS = 250;

/** What a visit holds of its worker's capacity. */
interface Capacity {
  /** Waits until the worker has the memory for a large body. */
  reserve: Reserve;
  releaseSlot(): void;
}

export interface CallingWorkflow {
  lane: Lane;
  /** Null in the host's own workflow. */
  batchId: string | null;
  mayStart(queue: HostQueue): boolean;
}

/** Waits for a fetch slot, loads the host's next job and carries it out, unless the host has to wait or `mayStart` says no. */
export function visitNext(
  services: WorkerServices,
  host: string,
  caller: CallingWorkflow,
): Promise<Progress> {
  const leaveQueue = joinQueue();
  // Loading the queue shortly before the slot is free leaves all of the slot's time to the request.
  let preloaded: { queue: Promise<HostQueue | null>; until: number } | undefined;
  const onNearFront = (): void => {
    const queue = loadQueue(services.db, host).catch(() => null);
    preloaded = { queue, until: performance.now() + PRELOAD_LIFE_MS };
  };
  const request = { lane: caller.lane, isBatched: caller.batchId !== null, onNearFront };
  return services.fetchSlots.run(request, async (releaseSlot) => {
    leaveQueue();
    const fresh = preloaded && performance.now() < preloaded.until ? await preloaded.queue : null;
    const queue = fresh ?? (await loadQueue(services.db, host));
    return services.http.bodyBudget.run((reserve) =>
      visitIfReady(services, queue, caller, { reserve, releaseSlot }),
    );
  });
}

async function visitIfReady(
  services: WorkerServices,
  queue: HostQueue,
  { mayStart, batchId }: CallingWorkflow,
  capacity: Capacity,
): Promise<Progress> {
  const { host } = queue.host;
  const job = await nextJob(services.db, queue);
  if (job === null) return { kind: "empty", queue };

  const visit = await prepareVisit(services, queue, job, batchId);
  const wait = waitBefore(queue, visit.crawlDelaySeconds ?? 0, services.settings.source);
  if (wait.ms > 0 || !mayStart(queue)) return { kind: "waiting", queue, wait };
  const forAnother = services.handOvers.waitBefore(visit, Math.random());
  if (forAnother !== null) return { kind: "waiting", queue, wait: forAnother };
  const forBrowser = needsBrowser(visit)
    ? batchId === null
      ? services.browsers.wait()
      : NOT_IN_A_BATCH
    : null;
  if (forBrowser !== null) return { kind: "waiting", queue, wait: forBrowser };
  const carryOut = (): Promise<Commit | null> => visitHost(services, visit, capacity);
  const committed = await (needsBrowser(visit) ? services.browsers.run(carryOut) : carryOut());
  if (committed === null) return { kind: "waiting", queue, wait: ROW_CHANGED };
  const { plan } = committed;
  return {
    kind: "visited",
    plan,
    mayHaveMore: queue.hasSeveralJobs || !plan.jobs.every((each) => endsPoll(each, host)),
  };
}

/**
 * One visit to a host: one request, with its redirects within the host, under one lease and with one commit.
 * Returns null if the lease could not be taken or was lost.
 */
async function visitHost(services: WorkerServices, visit: Visit, capacity: Capacity): Promise<Commit | null> {
  const lease = await takeLease(services.db, leaseRequestOf(visit, services.settings));
  if (lease === null) return null;
  const response = await send(services, lease, visit.request, capacity.reserve);
  // A body keeps its slot until it is stored, which bounds the bodies in memory.
  // The number of browsers bounds those of rendered pages.
  if (response.kind !== "body" || needsBrowser(visit)) capacity.releaseSlot();
  const rendered =
    response.kind === "body" && needsBrowser(visit)
      ? await withOwnDeadline(render(services, visit, lease, response))
      : { lease, response };
  if (rendered === null) return null;
  const results =
    (await services.handOvers.resultsOf(visit, response)) ??
    (await throughShortOutage(services, () => read(services, visit, rendered.response)));
  const committed = await commit(services, rendered.lease, visit, response, results);
  await signal(services, visit, committed);
  return committed;
}

function needsBrowser({ request, job }: Visit): boolean {
  return request.kind === "document" && isRendered(handlerOf(job).request(job).fetchSpec);
}

function endsPoll({ poll, row, wake = [] }: JobPlan, host: string): boolean {
  return (
    poll !== undefined &&
    (row === undefined || row.kind === "delete") &&
    !wake.some((each) => each.host === host)
  );
}

/** The lane of the most urgent job that is ready. */
export function laneOf({ requested }: HostQueue): Lane {
  return laneOfRank(requested?.entry?.rank ?? RANK.background);
}

/** Whether the queue's work is urgent enough to use a slot of this lane. */
export function belongsInLane(queue: HostQueue, lane: Lane): boolean {
  return LANES.indexOf(laneOf(queue)) <= LANES.indexOf(lane);
}

/** Whether the queue has only scheduled work while our network is down. Such work goes out only as a probe. */
export function isHeldByOutage(queue: HostQueue): boolean {
  return queue.network === "down" && laneOf(queue) === "scheduled";
}
