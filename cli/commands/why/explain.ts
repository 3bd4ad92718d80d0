import type { Host, Poll, Source, Status } from "../../../client/index.ts";
import { type SchedulerFault, schedulerFault } from "../scheduler-fault.ts";
import { number } from "../terminal/text.ts";
import { isAfter, moment, relative, span } from "../terminal/time.ts";
import { ownTurn, type Turn } from "./own-turn.ts";

export interface Situation {
  source: Source;
  /** The host in whose line the source stands, which after a redirect is not its own. */
  host: Host | null;
  lastPoll: Poll | null;
  status: Status;
  now: Date;
}

interface Cause {
  state: Turn["state"] | SchedulerFault["state"] | "host-paused" | "host-resting" | "due";
  reason: string;
  advice: string | null;
}

export interface Explanation extends Cause {
  /** What else bears on the next poll. */
  also: string[];
  /** The earliest that it can be. Null for never, or if nobody can tell. */
  nextPollAt: string | null;
}

/** The cause that holds the source longest comes first. */
export function explain({ source, host, lastPoll, status, now }: Situation): Explanation {
  const { at, ...turn } = ownTurn(source, lastPoll, now);
  if (at === null && !source.enabled) return { ...turn, also: [], nextPollAt: null };

  const fault = faultFor(source, status, now);
  const isWaiting = isAfter(at, now);
  const readyAt = isWaiting ? new Date(at) : now;
  const hold = host && hostHold(host, readyAt, now);
  const causes: Cause[] = [turn];
  if (at !== null && !isWaiting && source.queued === null) causes.unshift(due(at, host, now));
  if (hold) causes.unshift(hold);
  if (fault) causes.splice(isWaiting ? causes.length : 0, 0, fault);

  const [first, ...others] = causes as [Cause, ...Cause[]];
  const earliest = hold ? hold.until : at && readyAt.toISOString();
  return {
    state: first.state,
    reason: first.reason,
    also: others.map(({ reason }) => reason),
    advice: (fault ?? first).advice,
    nextPollAt: first === fault ? null : earliest,
  };
}

/** A request reaches its host's actor by signal, and so needs a worker but no scheduler. */
function faultFor({ queued }: Source, status: Status, now: Date): SchedulerFault | null {
  const fault = schedulerFault(status, now);
  const isRequested = queued !== null && queued.trigger !== "schedule";
  return isRequested && fault?.state === "scheduler-paused" ? null : fault;
}

function hostHold(host: Host, readyAt: Date, now: Date): (Cause & { until: string }) | null {
  const { pausedUntil, nextAllowedAt: until, learnedDelaySeconds, minDelaySeconds } = host;
  if (!isAfter(until, readyAt)) return null;
  if (isAfter(pausedUntil, readyAt)) {
    return {
      state: "host-paused",
      reason: `${host.host} is paused until ${moment(pausedUntil, now)}: ${host.pauseReason}.`,
      // A pause that the host itself brought on is best waited out.
      advice: host.pauseReason?.includes("operator")
        ? `To end it: pollite hosts '${host.host}' --resume`
        : null,
      until,
    };
  }
  const delays = [
    learnedDelaySeconds ? ` Its 429s have taught a delay of ${span(learnedDelaySeconds * 1000)}.` : "",
    minDelaySeconds ? ` An operator gave it a least delay of ${span(minDelaySeconds * 1000)}.` : "",
  ];
  const reason = `${host.host} is serving a request or resting after one, until ${moment(until, now)}.`;
  return { state: "host-resting", reason: reason + delays.join(""), advice: null, until };
}

function due(at: string, host: Host | null, now: Date): Cause {
  const line =
    host !== null && host.due + host.queued > 1
      ? ` Its host polls one source at a time, and has ${number(host.due)} due and ${number(host.queued)} queued.`
      : "";
  return {
    state: "due",
    reason: `It came due ${relative(at, now, 2)}, and waits for its turn.${line}`,
    advice: null,
  };
}
