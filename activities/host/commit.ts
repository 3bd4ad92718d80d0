import { recordEvents } from "../../entities/delivery.ts";
import { keepInLine, nextUrl } from "../../entities/errand.ts";
import type { Host } from "../../entities/host.ts";
import { lockUnderLease, release, stillAsRead } from "../../entities/host-lease.ts";
import { findHostView } from "../../entities/host-view.ts";
import { type Db, queryOne } from "../../entities/query.ts";
import { saveRobotsFile } from "../../entities/robots-file.ts";
import { prepared, type Sql, together } from "../../entities/sql.ts";
import { transaction } from "../../entities/transaction.ts";
import { hostKey } from "../../policy/host-key.ts";
import { isBlocking } from "../../policy/host-manners.ts";
import { RANK } from "../../policy/line.ts";
import { addMs } from "../../policy/time.ts";
import type { WorkerServices } from "../services.ts";
import { nudgeHosts, nudgeWebhooks } from "../wake.ts";
import { type Commit, type Ending, emptyEnding, finishErrand, type TakenTurn } from "./ending.ts";
import { hostAfterTurn, putBackInLine, retryRefusedRequests } from "./host-answer.ts";
import type { Step } from "./job.ts";

interface Stored {
  ending: Ending;
  webhookIds: string[];
}

/** Stores all that a turn brought and gives the lease back, at once or not at all. */
export async function commitTurn(services: WorkerServices, turn: TakenTurn, step: Step): Promise<void> {
  const { lease, work } = turn;
  const stored = (await storeAsRead(services, turn, step)) ?? (await storeUnderLock(services, turn, step));
  if (stored === null) {
    services.log.warn(
      { host: lease.host, source: work.source?.id },
      "the lease was lost, so the result is dropped",
    );
    return;
  }
  const { ending, webhookIds } = stored;
  for (const action of ending.afterwards) action();
  const others = [...ending.wakes]
    .filter(([host]) => host !== lease.host)
    .map(([host, lane]) => ({ host, lane }));
  await Promise.all([
    nudgeHosts(services, others, work.errand?.trigger ?? "schedule"),
    nudgeWebhooks(services, webhookIds),
  ]);
}

/**
 * Most polls bring nothing new, and nothing changes their rows meanwhile. Those take one statement, where a
 * transaction takes four. Null, with nothing written, for any other turn.
 */
async function storeAsRead(
  { db, settings }: WorkerServices,
  turn: TakenTurn,
  step: Step,
): Promise<Stored | null> {
  const { lease, line, work } = turn;
  if (step.kind !== "record" || isBlocking(line.host)) return null;
  const ending = emptyEnding(turn, {
    now: addMs(lease.takenAt, Math.floor(performance.now() - turn.leasedAt)),
    host: line.host,
    source: work.source,
    asked: work.errand?.asked ?? null,
  });
  const host = hostAfterTurn(ending, settings.source);
  step.record(ending);
  finishErrand(ending);
  if (ending.events.length > 0 || pauses(ending, host)) return null;
  return (await write(db, ending, host, stillAsRead(lease, work))) ? { ending, webhookIds: [] } : null;
}

/** Null if the lease was lost. */
function storeUnderLock(services: WorkerServices, turn: TakenTurn, step: Step): Promise<Stored | null> {
  const { db, settings } = services;
  return transaction(db, async (tx) => {
    const rows = await lockUnderLease(tx, turn.lease, turn.work);
    if (rows === null) return null;
    const commit: Commit = { ...emptyEnding(turn, rows), hasWebhooks: rows.hasWebhooks, tx };
    const host = hostAfterTurn(commit, settings.source);
    if (isStillWanted(commit)) await applyStep(services, commit, step);
    await write(tx, commit, host);
    await retryRefusedRequests(commit, host, settings.source);
    if (pauses(commit, host)) await announcePause(services, commit);
    const webhookIds = commit.hasWebhooks ? await recordEvents(tx, commit.events, commit.now) : [];
    return { ending: commit, webhookIds };
  });
}

async function write(db: Db, ending: Ending, host: Partial<Host>, condition?: Sql): Promise<boolean> {
  const statement = together([...ending.writes, release(ending.turn.lease, host)], condition);
  return (await queryOne<{ written: boolean }>(db, prepared(statement))).written;
}

function pauses(ending: Ending, { pausedUntil }: Partial<Host>): boolean {
  return pausedUntil !== undefined && pausedUntil !== ending.host.pausedUntil;
}

/** A poll that was overtaken by an edit leaves no trace. Its source is still due, or its errand still there. */
function isStillWanted({ source, turn: { work } }: Commit): boolean {
  if (work.source === null) return true;
  return source !== null && (work.errand?.kind === "full-text" || source.revision === work.source.revision);
}

async function applyStep({ settings }: WorkerServices, commit: Commit, step: Step): Promise<void> {
  const { tx, turn } = commit;
  const { errand } = turn.work;
  const goOnWith = async (journey: TakenTurn["journey"]): Promise<void> => {
    const host = hostKey(nextUrl(journey), settings.source.hostOverrides);
    await keepInLine(tx, errand, commit.source, { host, journey });
    commit.wakes.set(host, errand !== null && errand.rank < RANK.background ? "requested" : "scheduled");
  };

  switch (step.kind) {
    case "record":
      step.record(commit);
      return finishErrand(commit);
    case "finish":
      await step.store(commit);
      return finishErrand(commit);
    case "continue":
      return goOnWith(step.journey);
    case "put-off":
      step.note?.(commit);
      return putBackInLine(commit, step.answer);
    case "save-robots":
      await saveRobotsFile(tx, new URL(turn.journey.url), step.body);
      if (turn.journey.robots !== undefined) await goOnWith({ ...turn.journey, robots: undefined });
      return;
    case "repeat":
      return;
  }
}

async function announcePause({ settings, log }: WorkerServices, commit: Commit): Promise<void> {
  const { host } = commit.host;
  const data = await findHostView(commit.tx, host, settings);
  if (data === null || data.pausedUntil === null) return;
  commit.events.push({ type: "host.paused", data, about: { host } });
  commit.afterwards.push(() =>
    log.warn({ host, until: data.pausedUntil, reason: data.pauseReason }, "host paused"),
  );
}
