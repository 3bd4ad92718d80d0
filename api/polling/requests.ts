import { setTimeout as pause } from "node:timers/promises";
import {
  type PollRequest,
  REQUEST_SIGNAL,
  TASK_QUEUES,
  TRIGGER_ATTRIBUTE,
  URGENT,
} from "../../platform/temporal/protocol.ts";
import { tryToSignal } from "../../platform/temporal/signals.ts";
import type { ApiContext } from "../context.ts";

export const MAX_WAIT_MS = 30_000;

const WORKFLOWS = {
  refresh: { type: "refreshWorkflow", trigger: "refresh" },
  create: { type: "createFetchWorkflow", trigger: "create" },
  preview: { type: "createFetchWorkflow", trigger: "create" },
};

/** Hands a request that is already in the rows to its workflow, and gives the workflow's id. */
export async function signalRequest(
  context: ApiContext,
  kind: keyof typeof WORKFLOWS,
  requestId: string,
  summary: string,
): Promise<string> {
  const workflowId = `${kind}/${requestId}`;
  const { type, trigger } = WORKFLOWS[kind];
  await tryToSignal(context, [{ requestId }], (request: PollRequest) =>
    context.temporal.workflow.signalWithStart(type, {
      workflowId,
      taskQueue: TASK_QUEUES.main,
      priority: URGENT,
      staticSummary: summary,
      typedSearchAttributes: [{ key: TRIGGER_ATTRIBUTE, value: trigger }],
      signal: REQUEST_SIGNAL,
      signalArgs: [request],
    }),
  );
  return workflowId;
}

/**
 * Calls `isDone` often at first, and less often with time or when it answers slowly: its queries compete with the
 * work that it waits for. Gives up after 30 s, or when the process is stopping.
 */
export async function waitUntil(
  { stopping }: ApiContext,
  isDone: (msLeft: number) => Promise<boolean>,
): Promise<void> {
  const startedAt = performance.now();
  let checkMs = 0;
  for (let waited = 0; waited < MAX_WAIT_MS && !stopping.aborted; waited = performance.now() - startedAt) {
    await pause(Math.min(250, 15 + waited / 10 + 4 * checkMs));
    const checkedAt = performance.now();
    if (await isDone(MAX_WAIT_MS - waited)) return;
    checkMs = performance.now() - checkedAt;
  }
}
