import { type Client, type WorkflowExecutionDescription, WorkflowNotFoundError } from "@temporalio/client";
import { TASK_QUEUES } from "./protocol.ts";

/**
 * A workflow can stand still for good: if Temporal loses the timeout of a task that went to a worker's dead connection,
 * nobody is given that task again. The rows hold all state, so such a workflow can be ended and started anew.
 */

/** Longer than a workflow task's timeout and an activity's heartbeat timeout, so Temporal's own recovery goes first. */
export const STUCK_SECONDS = 20;
/** A queue whose oldest task has waited this long has no worker with a free slot. */
const BACKLOG_SECONDS = 5;
const TASK_QUEUE_TYPE = { workflow: 1, activity: 2 } as const;

/** Null unless the workflow is running. */
export async function describeRunning(
  temporal: Client,
  workflowId: string,
): Promise<WorkflowExecutionDescription | null> {
  const run = await temporal.workflow.getHandle(workflowId).describe().catch(nullIfEnded);
  return run?.status.name === "RUNNING" ? run : null;
}

/** When the run began, or a task of it was last scheduled, began or sent a heartbeat. In milliseconds, by Temporal's clock. */
export function lastSignOfLife({ startTime, raw }: WorkflowExecutionDescription): number {
  const times = [
    raw.pendingWorkflowTask?.scheduledTime,
    ...(raw.pendingActivities ?? []).flatMap((each) => [
      each.scheduledTime,
      each.lastStartedTime,
      each.lastHeartbeatTime,
    ]),
  ];
  return Math.max(startTime.getTime(), ...times.map((time) => Number(time?.seconds ?? 0) * 1000));
}

/** As `lastSignOfLife`, but for a run that is asleep it is the time at which its timer should fire. */
export async function expectedToMoveAt(
  { workflowService, options }: Client,
  run: WorkflowExecutionDescription,
): Promise<number> {
  if (run.raw.pendingWorkflowTask || run.raw.pendingActivities?.length) return lastSignOfLife(run);
  const { history } = await workflowService.getWorkflowExecutionHistoryReverse({
    namespace: options.namespace,
    execution: { workflowId: run.workflowId, runId: run.runId },
    maximumPageSize: 1,
  });
  const last = history?.events?.[0];
  const sleep = last?.timerStartedEventAttributes?.startToFireTimeout;
  return (Number(last?.eventTime?.seconds) + Number(sleep?.seconds ?? 0)) * 1000;
}

/** Ends a run that has made no progress, unless it may only be waiting for its turn. Says whether it did. */
export async function terminateUnlessQueued(
  temporal: Client,
  { workflowId, runId, raw }: WorkflowExecutionDescription,
): Promise<boolean> {
  const backlogs = await Promise.all([
    hasBacklog(temporal, TASK_QUEUES.main, "workflow"),
    ...(raw.pendingActivities ?? []).map(({ activityOptions }) =>
      hasBacklog(temporal, activityOptions?.taskQueue?.name ?? TASK_QUEUES.main, "activity"),
    ),
  ]);
  if (backlogs.includes(true)) return false;
  const reason = `It made no progress for ${STUCK_SECONDS} s.`;
  return (await temporal.workflow.getHandle(workflowId, runId).terminate(reason).catch(nullIfEnded)) !== null;
}

/** A server that reports no statistics may have one. */
async function hasBacklog(
  { workflowService, options }: Client,
  name: string,
  type: keyof typeof TASK_QUEUE_TYPE,
): Promise<boolean> {
  const { stats } = await workflowService.describeTaskQueue({
    namespace: options.namespace,
    taskQueue: { name },
    taskQueueType: TASK_QUEUE_TYPE[type],
    reportStats: true,
  });
  return !stats || Number(stats.approximateBacklogAge?.seconds ?? 0) >= BACKLOG_SECONDS;
}

function nullIfEnded(error: unknown): null {
  if (error instanceof WorkflowNotFoundError) return null;
  throw error;
}
