import { createHash } from "node:crypto";
import type { Work } from "../../entities/host-line.ts";
import { type Source, selectorsOf } from "../../entities/source.ts";
import type { Failure } from "../../policy/failures.ts";
import { type Body, type Job, type NotModified, putOffReason, type Step, unreadable } from "../host/job.ts";
import type { WorkerServices } from "../services.ts";
import { mayHaveMoved } from "./moved-url.ts";
import { planArticles } from "./plan-articles.ts";
import { type Content, recordFailure, recordUnchanged, storeSuccess } from "./poll-outcome.ts";
import { recordThrottledPoll } from "./record-poll.ts";

/** A poll of a source, whatever asked for it. */
export function pollJob(services: WorkerServices, work: Work, now: Date): Job {
  const source = work.source as Source;
  const fail = (failure: Failure): Step => ({
    kind: "record",
    record: (ending) => recordFailure(services, ending, failure),
  });
  const succeed = (fetched: Body | NotModified, content: Content | null): Step =>
    content === null && !mayHaveMoved(fetched, work.errand?.journey)
      ? { kind: "record", record: (ending) => recordUnchanged(services, ending, fetched) }
      : { kind: "finish", store: (commit) => storeSuccess(services, commit, fetched, content) };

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
      note: (ending) => recordThrottledPoll(services, ending, answer.status, putOffReason(answer)),
    }),
  };
}

export function notAFeed(linksToOne: boolean): string {
  return linksToOne
    ? "the URL gives a web page, not a feed; a preview of it lists the feeds that the page links to"
    : 'the URL gives a web page, not a feed, and the page links to none; use type "website" to follow the page itself';
}
