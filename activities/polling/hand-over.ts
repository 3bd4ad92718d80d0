import type { Client } from "@temporalio/client";
import { nextAllowedAt } from "../../domain/polling/delay.ts";
import { addSeconds } from "../../domain/time.ts";
import type { Services } from "../../platform/config/services.ts";
import { withinDeadline } from "../../platform/temporal/deadline.ts";
import { TASK_QUEUES } from "../../platform/temporal/protocol.ts";
import type { Visit, Wait } from "./prepare.ts";
import { gotNoAnswer, needsResend, type Results, type VisitResponse } from "./result.ts";

/** How long a worker leaves a free host to the others. After that it repeats the request itself. */
const OFFER_SECONDS = 30;
/** Long enough to end the activity, so that Temporal offers the host to every worker again. */
const FOR_ANOTHER_WORKER: Wait = { ms: 1000, reason: "waiting for a worker whose requests are answered" };
/** A worker doubts its own network once it has handed over this many hosts, with no answer in between. */
const HOSTS_OF_A_DOUBT = 3;
/** The share of visits that it still makes. They probe its network, and keep the work going if every worker doubts. */
const SHARE_IN_DOUBT = 0.1;
/** A worker's long poll lasts a minute, and Temporal remembers a poller for five. */
const WORKER_SEEN_SECONDS = 90;

/**
 * One worker can lose its route, DNS or proxy while the others go on, and to that worker the hosts look dead.
 * So where there are several workers, a request that gets no answer is repeated by another before it counts.
 */
export class HandOvers {
  readonly #services: Pick<Services, "temporal" | "settings" | "log">;
  readonly #hostsSinceAnswer = new Set<string>();

  constructor(services: Pick<Services, "temporal" | "settings" | "log">) {
    this.#services = services;
  }

  /** Null if this worker is to make the visit itself. `random` is in [0, 1). */
  waitBefore({ queue, job, crawlDelaySeconds }: Visit, random: number): Wait | null {
    const { temporal, settings } = this.#services;
    if (queue.network === "down") return null;
    if (this.#isInDoubt && random >= SHARE_IN_DOUBT) return FOR_ANOTHER_WORKER;
    if (job.continuation.handedOverBy !== temporal.options.identity) return null;
    const freeSince = nextAllowedAt(queue.host, settings.source, crawlDelaySeconds ?? 0);
    return freeSince !== null && queue.now < addSeconds(freeSince, OFFER_SECONDS) ? FOR_ANOTHER_WORKER : null;
  }

  /** The results that leave the visit's job to another worker. Null if the response is to be read as it is. */
  async resultsOf({ queue, job }: Visit, response: VisitResponse): Promise<Results | null> {
    const { temporal, log } = this.#services;
    const ranOutOfTime =
      response.kind === "failed" && response.cause === "timeout" && response.status !== 408;
    if (!gotNoAnswer(response) && !ranOutOfTime) {
      if ("status" in response && response.status !== null) this.#hostsSinceAnswer.clear();
      return null;
    }
    if (job.continuation.handedOverBy || needsResend(response, job) || queue.network === "down") return null;
    // A worker that cannot reach Temporal either has all the more reason to doubt its own network.
    if (!(await withinDeadline(temporal, () => hasOtherWorkers(temporal)).catch(() => true))) return null;

    if (!this.#isInDoubt && this.#hostsSinceAnswer.add(queue.host.host).size === HOSTS_OF_A_DOUBT)
      log.warn("this worker's requests get no answer, so it leaves most hosts to the other workers");
    return [{ job, result: { kind: "hand-over", worker: temporal.options.identity } }];
  }

  get #isInDoubt(): boolean {
    return this.#hostsSinceAnswer.size >= HOSTS_OF_A_DOUBT;
  }
}

/** A worker that was last seen before this process began may be the one that this process replaced. */
async function hasOtherWorkers({ workflowService, options }: Client): Promise<boolean> {
  const { pollers } = await workflowService.describeTaskQueue({
    namespace: options.namespace,
    taskQueue: { name: TASK_QUEUES.main },
  });
  const seenAt = ({ lastAccessTime }: (typeof pollers)[number]): number => Number(lastAccessTime?.seconds);
  // The latest poll stands in for Temporal's clock, from which ours may differ.
  const since = Math.max(...pollers.map(seenAt)) - Math.min(WORKER_SEEN_SECONDS, process.uptime() - 1);
  return pollers.some((poller) => poller.identity !== options.identity && seenAt(poller) > since);
}
