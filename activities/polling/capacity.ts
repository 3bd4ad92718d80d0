import { setTimeout as pause } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { LANES, type Lane } from "../../domain/polling/host-queue.ts";
import { hasFreeSlot, mayBorrowSlot } from "../../domain/polling/slots.ts";

/** A visit that asks for a slot. */
export interface SlotRequest {
  lane: Lane;
  isBatched: boolean;
  /** Called once, when a batch's visit is about to get its slot. */
  onNearFront?(): void;
}

/** Holds a worker to `MAX_WORKERS` visits at once, and keeps some of those slots for the urgent lanes. */
export class FetchSlots {
  /** By `performance.now()`. */
  lastReleasedAt = 0;
  private readonly running: Record<Lane, number> = { "first-fetch": 0, requested: 0, scheduled: 0 };
  private readonly waiting: Record<Lane, LaneQueue> = {
    "first-fetch": new LaneQueue(),
    requested: new LaneQueue(),
    scheduled: new LaneQueue(),
  };

  constructor(private readonly maxWorkers: number) {}

  get activeCount(): number {
    return Object.values(this.running).reduce((sum, count) => sum + count);
  }

  /** The slot is free again when `work` ends, or earlier if `work` calls `release`. */
  async run<Result>(request: SlotRequest, work: (release: () => void) => Promise<Result>): Promise<Result> {
    const lane = this.laneFor(request);
    await new Promise<void>((start) => {
      this.waiting[lane].push({ ...request, start });
      this.startWaiting();
    });
    let isHeld = true;
    const release = (): void => {
      if (!isHeld) return;
      isHeld = false;
      this.lastReleasedAt = performance.now();
      this.running[lane] -= 1;
      this.startWaiting();
    };
    return work(release).finally(release);
  }

  private laneFor({ lane, isBatched }: SlotRequest): Lane {
    const meetsLargeRefresh = lane === "requested" && !isBatched && this.waiting.requested.hasBatched;
    return meetsLargeRefresh && mayBorrowSlot(this.running, this.maxWorkers) ? "first-fetch" : lane;
  }

  private startWaiting(): void {
    for (let lane = this.nextLane(); lane !== undefined; lane = this.nextLane()) {
      this.running[lane] += 1;
      this.waiting[lane].shift()?.start();
    }
    for (const lane of LANES) this.waiting[lane].notifyFront(Math.ceil(this.maxWorkers / 2));
  }

  /** A free slot goes to the lane that has the fewest, so that no lane starves another. Ties go to the more urgent. */
  private nextLane(): Lane | undefined {
    return LANES.filter(
      (lane) => this.waiting[lane].length > 0 && hasFreeSlot(lane, this.running, this.maxWorkers),
    )
      .sort((a, b) => this.running[a] - this.running[b])
      .at(0);
  }
}

type SlotWaiter = SlotRequest & { start(): void };

/** Batches and hosts' own workflows take turns, so that one host does not wait behind the thousands of a large refresh. */
class LaneQueue {
  private readonly batched: SlotWaiter[] = [];
  private readonly single: SlotWaiter[] = [];
  private batchWentLast = false;

  get length(): number {
    return this.batched.length + this.single.length;
  }

  get hasBatched(): boolean {
    return this.batched.length > 0;
  }

  push(waiter: SlotWaiter): void {
    (waiter.isBatched ? this.batched : this.single).push(waiter);
  }

  notifyFront(count: number): void {
    for (const waiter of this.batched.slice(0, count)) {
      waiter.onNearFront?.();
      waiter.onNearFront = undefined;
    }
  }

  shift(): SlotWaiter | undefined {
    this.batchWentLast = this.single.length === 0 || (this.batched.length > 0 && !this.batchWentLast);
    return (this.batchWentLast ? this.batched : this.single).shift();
  }
}

/**
 * Keeps much of the database free of large commits: half of the pool's connections, or two thirds of the time of a
 * single one. Otherwise each small statement of every other poll would wait behind all the large commits.
 */
export class LargeCommits {
  private readonly limit: LimitFunction;

  constructor(private readonly connections: number) {
    this.limit = pLimit(Math.max(1, Math.floor(connections / 2)));
  }

  /** The pause after a commit delays only the next large one. */
  run<Result>(commit: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      void this.limit(async () => {
        const startedAt = performance.now();
        await commit().then(resolve, reject);
        if (this.connections === 1) await pause(2 * (performance.now() - startedAt));
      });
    });
  }
}
