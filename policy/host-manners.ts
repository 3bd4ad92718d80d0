import { addSeconds, latest } from "./time.ts";

/** What a host's answers have taught. */
export interface HostManners {
  pausedUntil: Date | null;
  pauseReason: string | null;
  learnedDelaySeconds: number | null;
  /** Pauses since the last success. */
  pauses: number;
  /** Successes since the last 429. */
  successes: number;
  lastSuccessAt: Date | null;
  /** The different sources that were refused in a row. */
  refusedSources: string[];
}

/** The run of 429s and 503s that one piece of work has drawn so far. */
export interface Throttling {
  throttles: number;
  throttledSince: Date | null;
}

export type Answer =
  | { kind: "success" }
  | { kind: "throttled"; retryAfterSeconds: number | null; history: Throttling; restedSeconds: number }
  /** 403, 5xx, or no answer at all. */
  | { kind: "refused"; sourceId: string }
  /** Any other answer: the host is up, whatever is wrong with the source. */
  | { kind: "answered" }
  | { kind: "not-asked" };

const FIRST_PAUSE_SECONDS = 60;
const MAX_PAUSE_SECONDS = 24 * 3600;
const MAX_BLOCKED_PAUSE_SECONDS = 3600;
const REFUSALS_OF_A_BLOCK = 10;
const MAX_REFUSED_SOURCES = 200;

/** A little over one request a second, the commonest limit, so that one 429 is usually enough. */
const FIRST_LEARNED_SECONDS = 1.25;
const MAX_LEARNED_SECONDS = 300;
const FORGOTTEN_BELOW_SECONDS = 0.1;
const SHRINK_PER_SUCCESS = 0.995;
const SUCCESSES_NEAR_THE_LIMIT = 10;

export function mannersAfter(host: HostManners, answer: Answer, now: Date): Partial<HostManners> {
  switch (answer.kind) {
    case "success":
      return {
        learnedDelaySeconds: shrunk(host.learnedDelaySeconds),
        pauses: 0,
        successes: Math.min(host.successes + 1, SUCCESSES_NEAR_THE_LIMIT),
        lastSuccessAt: now,
        refusedSources: [],
      };
    case "throttled": {
      if (backsOffAlone(host, answer.history)) return {};
      const seconds = Math.min(answer.retryAfterSeconds ?? doubled(host.pauses), MAX_PAUSE_SECONDS);
      return {
        ...paused(host, addSeconds(now, seconds), "the host answered 429 (too many requests)"),
        learnedDelaySeconds: grown(host, answer.history, answer.restedSeconds),
        successes: 0,
      };
    }
    case "refused": {
      const refusedSources = [...new Set([...host.refusedSources, answer.sourceId])].slice(
        -MAX_REFUSED_SOURCES,
      );
      if (!isBlocking({ refusedSources })) return { refusedSources };
      const until = addSeconds(now, Math.min(doubled(host.pauses), MAX_BLOCKED_PAUSE_SECONDS));
      const reason = `the host is blocking or down: ${refusedSources.length} sources in a row got 403, 5xx or no answer`;
      return { ...paused(host, until, reason), refusedSources };
    }
    case "answered":
      return isBlocking(host) ? {} : { refusedSources: [] };
    case "not-asked":
      return {};
  }
}

export function isBlocking(host: Pick<HostManners, "refusedSources">): boolean {
  return host.refusedSources.length >= REFUSALS_OF_A_BLOCK;
}

/** A URL that goes on drawing 429s while the host serves others is limited by itself. */
export function backsOffAlone(host: HostManners, { throttledSince }: Throttling): boolean {
  return (
    throttledSince !== null &&
    host.pauses === 0 &&
    host.lastSuccessAt !== null &&
    host.lastSuccessAt > throttledSince
  );
}

/** `asked` is the publisher's own wait, which holds for a refresh too. `backoff` is never earlier. */
export function deferral(
  retryAfterSeconds: number | null,
  { throttles }: Throttling,
  now: Date,
): { asked: Date; backoff: Date } {
  const asked = Math.min(retryAfterSeconds ?? FIRST_PAUSE_SECONDS, MAX_PAUSE_SECONDS);
  const backoff = Math.min(Math.max(asked, 1) * 2 ** throttles, MAX_PAUSE_SECONDS);
  return { asked: addSeconds(now, asked), backoff: addSeconds(now, backoff) };
}

function doubled(pauses: number): number {
  return FIRST_PAUSE_SECONDS * 2 ** pauses;
}

/** A longer pause that is already set, such as an operator's, stands. */
function paused(host: HostManners, until: Date, reason: string): Partial<HostManners> {
  const pausedUntil = latest(until, host.pausedUntil);
  return {
    pausedUntil,
    pauseReason: pausedUntil === until ? reason : host.pauseReason,
    pauses: host.pauses + 1,
  };
}

/**
 * Doubles while the limit is far off, and steps gently once the delay had been working. A repeat
 * from the same URL comes after a pause, and so says little about the delay.
 */
function grown(host: HostManners, history: Throttling, restedSeconds: number): number {
  const factor = history.throttles > 0 ? 1.1 : host.successes >= SUCCESSES_NEAR_THE_LIMIT ? 1.25 : 2;
  const tried = Math.max(restedSeconds, host.learnedDelaySeconds ?? 0);
  return Math.min(Math.max(tried * factor, FIRST_LEARNED_SECONDS), MAX_LEARNED_SECONDS);
}

function shrunk(seconds: number | null): number | null {
  return seconds === null || seconds < FORGOTTEN_BELOW_SECONDS ? null : seconds * SHRINK_PER_SUCCESS;
}
