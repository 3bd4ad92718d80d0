import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { Piscina } from "piscina";
import type * as tasks from "./reader-thread.ts";

type Tasks = typeof tasks;

const MAX_SECONDS = 60;
const MAX_HEAP_MB = 1024;

/** A document took more than its share. The fault is the document's, and the message says so. */
export class ReadingLimitError extends Error {}

/** Runs parsers in threads, so that a huge or slow document holds up neither fetches nor the API. */
export class Reader {
  private readonly threads = Math.min(8, Math.max(2, availableParallelism()));
  /** Tasks wait here rather than in the pool, so that the time limit counts only their own work. */
  private readonly turns = pLimit(this.threads);
  private readonly pool = new Piscina({
    filename: new URL("./reader-thread.js", import.meta.url).href,
    minThreads: 1,
    maxThreads: this.threads,
    idleTimeout: 60_000,
    recordTiming: false,
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });

  run<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
  ): Promise<ReturnType<Tasks[Name]>> {
    return this.turns(async () => {
      const timeout = new AbortController();
      const timer = setTimeout(() => timeout.abort(), MAX_SECONDS * 1000);
      try {
        return await this.pool.run(input, { name, signal: timeout.signal });
      } catch (error) {
        if (timeout.signal.aborted)
          throw new ReadingLimitError(`reading the document took over ${MAX_SECONDS} s`);
        if ((error as { code?: string }).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
        throw new ReadingLimitError(`reading the document took over ${MAX_HEAP_MB} MB of memory`);
      } finally {
        clearTimeout(timer);
      }
    });
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
