import { setTimeout as pause } from "node:timers/promises";
import { type Line, leaveHost, readLine, type Work } from "../../entities/host-line.ts";
import { nextInLine } from "../../policy/line.ts";
import type { Lane } from "../../workflows/protocol.ts";
import { boundedRun } from "../heartbeat.ts";
import type { WorkerServices } from "../services.ts";
import { laneOf, type Outlook, outlookOf, TIMER_LEAD_MS, type Wait, waitBefore } from "./outlook.ts";
import { planTurn, takeTurn } from "./turn.ts";

const MAX_TURNS = 20;
/** A wait this short is spent here: a durable timer and a new activity would cost more than it. */
const MAX_PAUSE_MS = TIMER_LEAD_MS + 100;
/** An actor stays for a deferred poll that is this near. A later one is left to the scheduler. */
const MAX_LINGER_MS = 15_000;

export interface Run {
  turns: number;
  /** Null when nothing is left. */
  outlook: Outlook | null;
}

type Attempt = { kind: "taken" } | { kind: "empty"; line: Line } | { kind: "held"; line: Line; wait: Wait };

/** Takes the host's turns for as long as no delay is owed, then says what its actor should do next. */
export function pollHost(services: WorkerServices, host: string, lane: Lane): Promise<Run> {
  return boundedRun(services, async (goOn) => {
    for (let turns = 0; ; ) {
      const mayGo = (line: Line): boolean =>
        turns === 0
          ? !services.stopping.aborted
          : turns < MAX_TURNS && goOn() && (lane === "scheduled" || laneOf(line) === "requested");

      const attempt = await services.fetchSlots(() => attemptTurn(services, host, mayGo));
      if (attempt.kind === "taken") turns += 1;
      else if (attempt.kind === "empty") return { turns, outlook: await leave(services, attempt.line) };
      else if (attempt.wait.ms <= MAX_PAUSE_MS && mayGo(attempt.line)) await pause(attempt.wait.ms);
      else return { turns, outlook: await outlookOf(services, attempt.line, attempt.wait) };
    }
  });
}

async function attemptTurn(
  services: WorkerServices,
  host: string,
  mayGo: (line: Line) => boolean,
): Promise<Attempt> {
  const line = await readLine(services.db, host);
  const work = nextWork(line);
  if (work === null) return { kind: "empty", line };

  const plan = await planTurn(services, line, work);
  const wait = waitBefore(line, plan.robots?.crawlDelaySeconds ?? 0, services.settings.source);
  if (wait.ms > 0 || !mayGo(line)) return { kind: "held", line, wait };
  const taken = await takeTurn(services, plan);
  return taken
    ? { kind: "taken" }
    : { kind: "held", line, wait: { ms: 10, reason: "the host's row changed" } };
}

function nextWork({ request, errand, due, host, now }: Line): Work | null {
  const background = [errand, due]
    .filter((work) => work !== null)
    .map((work) => ({ work, waitingSince: work.errand?.queuedAt ?? work.source?.nextPollAt ?? now }));
  return nextInLine({ request, background }, host.requestsInARow);
}

async function leave(services: WorkerServices, line: Line): Promise<Outlook | null> {
  const readyAt = await leaveHost(services.db, line.host.host);
  const ms = readyAt === null ? Number.POSITIVE_INFINITY : readyAt.getTime() - line.now.getTime();
  if (ms > MAX_LINGER_MS) return null;
  return outlookOf(services, line, { ms, reason: "waiting for a poll that the host put off" });
}
