import type { MiddlewareHandler } from "hono";
import type { ApiContext } from "../context.ts";
import { unavailable } from "./problem.ts";

const SUSPICIOUS_AFTER_MS = 1000;

/**
 * A database that is frozen or cut off gives no error, so a request that takes long has it probed,
 * and ends with a 503 if it does not answer. Requests that are slow for other reasons go on.
 */
export function databaseWatch({ probes }: ApiContext): MiddlewareHandler {
  return async (_, next) => {
    let timer: NodeJS.Timeout | undefined;
    let answered = false;
    const outage = new Promise<never>((_, reject) => {
      const probe = (): void =>
        void probes.checks.database().then(watch, () => reject(unavailable("The database")));
      const watch = (): void => {
        if (!answered) timer = setTimeout(probe, SUSPICIOUS_AFTER_MS);
      };
      watch();
    });
    try {
      await Promise.race([next(), outage]);
    } finally {
      answered = true;
      clearTimeout(timer);
    }
  };
}

/** Refuses work that needs a workflow before anything is stored, so that a 503 has changed nothing. */
export async function requireTemporal({ probes }: ApiContext): Promise<void> {
  await probes.checks.temporal().catch(() => {
    throw unavailable("Temporal");
  });
}
