import { continueAsNew, sleep } from "@temporalio/workflow";
import type { AudioProgress } from "../activities/audio/speak.ts";
import { inBackground } from "./activity-options.ts";
import { isHistoryLong } from "./history.ts";

const { speakPiece } = inBackground();

/** Speaks a completed digest, a piece at a time. If it is started again, it continues after the stored pieces. */
export async function audioWorkflow(digestId: string): Promise<{ status: AudioProgress["status"] }> {
  while (!isHistoryLong()) {
    const { status, retryMs } = await speakPiece(digestId);
    if (status !== "pending") return { status };
    if (retryMs) await sleep(retryMs, { summary: "waiting to call the voice again" });
  }
  return continueAsNew<typeof audioWorkflow>(digestId);
}
