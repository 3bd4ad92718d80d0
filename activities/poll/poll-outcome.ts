import type { Source } from "../../entities/source.ts";
import type { Reading } from "../../parse/document.ts";
import { afterFailure, afterSuccess, type Failure } from "../../policy/failures.ts";
import { effectiveLimits } from "../../policy/overrides.ts";
import type { Commit, Ending } from "../host/ending.ts";
import type { Body, NotModified } from "../host/job.ts";
import type { WorkerServices } from "../services.ts";
import { followMove, type Move, NO_MOVE } from "./moved-url.ts";
import type { ArticlePlan } from "./plan-articles.ts";
import { recordPoll } from "./record-poll.ts";
import { type ArticleCounts, storeArticles } from "./store-articles.ts";

/** A body that was new, with what it means for the stored articles. */
export interface Content {
  reading: Extract<Reading, { kind: "items" }>;
  plan: ArticlePlan;
  hash: string;
}

interface Success {
  fetched: Body | NotModified;
  content: Content | null;
  cutOff: boolean;
  counts: ArticleCounts;
  move: Move;
}

const NO_ARTICLES: ArticleCounts = { newArticles: 0, updatedArticles: 0 };

export function recordFailure(services: WorkerServices, ending: Ending, failure: Failure): void {
  const source = ending.source as Source;
  const health = afterFailure(source, failure, effectiveLimits(source, services.settings.source).maxFailures);
  recordPoll(services, ending, health, {
    outcome: "failed",
    httpStatus: failure.status,
    error: failure.reason,
  });
}

export function recordUnchanged(services: WorkerServices, ending: Ending, fetched: Body | NotModified): void {
  recordSuccess(services, ending, {
    fetched,
    content: null,
    cutOff: false,
    counts: NO_ARTICLES,
    move: NO_MOVE,
  });
}

export async function storeSuccess(
  services: WorkerServices,
  commit: Commit,
  fetched: Body | NotModified,
  content: Content | null,
): Promise<void> {
  const cutOff = content !== null && (content.reading.cutOff || (fetched.kind === "body" && fetched.cutOff));
  const counts = content === null ? NO_ARTICLES : await storeArticles(services, commit, content.plan);
  const move = await followMove(commit, fetched, cutOff, services.settings.source);
  recordSuccess(services, commit, { fetched, content, cutOff, counts, move });
}

function recordSuccess(services: WorkerServices, ending: Ending, success: Success): void {
  const { fetched, content, cutOff, counts, move } = success;
  const source = ending.source as Source;
  const { ttlSeconds = null, skipHours = [], skipDays = [] } = content?.reading.hints ?? source.hints ?? {};
  const changes: Partial<Source> = {
    ...afterSuccess(source),
    ...move.changes,
    ...(content && {
      info: content.reading.info,
      bodyHash: cutOff ? null : content.hash,
      revision: source.revision + 1,
    }),
    lastFetchedAt: ending.now,
    // With validators for half a body, a 304 would hide the other half for good.
    validators: cutOff ? null : { ...fetched.validators, url: fetched.url },
    hints: { ttlSeconds, skipHours, skipDays, freshForSeconds: fetched.freshForSeconds },
    unchangedPolls: counts.newArticles + counts.updatedArticles > 0 ? 0 : source.unchangedPolls + 1,
  };
  const warnings = [
    content?.reading.warning ?? (cutOff && "The connection closed before the end of the body."),
    move.warning,
  ];
  recordPoll(services, ending, changes, {
    outcome: fetched.kind === "body" ? "ok" : "not-modified",
    httpStatus: fetched.status,
    warning: warnings.filter(Boolean).join(" ") || null,
    ...counts,
  });
}
