import type { Findings } from "./findings.ts";
import type { Span } from "./rules.ts";
import { gapsMs } from "./rules.ts";

export const NO_OVERLAP = "no two requests overlap at a host";
export const FULL_DELAY = "a host gets its full delay";

interface WatchedHost {
  delaySeconds: number;
  publisher: { address: string; requests: Span[] };
}

/** By the publishers' own clock and record, with no tolerance. */
export function checkPoliteness(findings: Findings, hosts: WatchedHost[]) {
  for (const { publisher, delaySeconds } of hosts) {
    const gaps = gapsMs(publisher.requests);
    const below = (ms: number) =>
      gaps
        .filter((gap) => gap < ms)
        .map(
          (gap) =>
            `${publisher.address} was left alone for ${Math.round(gap)} ms and is owed ${delaySeconds} s`,
        );
    findings.add(NO_OVERLAP, gaps.length, below(0));
    if (delaySeconds > 0) findings.add(FULL_DELAY, gaps.length, below(delaySeconds * 1000));
  }
}
