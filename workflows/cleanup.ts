import { continueAsNew } from "@temporalio/workflow";
import type { Activities } from "../activities/index.ts";
import { inBackground } from "./activity-options.ts";
import { isHistoryLong } from "./history.ts";

type CleanupCounts = Awaited<ReturnType<Activities["deleteExpired"]>>["deleted"];

const { deleteExpired, finishCleanup } = inBackground();

interface CleanupSoFar {
  startedAt: string;
  deleted: CleanupCounts;
}

/** Deletes what has outlived its retention, a batch at a time. */
export async function cleanupWorkflow(earlier?: CleanupSoFar): Promise<CleanupCounts> {
  const { startedAt, deleted } = earlier ?? {
    startedAt: new Date().toISOString(),
    deleted: { articles: 0, tombstones: 0, deletions: 0, hosts: 0, digests: 0 },
  };
  while (!isHistoryLong()) {
    const batch = await deleteExpired();
    for (const kind of Object.keys(deleted) as (keyof CleanupCounts)[]) deleted[kind] += batch.deleted[kind];
    if (batch.more) continue;
    await finishCleanup(startedAt, deleted);
    return deleted;
  }
  return continueAsNew<typeof cleanupWorkflow>({ startedAt, deleted });
}
