import { continueAsNew } from "@temporalio/workflow";
import { inBackground } from "./activity-options.ts";
import { workUntilDone } from "./alarm.ts";

const { queueDeliveries } = inBackground("match the new events with the webhooks");
const { deliverEvents } = inBackground("deliver the waiting events");

/** Tests each recorded event once against all webhooks, wakes those that it matches, and ends when none is left. */
export async function eventsWorkflow(): Promise<void> {
  const isDone = await workUntilDone(queueDeliveries, ({ sleepMs }) => [sleepMs, "waiting for more events"]);
  if (!isDone) await continueAsNew<typeof eventsWorkflow>();
}

/** Sends one endpoint's events in order, sleeps through its backoff and roll-ups, and ends when none is left. */
export async function webhookWorkflow(webhookId: string): Promise<void> {
  const isDone = await workUntilDone(
    () => deliverEvents(webhookId),
    ({ sleepMs, failures }) => [
      sleepMs,
      failures > 0 ? `backing off after ${failures} failed attempts` : "waiting to send the next message",
    ],
  );
  if (!isDone) await continueAsNew<typeof webhookWorkflow>(webhookId);
}
