import { WorkflowExecutionAlreadyStartedError } from "@temporalio/common";
import { executeChild, ParentClosePolicy, proxyActivities, sleep, uuid4 } from "@temporalio/workflow";
import type { DigestProgress } from "../activities/digests/finish.ts";
import type { Activities } from "../activities/index.ts";
import { digestWorkflowId, type ScheduledDigest, TASK_QUEUES } from "../platform/temporal/protocol.ts";
import { BRIEF, inBackground } from "./activity-options.ts";

const { openScheduledDigest } = proxyActivities<Activities>({ ...BRIEF, taskQueue: TASK_QUEUES.background });
const { gatherArticles, writeDigest } = inBackground();

/** Writes a pending digest. If it is started again, it continues from the state in the database. */
export async function digestWorkflow(
  digestId: string,
): Promise<{ status: DigestProgress["status"]; articles: number }> {
  const articles = await gatherArticles(digestId);
  for (;;) {
    const { status, retryMs } = await writeDigest(digestId);
    if (status !== "pending") return { status, articles };
    if (retryMs) await sleep(retryMs, { summary: "waiting to call the LLM again" });
  }
}

/** One firing of a podcast's schedule. It lasts as long as its digest, so that the next cannot overlap. */
export async function scheduledDigestWorkflow(firing: ScheduledDigest): Promise<void> {
  const digestId = uuid4();
  if (!(await openScheduledDigest(digestId, firing))) return;
  try {
    await executeChild(digestWorkflow, {
      workflowId: digestWorkflowId(digestId),
      args: [digestId],
      parentClosePolicy: ParentClosePolicy.ABANDON,
    });
  } catch (error) {
    // The scheduler's tick saw the row first.
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  }
}
