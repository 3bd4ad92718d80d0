import { continueAsNew } from "@temporalio/workflow";
import { inBackground } from "./activity-options.ts";
import { workUntilDone } from "./alarm.ts";

const { maintainSubscription } = inBackground("maintain the subscription");

/** Subscribes at a WebSub hub, renews the lease on a durable timer, and unsubscribes when the last source goes. */
export async function subscriptionWorkflow(subscriptionId: string): Promise<void> {
  const isDone = await workUntilDone(
    () => maintainSubscription(subscriptionId),
    ({ ms, reason }) => [ms, reason],
  );
  if (!isDone) await continueAsNew<typeof subscriptionWorkflow>(subscriptionId);
}
