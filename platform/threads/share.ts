/** A larger input is known to be slow, and needs too much memory to run beside many others. */
const MAX_QUICK_BYTES = 4 * 1024 * 1024;
const MAX_QUICK_MS = 2000;
const CHECK_MS = 250;
/** Longer than a thread takes to start. */
const CHECKS_BEFORE_SPARE = 4;
/** Each megabyte of input counts as arriving a second later, so small inputs go first and large ones still get in. */
const BYTES_PER_MS = 1000;

/**
 * The threads that one kind of work may use: some for quick calls, and some for slow ones. A small
 * input can be slow too, so a call that holds up the quick queue is stopped and starts again as a slow one.
 * Until then, one spare thread serves that queue in its place.
 */
export class ThreadShare {
  readonly threads: number;
  private readonly quick: Slots;
  private readonly slow: Slots;
  private spareIsFree = true;

  constructor(threads: { quick: number; slow: number }) {
    this.threads = threads.quick + threads.slow + 1;
    this.quick = new Slots(threads.quick);
    this.slow = new Slots(threads.slow);
  }

  /** `call` may run twice. It must reject once its controller is aborted. */
  async run<Result>(bytes: number, call: (stop: AbortController) => Promise<Result>): Promise<Result> {
    const finished =
      bytes <= MAX_QUICK_BYTES ? await this.quick.use(bytes, () => this.tryQuickly(call)) : null;
    return finished === null ? this.slow.use(bytes, () => call(new AbortController())) : finished.result;
  }

  /** Null if the call was stopped. */
  private async tryQuickly<Result>(
    call: (stop: AbortController) => Promise<Result>,
  ): Promise<{ result: Result } | null> {
    const stop = new AbortController();
    let isPreempted = false;
    let hasSpare = false;
    // Counted in checks, not by the clock, so that a stall of the main thread is not blamed on the call.
    let checks = 0;
    const watch = setInterval(() => {
      checks += 1;
      if (checks >= CHECKS_BEFORE_SPARE && this.spareIsFree) {
        [hasSpare, this.spareIsFree] = [true, false];
        this.quick.resize(1);
      }
      if (checks * CHECK_MS < MAX_QUICK_MS || !this.quick.hasQueue) return;
      isPreempted = true;
      stop.abort();
    }, CHECK_MS);
    try {
      return { result: await call(stop) };
    } catch (error) {
      if (isPreempted) return null;
      throw error;
    } finally {
      clearInterval(watch);
      if (hasSpare) {
        this.spareIsFree = true;
        this.quick.resize(-1);
      }
    }
  }
}

/** A limit on how much runs at once, with a queue for the rest. */
class Slots {
  private readonly queue: { rank: number; start: () => void }[] = [];

  constructor(private free: number) {}

  get hasQueue(): boolean {
    return this.queue.length > 0;
  }

  async use<Result>(bytes: number, work: () => Promise<Result>): Promise<Result> {
    if (this.free > 0) this.free -= 1;
    else await new Promise<void>((start) => this.enqueue(performance.now() + bytes / BYTES_PER_MS, start));
    try {
      return await work();
    } finally {
      this.resize(1);
    }
  }

  /** Adds a free slot, or takes one away, which may be one that is in use. */
  resize(by: 1 | -1): void {
    this.free += by;
    const next = this.free > 0 ? this.queue.shift() : undefined;
    if (next === undefined) return;
    this.free -= 1;
    next.start();
  }

  private enqueue(rank: number, start: () => void): void {
    this.queue.splice(this.queue.findLastIndex((waiting) => waiting.rank <= rank) + 1, 0, { rank, start });
  }
}
