import { defineSearchAttributeKey } from "@temporalio/common";

/** The names that workflows share with those who start and signal them. Running workflows depend on them. */

export const TASK_QUEUES = {
  /** Workflow tasks and short bookkeeping, which must never wait behind a fetch. */
  main: "pollite",
  scheduled: "pollite-scheduled-polls",
  requested: "pollite-requested-polls",
  /** Webhooks, digests, clean-up and the search index. */
  background: "pollite-background",
} as const;

/** Polls that someone waits for have their own task queue, so that they pass any backlog. */
export type Lane = "scheduled" | "requested";

export const URGENT = { priorityKey: 1 };

/** Tells an actor to read its rows again. A host's actor is given a lane with it. */
export const WAKE_SIGNAL = "wake";
export const REQUEST_SIGNAL = "request";

export const HOST_ATTRIBUTE = defineSearchAttributeKey("PolliteHost", "KEYWORD");
export const TRIGGER_ATTRIBUTE = defineSearchAttributeKey("PolliteTrigger", "KEYWORD");

export interface HostInput {
  host: string;
  lane: Lane;
}

/** A request whose work is already in the rows under this id. */
export interface PollRequest {
  requestId: string;
}

/** A firing of a podcast's schedule. */
export interface ScheduledDigest {
  podcastId: string;
  scheduleId: string;
}

export const SCHEDULER_ID = "scheduler";
export const SEARCH_INDEX_ID = "search-index";

export function webhookWorkflowId(webhookId: string): string {
  return `webhook/${webhookId}`;
}

export function digestWorkflowId(digestId: string): string {
  return `digest/${digestId}`;
}

/** How an actor is started, by the scheduler and by a request alike. */
export function hostStartOptions(input: HostInput, trigger: string) {
  return {
    args: [input] as [HostInput],
    taskQueue: TASK_QUEUES.main,
    priority: input.lane === "requested" ? URGENT : undefined,
    // The Web UI reads this as Markdown. No host key has a backtick once it is replaced here.
    staticSummary: `Polls \`${input.host.replaceAll("`", "'")}\``,
    typedSearchAttributes: [
      { key: HOST_ATTRIBUTE, value: input.host },
      { key: TRIGGER_ATTRIBUTE, value: trigger },
    ],
  };
}
