import { workflowInfo } from "@temporalio/workflow";

/**
 * When a worker dies, another must replay the whole run within one workflow task's 10 s, or start over.
 * A busy worker may never get through the thousands of events that Temporal itself allows.
 */
const MAX_EVENTS = 250;

/** Whether it is time to continue as new. */
export function isHistoryLong(): boolean {
  const { continueAsNewSuggested, historyLength } = workflowInfo();
  return continueAsNewSuggested || historyLength >= MAX_EVENTS;
}
