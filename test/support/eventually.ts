import { setTimeout as sleep } from "node:timers/promises";

export { sleep };

/** Runs `check` until it no longer throws. The limit is generous: it ends a hung test, and times nothing. */
export async function eventually<T>(check: () => T | Promise<T>, limitMs = 90_000): Promise<T> {
  for (const end = performance.now() + limitMs; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > end) throw error;
    }
  }
}
