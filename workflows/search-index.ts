import { continueAsNew } from "@temporalio/workflow";
import { inBackground } from "./activity-options.ts";
import { isHistoryLong } from "./history.ts";

const { indexArticles } = inBackground();

/** Brings the search index up to date. It runs apart from the polls, whose commits it would slow. */
export async function searchIndexWorkflow(): Promise<void> {
  while (!isHistoryLong()) {
    if ((await indexArticles()) === "caught-up") return;
  }
  await continueAsNew<typeof searchIndexWorkflow>();
}
