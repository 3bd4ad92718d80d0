import type { DisabledBy, WaitReason } from "../polling/due.ts";
import type { FailureCause } from "../polling/failure-cause.ts";
import type { FailureType } from "../polling/failures.ts";
import type { Health } from "../polling/health.ts";
import type { SourceType } from "../polling/source-settings.ts";

/** The parts of the API's replies that the explanations read. Times are in ISO 8601. */

export interface SourceReply {
  id: string;
  url: string;
  host: string;
  type: SourceType;
  label: string | null;
  title: string | null;
  enabled: boolean;
  ignoreRobots: boolean;
  pollIntervalMinutes: number | null;
  effective: { pollIntervalMinutes: number; maxFailures: number; maxBackoffHours: number };
  health: Health;
  lastArticleAt: string | null;
  lastPolled: string | null;
  nextPollAt: string | null;
  waitReason: WaitReason | null;
  queued: {
    trigger: "create" | "refresh" | "schedule" | "push";
    host: string;
    notBefore: string | null;
  } | null;
  consecutiveFailures: number;
  lastFailureType: FailureType | null;
  failureCause: FailureCause | null;
  lastError: string | null;
  disabledBy: DisabledBy | null;
  disabledReason: string | null;
  websub: {
    state: "pending" | "subscribed" | "trusted" | "distrusted" | "denied" | "failed";
    hub: string;
    lastPushAt: string | null;
    lastError: string | null;
  } | null;
}

export interface PodcastReply {
  id: string;
  effective: { maxArticleAgeDays: number };
}

export interface HostReply {
  host: string;
  due: number;
  queued: number;
  nextAllowedAt: string | null;
  pausedUntil: string | null;
  pauseReason: string | null;
  minDelaySeconds: number | null;
  learnedDelaySeconds: number | null;
  crawlDelaySeconds: number | null;
  nextPageAt: string | null;
}

export interface PollReply {
  outcome: string;
  httpStatus: number | null;
  newArticles: number;
  updatedArticles: number;
  filteredArticles: number;
  error: string | null;
  warning: string | null;
}

export function nameOf({ label, title, url }: Pick<SourceReply, "label" | "title" | "url">): string {
  return label || title || url;
}
