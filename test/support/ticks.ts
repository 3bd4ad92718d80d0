import { WorkflowNotFoundError } from "@temporalio/client";
import { afterAll, beforeAll, expect } from "vitest";
import { eventually } from "./eventually.ts";
import type { Pollite } from "./pollite.ts";

/** For a suite that waits for the scheduler again and again. A tick is too costly to run so often in every suite. */
export function useQuickTicks(pollite: Pollite) {
  beforeAll(() => pollite.tickEvery("2s"));
  afterAll(() => pollite.tickEvery());
}

/**
 * Causes a tick, as proof that a poll had its chance. Resolves once that tick has ended,
 * and the workflow of each host has then ended or gone to sleep.
 */
export async function afterTick({ temporal }: Pollite, ...hosts: { address: string }[]) {
  const scheduler = temporal.schedule.getHandle("scheduler");
  const since = new Date();
  await scheduler.trigger("BUFFER_ALL");
  const { workflowId, firstExecutionRunId } = await eventually(async () => {
    const { recentActions } = (await scheduler.describe()).info;
    const tick = recentActions.findLast(({ takenAt }) => takenAt > since);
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
