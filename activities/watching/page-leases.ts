import { setTimeout as pause } from "node:timers/promises";
import type { LastVisit } from "../../domain/polling/delay.ts";
import { type Lease, renewLease, retakeLease } from "../../entities/host/lease.ts";
import { loadQueue } from "../../entities/host/queue.ts";
import { lastVisitOf } from "../polling/decide.ts";
import { type Visit, waitBefore } from "../polling/prepare.ts";
import { leaseSeconds } from "../polling/send.ts";
import { type HostAnswer, leaseIfFree, releaseAfter } from "../polling/visit-without-job.ts";
import type { WorkerServices } from "../services.ts";

const RECHECK_MS = 250;
/** A browser is not kept waiting longer than this for a host that others have made busy. */
const MAX_WAIT_MS = 30_000;

/** The leases under which one page's requests go. It holds one at most, and none while it waits. */
export class PageLeases {
  #held: Lease | null;
  readonly #visited = new Set<string>();

  /** `first` is the lease under which the page itself was fetched. */
  constructor(
    private readonly services: WorkerServices,
    private readonly visit: Visit,
    private readonly first: Lease,
  ) {
    this.#held = first;
    this.#visited.add(first.host);
  }

  get host(): string | null {
    return this.#held?.host ?? null;
  }

  /**
   * A lease that is good for one more request. If the host is not free by `deadline`, it says for how long it is not,
   * and whether that is only the cooldown after this page's own requests. Null once `signal` aborts.
   */
  async take(
    host: string,
    deadline: number,
    signal: AbortSignal,
  ): Promise<Lease | { waitSeconds: number; isOwnCooldown: boolean } | null> {
    const { db, settings } = this.services;
    const seconds = leaseSeconds(settings);
    const renewed = this.#held?.host === host ? await renewLease(db, this.#held, seconds) : null;
    if (renewed !== null) return renewed;
    await this.release();

    const waitEnd = Math.min(deadline, performance.now() + MAX_WAIT_MS);
    while (!signal.aborted) {
      const queue = await loadQueue(db, host);
      this.#held = await leaseIfFree(this.services, queue, this.#lastVisit(host));
      if (this.#held !== null) {
        this.#visited.add(host);
        return this.#held;
      }
      const { ms } = waitBefore(queue, 0, settings.source);
      const { leasedUntil, pausedUntil } = queue.host;
      const isOwnCooldown =
        this.#visited.has(host) && leasedUntil === null && (pausedUntil ?? queue.now) <= queue.now;
      if (performance.now() + ms > (isOwnCooldown ? deadline : waitEnd))
        return { waitSeconds: ms / 1000, isOwnCooldown };
      await pause(Math.min(ms || RECHECK_MS, RECHECK_MS));
    }
    return null;
  }

  /** Ends the visit, which starts its host's cooldown. Only the page's own host has its workflow running here. */
  async release(answer: HostAnswer = {}): Promise<void> {
    const lease = this.#held;
    if (lease === null) return;
    this.#held = null;
    await releaseAfter(this.services, lease, answer, { keepsClaim: lease.host === this.first.host });
  }

  /**
   * The lease of the page's own host, for the commit. Nothing is sent under it, so it waits for no cooldown or pause.
   * Null if others keep the host for longer than two leases.
   */
  async takeForCommit(): Promise<Lease | null> {
    const { db, settings } = this.services;
    const seconds = leaseSeconds(settings);
    if (this.host !== this.first.host) await this.release();
    const token = this.#held?.token ?? null;
    for (const deadline = performance.now() + 2000 * seconds; performance.now() < deadline; ) {
      const lease = await retakeLease(db, this.first, token, seconds);
      if (lease !== null) return lease;
      await pause(RECHECK_MS);
    }
    return null;
  }

  /** Many pages call one CDN, so a source's own delay holds only its own host. */
  #lastVisit(host: string): LastVisit {
    const { job, jobsWithSameRequest } = this.visit;
    const visit = lastVisitOf(host, [job, ...jobsWithSameRequest], this.services.settings.source);
    return host === this.first.host ? visit : { ...visit, pollDelaySeconds: null };
  }
}
