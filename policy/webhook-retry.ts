import { addMs, addSeconds, DAY_MS } from "./time.ts";

const FIRST_WAIT_SECONDS = 1;
/** Short enough that an endpoint which returns soon catches up. */
const MAX_WAIT_SECONDS = 600;
const MAX_RETRY_AFTER_SECONDS = 3600;
const RETRIED_FOR_MS = 3 * DAY_MS;
/** Events may be old because we were away. One bad answer must not then cost them all. */
const FAILURES_BEFORE_GIVING_UP = 15;

/** After one more failed attempt: when to try again, and before when an event has had its three days. */
export function webhookRetry(
  earlierFailures: number,
  retryAfterSeconds: number | null,
  now: Date,
): { nextAttemptAt: Date; expired: Date } {
  const backoff = Math.min(FIRST_WAIT_SECONDS * 2 ** earlierFailures, MAX_WAIT_SECONDS);
  return {
    nextAttemptAt: addSeconds(
      now,
      Math.max(backoff, Math.min(retryAfterSeconds ?? 0, MAX_RETRY_AFTER_SECONDS)),
    ),
    expired: earlierFailures < FAILURES_BEFORE_GIVING_UP ? new Date(0) : addMs(now, -RETRIED_FOR_MS),
  };
}
