import { defineEntity, type InferEntity, p } from "@mikro-orm/core";
import type { Trail } from "../fetch/result.ts";
import { RANK } from "../policy/line.ts";
import type { Trigger } from "./poll.ts";
import { type Db, type Fields, query } from "./query.ts";
import { assignments, insertRows } from "./rows.ts";
import type { Source } from "./source.ts";
import { sql, type Write } from "./sql.ts";

/** The next request of a piece of work that takes more than one turn. */
export interface Journey {
  url: string;
  trail: Trail | null;
  /** The URL is the feed link of the source's page. */
  discovered?: boolean;
  /** The page's robots.txt comes first, and has redirected to this. */
  robots?: { url: string; trail: Trail };
  /** A kept-alive connection has already closed under this request once. */
  resent?: boolean;
}

/**
 * Accepted work that waits in a host's line: a requested poll, a poll that was throttled or that goes
 * on at another host, an article's full text, or a preview. A source that is merely due needs none.
 */
export const ErrandEntity = defineEntity({
  name: "Errand",
  tableName: "errands",
  properties: {
    id: p.uuid().primary(),
    kind: p.text().$type<"poll" | "full-text" | "preview">(),
    host: p.text(),
    sourceId: p.uuid().nullable(),
    articleId: p.uuid().nullable(),
    previewId: p.uuid().nullable(),
    requestId: p.uuid().nullable(),
    trigger: p.text().$type<Trigger>(),
    /** Counts requests, so that a commit can tell that one arrived in mid-fetch. */
    asked: p.integer(),
    rank: p.integer(),
    queuedAt: p.datetime(),
    notBefore: p.datetime().nullable(),
    /** The part of `notBefore` that the publisher asked for, which a refresh does not skip. */
    retryAfter: p.datetime().nullable(),
    throttles: p.integer(),
    throttledSince: p.datetime().nullable(),
    journey: p.json<Journey>().nullable(),
  },
});

export type Errand = Fields<InferEntity<typeof ErrandEntity>>;
export type NewErrand = Pick<Errand, "kind" | "host" | "rank"> & Partial<Errand>;

export const IS_READY = sql`(not_before is null or not_before <= now())`;
export const HAS_NO_POLL_ERRAND = sql`not exists (select from errands where kind = 'poll' and source_id = sources.id)`;

export const IS_DUE = sql`next_poll_at <= now() and ${HAS_NO_POLL_ERRAND}`;

const AFRESH = { notBefore: null, retryAfter: null, throttles: 0, throttledSince: null, journey: null };

export function nextUrl(journey: Journey): string {
  return journey.robots?.url ?? journey.url;
}

export async function addErrands(db: Db, errands: NewErrand[]): Promise<void> {
  if (errands.length > 0) await query(db, sql`${insertRows("errands", errands)} on conflict do nothing`);
}

/** Keeps unfinished work in line. A due source gets its errand here, unless a refresh gave it one. */
export async function keepInLine(
  tx: Db,
  errand: Errand | null,
  source: Source | null,
  changes: Pick<Errand, "host"> & Partial<Errand>,
): Promise<void> {
  if (errand !== null) {
    await query(tx, sql`update errands set ${assignments(changes)} where id = ${errand.id}`);
  } else if (source !== null && source.nextPollAt !== null) {
    const added: NewErrand = { kind: "poll", sourceId: source.id, rank: RANK.background, ...changes };
    await query(
      tx,
      sql`${insertRows("errands", [added])}
          on conflict (source_id) where kind = 'poll' do update set ${assignments(changes)}`,
    );
  }
}

export function deleteErrand({ id }: Errand): Write {
  return (condition) => sql`delete from errands where id = ${id} and ${condition}`;
}

/** For a request that arrived in mid-fetch: another poll, from the start, at the source's own host. */
export function repeatErrand({ id }: Errand, host: string): Write {
  const again = { ...AFRESH, host, trigger: "refresh", rank: RANK.refresh };
  return (condition) =>
    sql`update errands set ${assignments(again)}, queued_at = now() where id = ${id} and ${condition}`;
}

/** Starts the waiting polls of these sources over at their own hosts, and gives those hosts. */
export async function restartErrands(tx: Db, sources: Source[]): Promise<string[]> {
  if (sources.length === 0) return [];
  const rows = await query<{ host: string }>(
    tx,
    sql`update errands set ${assignments(AFRESH)}, host = coalesce(sources.host, errands.host) from sources
        where kind = 'poll' and source_id = sources.id and sources.id = any(${sources.map(({ id }) => id)})
        returning errands.host`,
  );
  return rows.map(({ host }) => host);
}

export async function dropScheduledErrands(tx: Db, sources: Source[]): Promise<void> {
  if (sources.length === 0) return;
  await query(
    tx,
    sql`delete from errands
        where kind = 'poll' and trigger = 'schedule' and source_id = any(${sources.map(({ id }) => id)})`,
  );
}
