import { WorkflowNotFoundError } from "@temporalio/client";
import { expect } from "vitest";
import { eventually } from "./eventually.ts";
import type { Pollite } from "./pollite.ts";

/**
 * Proof that a poll had its chance: a tick that began after this call has ended, and the workflow of each
 * host has then ended or gone to sleep.
 */
export async function afterTick({ temporal }: Pollite, ...hosts: { address: string }[]) {
  const since = new Date();
  const { workflowId, firstExecutionRunId } = await eventually(async () => {
    const { recentActions } = (await temporal.schedule.getHandle("scheduler").describe()).info;
    const tick = recentActions.findLast(({ scheduledAt }) => scheduledAt > since);
    if (tick === undefined) throw new Error("No tick has begun");
    return tick.action.workflow;
  });
  await temporal.workflow.getHandle(workflowId, firstExecutionRunId).result();

  for (const { address } of hosts) {
    const workflow = temporal.workflow.getHandle(`host/${address}`);
    await eventually(async () => {
      const described = await workflow.describe().catch((error) => {
        if (!(error instanceof WorkflowNotFoundError)) throw error;
      });
      if (described?.status.name === "RUNNING")
        expect(await workflow.query("status")).toMatchObject({ state: "sleeping" });
    });
  }
}
