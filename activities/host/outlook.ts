import { type Line, promiseReturn } from "../../entities/host-line.ts";
import { nextAllowedAt } from "../../policy/delay.ts";
import type { SourceSettings } from "../../policy/source-settings.ts";
import { addMs, DAY_MS, MINUTE_MS } from "../../policy/time.ts";
import type { Lane } from "../../workflows/protocol.ts";
import type { Services } from "../services.ts";

/** The timer ends this much early, which the next activity waits out, so that its overhead adds nothing. */
export const TIMER_LEAD_MS = 500;
/** The holder of a lease may give it back long before it ends. */
const LEASE_RECHECK_MS = 2000;

export interface Wait {
  ms: number;
  /** Shown in the Web UI, so it holds no URL and no publisher's text. */
  reason: string;
}

/** What a host's actor does next, and what it shows meanwhile. */
export interface Outlook {
  lane: Lane;
  sleepMs: number;
  reason: string;
  /** The length of the host's line. */
  waiting: number;
  pausedUntil: string | null;
  learnedDelaySeconds: number | null;
}

export function laneOf(line: Line): Lane {
  return line.request === null ? "scheduled" : "requested";
}

export function waitBefore({ host, now }: Line, crawlDelaySeconds: number, settings: SourceSettings): Wait {
  const until = (time: Date | null): number => Math.max(0, (time ?? now).getTime() - now.getTime());
  if (until(host.leasedUntil) > 0) {
    return {
      ms: Math.min(until(host.leasedUntil), LEASE_RECHECK_MS),
      reason: "waiting for another worker's lease",
    };
  }
  const allowedAt = nextAllowedAt(host, settings, crawlDelaySeconds);
  const ms = until(allowedAt);
  if (ms === 0) return { ms, reason: "between two runs of polls" };
  if (ms === until(host.pausedUntil)) {
    return { ms, reason: `paused until ${allowedAt?.toISOString()}: ${host.pauseReason}` };
  }
  const seconds = rounded((ms + now.getTime() - (host.restingSince ?? now).getTime()) / 1000);
  const sourceId = host.lastVisit?.sourceId;
  return { ms, reason: `resting ${seconds} s after ${sourceId ? `source ${sourceId}` : "a preview"}` };
}

export async function outlookOf({ db }: Services, line: Line, wait: Wait): Promise<Outlook> {
  const { host, now } = line;
  const sleepMs = Math.min(Math.max(0, wait.ms - TIMER_LEAD_MS), DAY_MS);
  return {
    lane: laneOf(line),
    sleepMs,
    reason: wait.reason,
    waiting: await promiseReturn(db, host.host, addMs(now, sleepMs + MINUTE_MS)),
    pausedUntil: host.pausedUntil !== null && host.pausedUntil > now ? host.pausedUntil.toISOString() : null,
    learnedDelaySeconds: host.learnedDelaySeconds && rounded(host.learnedDelaySeconds),
  };
}

function rounded(seconds: number): number {
  return Math.round(seconds * 100) / 100;
}
