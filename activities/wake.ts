import { hostWorkflowId } from "../policy/workflow-id.ts";
import {
  type HostInput,
  hostStartOptions,
  TASK_QUEUES,
  WAKE_SIGNAL,
  webhookWorkflowId,
} from "../workflows/protocol.ts";
import type { Services } from "./services.ts";
import { inTime } from "./temporal-deadline.ts";

const MAX_NUDGES = 200;

/** Signals a host's actor, and starts it if there is none. */
export async function wakeHost(
  { temporal }: Pick<Services, "temporal">,
  input: HostInput,
  trigger: string,
): Promise<void> {
  await temporal.workflow.signalWithStart("hostWorkflow", {
    ...hostStartOptions(input, trigger),
    workflowId: hostWorkflowId(input.host),
    signal: WAKE_SIGNAL,
    signalArgs: [input.lane],
  });
}

export function nudgeHosts(services: Services, hosts: HostInput[], trigger: string): Promise<void> {
  return nudge(services, hosts, (input) => wakeHost(services, input, trigger));
}

export function nudgeWebhooks(services: Services, webhookIds: string[]): Promise<void> {
  return nudge(services, webhookIds, (webhookId) =>
    services.temporal.workflow.signalWithStart("webhookWorkflow", {
      workflowId: webhookWorkflowId(webhookId),
      taskQueue: TASK_QUEUES.main,
      args: [webhookId],
      signal: WAKE_SIGNAL,
    }),
  );
}

/** For work that is already in the rows: what is left out or fails here, the next tick starts. */
export async function nudge<Target>(
  { temporal, log }: Services,
  targets: Target[],
  signal: (target: Target) => Promise<unknown>,
): Promise<void> {
  if (targets.length === 0) return;
  try {
    await inTime(temporal, () => Promise.all(targets.slice(0, MAX_NUDGES).map(signal)));
  } catch (err) {
    log.warn({ err }, "could not signal a workflow; the scheduler will start its work");
  }
}
