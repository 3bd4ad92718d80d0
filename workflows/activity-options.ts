import { type ActivityOptions, proxyActivities } from "@temporalio/workflow";
import type { Activities } from "../activities/index.ts";
import { TASK_QUEUES } from "../platform/temporal/protocol.ts";

/** An activity fails only when our own infrastructure does, so it is tried until that is back. */
const retry = { initialInterval: "1s", maximumInterval: "10s" } as const;

/** Eager dispatch would hand the activity to the workflow's own worker, which may be cut off from the database. */
export const BRIEF = {
  startToCloseTimeout: "20s",
  allowEagerDispatch: false,
  retry,
} satisfies ActivityOptions;

/** Longer than any HTTP deadline. It is the missing heartbeat that shows a worker to be dead. */
export const HEARTBEATING = {
  startToCloseTimeout: "30m",
  heartbeatTimeout: "15s",
  retry,
} satisfies ActivityOptions;

/** For all long work but the polls. The Web UI shows `summary`. */
export function inBackground(summary?: string): Activities {
  return proxyActivities<Activities>({ ...HEARTBEATING, taskQueue: TASK_QUEUES.background, summary });
}
