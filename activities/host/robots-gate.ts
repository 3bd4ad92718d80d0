import type { Journey } from "../../entities/errand.ts";
import type { Db } from "../../entities/query.ts";
import { freshRobotsFiles } from "../../entities/robots-file.ts";
import type { FetchResult } from "../../fetch/result.ts";
import { readRobots } from "../../fetch/robots.ts";
import type { Failure } from "../../policy/failures.ts";
import type { Job, Step } from "./job.ts";

const MAX_ROBOTS_BYTES = 600 * 1024;

export const DISALLOWED: Failure = {
  status: null,
  permanent: true,
  reason:
    "the site's robots.txt does not allow Pollite to fetch this page (set ignoreRobots if you have permission)",
};

/** What the stored robots.txt files of one host name say. */
export interface RobotsGate {
  /** Null while the URL's origin has no fresh file. */
  allows(url: URL): boolean | null;
  crawlDelaySeconds: number;
}

export async function loadRobotsGate(db: Db, page: URL): Promise<RobotsGate> {
  const files = await freshRobotsFiles(db, page.hostname);
  const own = readRobots(files.get(page.origin) ?? "", page.href);
  return {
    allows: (url) => {
      const file = files.get(url.origin);
      if (file === undefined) return null;
      return url.href === page.href ? own.allowed : readRobots(file, url.href).allowed;
    },
    crawlDelaySeconds: own.crawlDelaySeconds ?? 0,
  };
}

/** As RFC 9309 has it: a file that is not there allows everything, and one out of reach allows nothing. */
export function stepAfterRobots(fetched: FetchResult, journey: Journey, job: Job): Step {
  switch (fetched.kind) {
    case "body": {
      const text = new TextDecoder().decode(fetched.bytes.subarray(0, MAX_ROBOTS_BYTES));
      return { kind: "save-robots", body: text.replaceAll("\0", "") };
    }
    case "elsewhere":
      return {
        kind: "continue",
        journey: { ...journey, robots: { url: fetched.url, trail: fetched.trail } },
      };
    case "throttled":
    case "deferred":
      return job.putOff(fetched);
    case "failed":
      if (fetched.status !== null && fetched.status < 500 && !fetched.unanswered)
        return { kind: "save-robots", body: "" };
      return job.fail({ ...fetched, reason: `robots.txt could not be fetched: ${fetched.reason}` });
    case "not-modified":
    case "withheld":
      return { kind: "repeat" };
  }
}
