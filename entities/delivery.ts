import { defineEntity, type InferEntity, p } from "@mikro-orm/core";
import { type Db, type Fields, query, queryOne } from "./query.ts";
import { json, sql } from "./sql.ts";
import type { EventType } from "./webhook.ts";

/** One event that one endpoint has yet to take. The row goes once it has. */
export const DeliveryEntity = defineEntity({
  name: "Delivery",
  tableName: "deliveries",
  properties: {
    number: p.bigint("number").primary(),
    /** The `webhook-id` of every attempt. */
    id: p.uuid(),
    webhookId: p.uuid(),
    body: p.text(),
    createdAt: p.datetime(),
  },
});

export type Delivery = Fields<InferEntity<typeof DeliveryEntity>>;

export interface WebhookEvent {
  type: EventType;
  data: object;
  /** An endpoint for one podcast gets the event if it is that podcast's, or about a host that it polls. */
  about: { podcastId: string | null; backfill?: boolean } | { host: string };
}

const EVENTS_PER_STATEMENT = 500;

/** Call it in the transaction that causes the events. Gives the endpoints to wake: not those backing off. */
export async function recordEvents(tx: Db, events: WebhookEvent[], timestamp: Date): Promise<string[]> {
  const webhookIds = new Set<string>();
  for (let start = 0; start < events.length; start += EVENTS_PER_STATEMENT) {
    const rows = events.slice(start, start + EVENTS_PER_STATEMENT).map(({ type, data, about }, place) => ({
      place,
      type,
      body: JSON.stringify({ type, timestamp, data }),
      ...about,
    }));
    // The lock skips an endpoint that is being deleted, where the foreign key would fail the whole poll.
    const recorded = await query<{ webhookId: string; healthy: boolean }>(
      tx,
      sql`insert into deliveries (webhook_id, body)
          select endpoint.id, body
          from jsonb_to_recordset(${json(rows)})
            as event(place int, type text, body text, "podcastId" uuid, backfill boolean, host text)
          join (select * from webhooks for key share) as endpoint on event.type = any(events)
          where (include_backfill or backfill is not true)
            and (podcast_id is null or podcast_id = "podcastId" or exists (
              select from sources where sources.podcast_id = endpoint.podcast_id and sources.host = event.host))
          order by place
          returning webhook_id, (select failures = 0 from webhooks where webhooks.id = webhook_id) as healthy`,
    );
    for (const { webhookId, healthy } of recorded) if (healthy) webhookIds.add(webhookId);
  }
  return [...webhookIds];
}

export async function firstDelivery(db: Db, webhookId: string): Promise<Delivery | null> {
  const [first] = await query<Delivery>(
    db,
    sql`select * from deliveries where webhook_id = ${webhookId} order by number limit 1`,
  );
  return first ?? null;
}

export async function markDelivered(db: Db, { number, webhookId }: Delivery): Promise<void> {
  await query(
    db,
    sql`with taken as (delete from deliveries where number = ${number})
        update webhooks set failures = 0, last_error = null, next_attempt_at = null, last_delivered_at = now()
        where id = ${webhookId}`,
  );
}

/** Counts a failed attempt, and gives up on the events recorded before `expired`. Says on how many. */
export async function markFailed(
  db: Db,
  webhookId: string,
  failure: { reason: string; nextAttemptAt: Date; expired: Date },
): Promise<number> {
  const { count } = await queryOne<{ count: number }>(
    db,
    sql`with given_up as (
          delete from deliveries where webhook_id = ${webhookId} and created_at < ${failure.expired} returning number
        ), counted as (
          update webhooks set failures = failures + 1, last_error = ${failure.reason},
            next_attempt_at = ${failure.nextAttemptAt}, dropped = dropped + (select count(*) from given_up)
          where id = ${webhookId}
        )
        select count(*) from given_up`,
  );
  return count;
}

export async function countDeliveries(db: Db, webhookIds: string[]): Promise<Map<string, number>> {
  const rows = await query<{ webhookId: string; count: number }>(
    db,
    sql`select webhook_id, count(*) from deliveries where webhook_id = any(${webhookIds}) group by webhook_id`,
  );
  return new Map(rows.map(({ webhookId, count }) => [webhookId, count]));
}

/** Endpoints with an event that could be sent now. */
export async function webhooksWithWork(db: Db): Promise<string[]> {
  const rows = await query<{ id: string }>(
    db,
    sql`select id from webhooks where coalesce(next_attempt_at <= now(), true)
        and exists (select from deliveries where webhook_id = webhooks.id)`,
  );
  return rows.map(({ id }) => id);
}
