import { recordEvents, type WebhookEvent } from "../../entities/delivery.ts";
import { deleteErrand, keepInLine, nextUrl, repeatErrand } from "../../entities/errand.ts";
import { updateHost } from "../../entities/host.ts";
import { type Lease, type Locked, lockUnderLease } from "../../entities/host-lease.ts";
import { findHostView } from "../../entities/host-view.ts";
import { saveRobotsFile } from "../../entities/robots-file.ts";
import { type Db, prepared, query, type Sql, together } from "../../entities/sql.ts";
import { transaction } from "../../entities/transaction.ts";
import type { FetchResult } from "../../fetch/result.ts";
import { hostKey } from "../../policy/host-key.ts";
import { RANK } from "../../policy/line.ts";
import type { Lane } from "../../workflows/protocol.ts";
import type { WorkerServices } from "../services.ts";
import { nudgeHosts, nudgeWebhooks } from "../wake.ts";
import { hostAfterTurn, putBackInLine, retryRefusedRequests } from "./host-answer.ts";
import type { Step } from "./job.ts";
import type { TurnPlan } from "./turn.ts";

export interface TakenTurn extends TurnPlan {
  lease: Lease;
  /** Null if nothing was sent. */
  fetched: FetchResult | null;
}

/** The one transaction of a turn, and what its parts have left to do. */
export interface Commit extends Locked {
  tx: Db;
  turn: TakenTurn;
  /** Statements that go with the host's own, in one round trip. No two may touch one row. */
  writes: Sql[];
  events: WebhookEvent[];
  /** Hosts that the turn gave work to. */
  wakes: Map<string, Lane>;
  /** What must not happen unless the transaction commits. */
  afterwards: (() => void)[];
}

/** Stores all that a turn brought and gives the lease back, at once or not at all. */
export async function commitTurn(services: WorkerServices, turn: TakenTurn, step: Step): Promise<void> {
  const { lease, work } = turn;
  const committed = await transaction(services.db, async (tx) => {
    const locked = await lockUnderLease(tx, lease, work);
    if (locked === null) return null;

    const commit: Commit = { ...locked, tx, turn, writes: [], events: [], wakes: new Map(), afterwards: [] };
    const host = hostAfterTurn(commit, services.settings.source);
    if (isStillWanted(commit)) await applyStep(services, commit, step);
    await query(tx, prepared(together([...commit.writes, updateHost(lease.host, host)])));
    await retryRefusedRequests(commit, host, services.settings.source);

    if (host.pausedUntil !== undefined && host.pausedUntil !== locked.host.pausedUntil) {
      await announcePause(services, commit);
    }
    return {
      commit,
      webhookIds: commit.hasWebhooks ? await recordEvents(tx, commit.events, commit.now) : [],
    };
  });
  if (committed === null) {
    services.log.warn(
      { host: lease.host, source: work.source?.id },
      "the lease was lost, so the result is dropped",
    );
    return;
  }

  const { commit, webhookIds } = committed;
  for (const action of commit.afterwards) action();
  const others = [...commit.wakes]
    .filter(([host]) => host !== lease.host)
    .map(([host, lane]) => ({ host, lane }));
  await Promise.all([
    nudgeHosts(services, others, work.errand?.trigger ?? "schedule"),
    nudgeWebhooks(services, webhookIds),
  ]);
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

function finishErrand({ turn, source, asked, writes, wakes }: Commit): void {
  const { errand } = turn.work;
  if (errand === null || asked === null) return;
  if (asked === errand.asked) {
    writes.push(deleteErrand(errand));
    return;
  }
  const home = source?.host ?? turn.lease.host;
  writes.push(repeatErrand(errand, home));
  wakes.set(home, "requested");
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
