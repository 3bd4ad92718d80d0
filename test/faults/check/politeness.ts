import type { Findings } from "./findings.ts";
import type { Span } from "./rules.ts";
import { restsMs } from "./rules.ts";

export const NO_OVERLAP = "no two requests overlap at a host";
export const FULL_DELAY = "a host gets its full delay";

interface WatchedHost {
  delaySeconds: number;
  publisher: { address: string; requests: Span[] };
}

/** By the publishers' own clock and record, with no tolerance. */
export function checkPoliteness(findings: Findings, hosts: WatchedHost[]) {
  for (const { publisher, delaySeconds } of hosts) {
    const rests = restsMs(publisher.requests);
    const below = (ms: number) =>
      rests
        .filter((rest) => rest < ms)
        .map((rest) => `${publisher.address} rested ${Math.round(rest)} ms and is owed ${delaySeconds} s`);
    findings.add(NO_OVERLAP, rests.length, below(0));
    if (delaySeconds > 0) findings.add(FULL_DELAY, rests.length, below(delaySeconds * 1000));
  }
}
