import { defineEntity, type InferEntity, p } from "@mikro-orm/core";
import { type Originals, revealed } from "../../domain/secrets/originals.ts";
import { references, timestamp } from "../../platform/db/columns.ts";
import { type Db, type Fields, query } from "../../platform/db/query.ts";
import { insertRows } from "../../platform/db/rows.ts";
import { anyOf, prepared, sql, type Write } from "../../platform/db/sql.ts";
import { SourceEntity } from "../source/entity.ts";

export const TRIGGERS = ["schedule", "refresh", "create", "push"] as const;
export const OUTCOMES = ["ok", "not-modified", "throttled", "failed"] as const;
export type Trigger = (typeof TRIGGERS)[number];

export const POLLS_KEPT = 50;

export const PollEntity = defineEntity({
  name: "Poll",
  tableName: "polls",
  properties: {
    sourceId: references(SourceEntity, "cascade").primary(),
    /** A source's polls form a ring buffer: each overwrites the oldest, so they need no clean-up. */
    slot: p.integer().primary(),
    number: p.integer(),
    trigger: p.text().$type<Trigger>(),
    outcome: p.text().$type<(typeof OUTCOMES)[number]>(),
    httpStatus: p.integer().nullable(),
    newArticles: p.integer(),
    updatedArticles: p.integer(),
    /** The items that the feed listed, and that a filter kept out. */
    filteredArticles: p.integer().default(0),
    error: p.text().nullable(),
    warning: p.text().nullable(),
    originals: p.json<Originals>().nullable(),
    startedAt: timestamp(),
    durationMs: p.integer(),
  },
});

export type PollRow = Fields<InferEntity<typeof PollEntity>>;
export type Poll = Omit<PollRow, "slot" | "number" | "originals">;

const FIELDS = sql`trigger, outcome, http_status, new_articles, updated_articles, filtered_articles,
  error, warning, started_at, duration_ms`;

/** `number` counts the source's polls from 1. */
export function insertPolls(polls: Omit<PollRow, "slot">[]): Write {
  const rows = polls.map((poll) => ({ ...poll, slot: poll.number % POLLS_KEPT }));
  return prepared(sql`${insertRows("polls", rows)} on conflict (source_id, slot) do update
    set (number, originals, ${FIELDS}) = (select number, originals, ${FIELDS} from (select excluded.*) as given)`);
}

/** Newest first. */
export async function listPolls(
  db: Db,
  sourceId: string,
  before: number | null,
  limit: number,
  isForOwner = false,
): Promise<(Poll & { number: number })[]> {
  const rows = await query<PollRow>(
    db,
    sql`select number, source_id, ${FIELDS}, case when ${isForOwner} then originals end as originals from polls
        where source_id = ${sourceId} and coalesce(number < ${before}, true) order by number desc limit ${limit}`,
  );
  return rows.map(revealed);
}

/** For the owner: each source's poll that served a request made at `since`, or its last throttled try if none has yet. */
export async function pollsServing(db: Db, sourceIds: string[], since: Date): Promise<Poll[]> {
  const rows = await query<PollRow>(
    db,
    prepared(sql`select distinct on (source_id) source_id, ${FIELDS}, originals from polls
        where source_id = ${anyOf(sourceIds)} and started_at >= ${since} and trigger <> 'schedule'
        order by source_id, case outcome when 'throttled' then null else number end, number desc`),
  );
  return rows.map(revealed);
}

/** The sources, among these, that have a queued poll, and how long a pause or deferral still holds that poll. */
export function waitingPolls(
  db: Db,
  sourceIds: string[],
): Promise<{ sourceId: string; heldForMs: number }[]> {
  return query(
    db,
    prepared(sql`select source_id,
          1000 * date_part('epoch', greatest(now(), not_before, paused_until) - now()) as held_for_ms
        from jobs left join hosts using (host) where kind = 'poll' and source_id = ${anyOf(sourceIds)}`),
  );
}

/** The sources, among these, whose last poll was requested and is their only failure. */
export async function failedOnceOnRequest(db: Db, sourceIds: string[]): Promise<string[]> {
  const rows = await query<{ id: string }>(
    db,
    sql`select id from sources join polls on source_id = id and number = poll_count
        where id = any(${sourceIds}) and consecutive_failures = 1 and trigger <> 'schedule'`,
  );
  return rows.map(({ id }) => id);
}
