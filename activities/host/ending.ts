import type { WebhookEvent } from "../../entities/delivery.ts";
import { deleteErrand, repeatErrand } from "../../entities/errand.ts";
import type { Lease, LockedRows, TurnRows } from "../../entities/host-lease.ts";
import type { Db } from "../../entities/query.ts";
import type { Write } from "../../entities/sql.ts";
import type { FetchResult } from "../../fetch/result.ts";
import type { Lane } from "../../workflows/protocol.ts";
import type { TurnPlan } from "./turn.ts";

export interface TakenTurn extends TurnPlan {
  lease: Lease;
  /** When the lease came, on the monotonic clock. */
  leasedAt: number;
  /** Null if nothing was sent. */
  fetched: FetchResult | null;
}

/** What a turn comes to. Working it out has no effect, so that it can be done again on newer rows. */
export interface Ending extends TurnRows {
  turn: TakenTurn;
  /** They go with the host's own, in one statement. No two may touch one row. */
  writes: Write[];
  events: WebhookEvent[];
  /** Hosts that the turn gave work to. */
  wakes: Map<string, Lane>;
  /** What must not happen unless the ending is stored. */
  afterwards: (() => void)[];
}

/** An ending inside its transaction, for the parts that need statements of their own. */
export interface Commit extends Ending, LockedRows {
  tx: Db;
}

export function emptyEnding(turn: TakenTurn, rows: TurnRows): Ending {
  return { ...rows, turn, writes: [], events: [], wakes: new Map(), afterwards: [] };
}

/** An errand that was asked for again in mid-fetch stays in line, for another poll. */
export function finishErrand({ turn, source, asked, writes, wakes }: Ending): void {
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
