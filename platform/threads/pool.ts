import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import { ThreadShare } from "./share.ts";
import {
  type Call,
  type FunctionName,
  type InputOf,
  type ResultOf,
  type Workload,
  workloadOf,
} from "./workload.ts";

const MAX_SECONDS = 60;
const MAX_HEAP_MB = 1024;
/** How Piscina reports a result that was already on its way when its call was stopped. Nobody waits for it. */
const LATE_RESULT = "Unexpected message from Worker";

/** A document took too much time or memory. The fault is the document's, and the message says so. */
export class ReadingLimitError extends Error {}

/**
 * Runs parsers and writers in threads, so that a huge or slow document holds up neither fetches nor the
 * API. Feeds, pages and all other work each have a share of the threads, and never wait for one another.
 */
export class ThreadPool {
  private readonly shares = sharesFor(Math.min(8, Math.max(2, availableParallelism())));
  /** One for each kind, because a thread runs the same code much faster once it has compiled it. */
  private readonly pools = new Map<Workload["kind"], Piscina<Call, unknown>>();

  /** `onError` gets the failure of a thread that had no call to blame it on. The pool goes on without that thread. */
  constructor(private readonly onError: (error: Error) => void) {}

  run<Name extends FunctionName>(name: Name, input: InputOf<Name>): Promise<ResultOf<Name>> {
    const { kind, bytes } = workloadOf(name, input);
    return this.shares[kind].run(bytes, async (stop) => {
      const timer = setTimeout(
        () => stop.abort(new ReadingLimitError(`reading the document took over ${MAX_SECONDS} s`)),
        MAX_SECONDS * 1000,
      );
      try {
        return (await this.poolFor(kind).run({ name, input }, { signal: stop.signal })) as ResultOf<Name>;
      } catch (error) {
        stop.signal.throwIfAborted();
        if ((error as { code?: string }).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
        throw new ReadingLimitError(`reading the document took over ${MAX_HEAP_MB} MB of memory`);
      } finally {
        clearTimeout(timer);
      }
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.pools.values()].map((pool) => pool.destroy()));
  }

  /** Calls wait in their share and never in the pool, so that the time limit counts only their own work. */
  private poolFor(kind: Workload["kind"]): Piscina<Call, unknown> {
    const pool =
      this.pools.get(kind) ??
      new Piscina<Call, unknown>({
        filename: new URL("./entry.cjs", import.meta.url).href,
        minThreads: 0,
        maxThreads: this.shares[kind].threads,
        idleTimeout: 60_000,
        recordTiming: false,
        resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
      }).on("error", (error: Error) => {
        if (!error.message.startsWith(LATE_RESULT)) this.onError(error);
      });
    this.pools.set(kind, pool);
    return pool;
  }
}

/** No kind takes every core: the main thread needs one. The system divides the rest among the kinds that have work. */
function sharesFor(cores: number): Record<Workload["kind"], ThreadShare> {
  const half = Math.floor(cores / 2);
  return {
    feed: new ThreadShare({ quick: cores - 1, slow: half }),
    page: new ThreadShare({ quick: cores - 1, slow: half }),
    other: new ThreadShare({ quick: half, slow: 1 }),
  };
}
