import { Context } from "@temporalio/activity";
import { laneOfRank } from "../../domain/polling/host-queue.ts";
import { hostWorkflowId } from "../../domain/workflow-links.ts";
import { type DueHost, findStalledHosts } from "../../entities/host/due.ts";
import type { Services } from "../../platform/config/services.ts";
import { withinDeadline } from "../../platform/temporal/deadline.ts";
import { wakeHost } from "../../platform/temporal/signals.ts";
import {
  describeRunning,
  expectedToMoveAt,
  lastSignOfLife,
  STUCK_SECONDS,
  terminateUnlessQueued,
} from "../../platform/temporal/stuck.ts";

const CHECKS_PER_TICK = 20;

/** By Temporal's clock, from which ours may differ. */
function stuckBefore(): number {
  return Context.current().info.currentAttemptScheduledTimestampMs - STUCK_SECONDS * 1000;
}

/** Replaces the workflows of free hosts whose work stands still. Should an old activity live on, the lease keeps the two apart. */
export async function replaceStuckHostWorkflows(services: Services): Promise<void> {
  const { db, temporal, log } = services;
  const cutoff = stuckBefore();
  const replace = async ({ host, rank }: DueHost): Promise<void> => {
    const run = await describeRunning(temporal, hostWorkflowId(host));
    if (run === null || lastSignOfLife(run) > cutoff || !(await terminateUnlessQueued(temporal, run))) return;
    log.warn({ host, runId: run.runId }, "replaced a host's workflow that made no progress");
    await wakeHost(services, { host, lane: laneOfRank(rank) }, "schedule");
  };
  const hosts = await findStalledHosts(db, STUCK_SECONDS, CHECKS_PER_TICK);
  await withinDeadline(temporal, () => Promise.all(hosts.map(replace))).catch((err) =>
    log.warn({ err }, "could not check the workflows of hosts that make no progress"),
  );
}

/** Ends those of these background workflows that stand still, so that this tick starts them anew. */
export async function endStuckWorkflows({ temporal, log }: Services, workflowIds: string[]): Promise<void> {
  const cutoff = stuckBefore();
  const end = async (workflowId: string): Promise<void> => {
    const run = await describeRunning(temporal, workflowId);
    const isStuck = run !== null && (await expectedToMoveAt(temporal, run)) < cutoff;
    if (isStuck && (await terminateUnlessQueued(temporal, run)))
      log.warn({ workflowId, runId: run.runId }, "replaced a workflow that made no progress");
  };
  // A tick checks a sample, drawn at random so that a long list hides none.
  const sample = workflowIds.filter(() => Math.random() < CHECKS_PER_TICK / workflowIds.length);
  await withinDeadline(temporal, () => Promise.all(sample.map(end))).catch((err) =>
    log.warn({ err }, "could not check the background workflows for progress"),
  );
}
