import { setTimeout as sleep } from "node:timers/promises";

export { sleep };

/** Runs `check` until it no longer throws. The limit is generous: it ends a hung test, and times nothing. */
export async function eventually<T>(check: () => T | Promise<T>, limitMs = 240_000): Promise<T> {
  const start = performance.now();
  for (; ; await sleep(Math.min(100 + (performance.now() - start) / 4, 1500))) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() - start > limitMs) throw error;
    }
  }
}
