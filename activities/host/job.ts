import type { Journey } from "../../entities/errand.ts";
import type { SavedValidators } from "../../entities/source.ts";
import type { FetchResult } from "../../fetch/result.ts";
import type { Failure } from "../../policy/failures.ts";
import type { SourceType } from "../../policy/source-settings.ts";
import type { Commit, Ending } from "./ending.ts";

export type Body = Extract<FetchResult, { kind: "body" }>;
export type NotModified = Extract<FetchResult, { kind: "not-modified" }>;
export type PutOff = Extract<FetchResult, { kind: "throttled" | "deferred" }>;

/** What a turn's commit does with its work. */
export type Step =
  /** A poll ends with nothing to store but its own record. */
  | { kind: "record"; record: (ending: Ending) => void }
  | { kind: "finish"; store: (commit: Commit) => Promise<void> }
  /** The work takes another turn, at this host or another. */
  | { kind: "continue"; journey: Journey }
  /** The work waits, as the host asked. `note` records the try. */
  | { kind: "put-off"; answer: PutOff; note?: (ending: Ending) => void }
  | { kind: "save-robots"; body: string }
  | { kind: "repeat" };

/** What differs between the kinds of work in a host's line: a poll, a full text and a preview. */
export interface Job {
  /** A `website` is asked for as a page, under robots.txt, and with that type's delay. */
  type: SourceType;
  validators: SavedValidators | null;
  /** Runs before the commit's transaction, so it may take its time. */
  read(fetched: Body | NotModified): Promise<Step>;
  putOff(answer: PutOff): Step;
  fail(failure: Failure): Step;
}

export function putOffReason(answer: PutOff): string {
  const said = answer.kind === "throttled" ? "429 (too many requests)" : "503 (unavailable)";
  const wait =
    answer.retryAfterSeconds === null
      ? ""
      : ` and asked for a wait of ${Math.ceil(answer.retryAfterSeconds)} s`;
  return `the host answered ${said}${wait}`;
}

export function unreadable(fetched: Body | NotModified, reason: string): Failure {
  return { status: fetched.status, permanent: false, reason };
}
