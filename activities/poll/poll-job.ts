import { createHash } from "node:crypto";
import type { Work } from "../../entities/host-line.ts";
import { type Source, selectorsOf } from "../../entities/source.ts";
import type { Reading } from "../../parse/document.ts";
import { afterFailure, afterSuccess, type Failure } from "../../policy/failures.ts";
import { effectiveLimits } from "../../policy/overrides.ts";
import type { Commit } from "../host/commit.ts";
import { type Body, type Job, type NotModified, putOffReason, type Step, unreadable } from "../host/job.ts";
import type { WorkerServices } from "../services.ts";
import { followMove } from "./moved-url.ts";
import { type ArticlePlan, planArticles } from "./plan-articles.ts";
import { recordPoll, recordThrottledPoll } from "./record-poll.ts";
import { storeArticles } from "./store-articles.ts";

/** A body that was new, with what it means for the stored articles. */
interface Content {
  reading: Extract<Reading, { kind: "items" }>;
  plan: ArticlePlan;
  hash: string;
}

/** A poll of a source, whatever asked for it. */
export function pollJob(services: WorkerServices, work: Work, now: Date): Job {
  const source = work.source as Source;
  const fail = (failure: Failure): Step => ({
    kind: "finish",
    store: async (commit) => storeFailure(services, commit, failure),
  });
  const succeed = (fetched: Body | NotModified, content: Content | null): Step => ({
    kind: "finish",
    store: (commit) => storeSuccess(services, commit, fetched, content),
  });

  async function read(fetched: Body | NotModified): Promise<Step> {
    if (fetched.kind === "not-modified") return succeed(fetched, null);
    const { bytes, contentType, url } = fetched;
    const hash = createHash("sha256").update(bytes).digest("base64url");
    if (hash === source.bodyHash) return succeed(fetched, null);
    if (fetched.cutOff && source.type === "website") {
      return fail(unreadable(fetched, "the connection closed before the end of the page"));
    }

    const input = { bytes, contentType, url, type: source.type, selectors: selectorsOf(source) };
    const allAreWanted = source.lastFetchedAt === null && source.podcastId === null;
    const reading = await services.reader.run(allAreWanted ? "readAndClean" : "readDocument", input);
    if (reading.kind === "failed") return fail(unreadable(fetched, reading.reason));
    if (reading.kind === "items") {
      return succeed(fetched, {
        reading,
        hash,
        plan: await planArticles(services, source, work.podcast, reading, now),
      });
    }
    const [feed] = reading.feeds;
    if (feed !== undefined && source.discoverable && !work.errand?.journey?.discovered) {
      return { kind: "continue", journey: { url: feed.url, trail: null, discovered: true } };
    }
    return fail(unreadable(fetched, notAFeed(feed !== undefined)));
  }

  return {
    type: source.type,
    validators: source.validators,
    read,
    fail,
    putOff: (answer) => ({
      kind: "put-off",
      answer,
      note: (commit) => recordThrottledPoll(services, commit, answer.status, putOffReason(answer)),
    }),
  };
}

export function notAFeed(linksToOne: boolean): string {
  return linksToOne
    ? "the URL gives a web page, not a feed; a preview of it lists the feeds that the page links to"
    : 'the URL gives a web page, not a feed, and the page links to none; use type "website" to follow the page itself';
}

function storeFailure(services: WorkerServices, commit: Commit, failure: Failure): void {
  const source = commit.source as Source;
  const health = afterFailure(source, failure, effectiveLimits(source, services.settings.source).maxFailures);
  recordPoll(services, commit, health, {
    outcome: "failed",
    httpStatus: failure.status,
    error: failure.reason,
  });
}

async function storeSuccess(
  services: WorkerServices,
  commit: Commit,
  fetched: Body | NotModified,
  content: Content | null,
): Promise<void> {
  const source = commit.source as Source;
  const cutOff = content !== null && (content.reading.cutOff || (fetched.kind === "body" && fetched.cutOff));
  const counts =
    content === null
      ? { newArticles: 0, updatedArticles: 0 }
      : await storeArticles(services, commit, content.plan);
  const move = await followMove(commit, fetched, cutOff, services.settings.source);
  const { ttlSeconds = null, skipHours = [], skipDays = [] } = content?.reading.hints ?? source.hints ?? {};

  const changes: Partial<Source> = {
    ...afterSuccess(source),
    ...move.changes,
    ...(content && {
      info: content.reading.info,
      bodyHash: cutOff ? null : content.hash,
      revision: source.revision + 1,
    }),
    lastFetchedAt: commit.now,
    // With validators for half a body, a 304 would hide the other half for good.
    validators: cutOff ? null : { ...fetched.validators, url: fetched.url },
    hints: { ttlSeconds, skipHours, skipDays, freshForSeconds: fetched.freshForSeconds },
    unchangedPolls: counts.newArticles + counts.updatedArticles > 0 ? 0 : source.unchangedPolls + 1,
  };
  const warnings = [
    content?.reading.warning ?? (cutOff && "The connection closed before the end of the body."),
    move.warning,
  ];
  recordPoll(services, commit, changes, {
    outcome: fetched.kind === "body" ? "ok" : "not-modified",
    httpStatus: fetched.status,
    warning: warnings.filter(Boolean).join(" ") || null,
    ...counts,
  });
}
