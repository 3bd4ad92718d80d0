import type { MailAttempt } from "../../domain/webhooks/recipients.ts";
import type { Endpoint } from "../../domain/webhooks/request.ts";
import { type Db, query } from "../../platform/db/query.ts";
import { CLOCK, prepared, sql } from "../../platform/db/sql.ts";
import { HELD_UNTIL, IS_DIGEST, IS_READY, WAITING_SINCE } from "./delivery.ts";
import type { Webhook } from "./entity.ts";
import { OTHER_COPY_SENT } from "./sent-copy.ts";

/** An endpoint and the event to send it next, as one statement saw them. */
export interface NextAttempt
  extends Endpoint,
    MailAttempt,
    Pick<Webhook, "name" | "revision" | "leaseToken" | "filter" | "lastError" | "disabledAt"> {
  webhookId: string;
  now: Date;
  /** Whether another sender holds the lease. */
  leased: boolean;
  /** What is left of the backoff, of the delay between two messages, or of a roll-up. */
  waitMs: number;
  /** Whether this event is being sent ahead of earlier ones that the receiver refused. */
  overtakes: boolean;
  hasUnrefused: boolean;
  /** Whether any waiting event has yet to be checked against the endpoint's `filter` and `includeCopies`. */
  hasUnchecked: boolean;
  isUnchecked: boolean;
  /** Whether the endpoint leaves copies out, and gets the articles of more than one podcast. */
  comparesPodcasts: boolean;
  /** Whether the event is to be left out, because the endpoint was sent another copy of its article. */
  otherCopySent: boolean;
  number: number;
  eventId: string;
  messageId: string | null;
  /** This event, and the others of its message. */
  numbers: number[];
  isDigest: boolean;
  refusedBefore: boolean;
  /** Of all the events in `numbers`. */
  bytes: number;
  /** Null if it is longer than was asked for. */
  body: string | null;
}

const NEEDS_CHECKS = sql`(filter is not null or not include_copies)`;

/** Null if the endpoint is gone, or no event is waiting. If all events are held, it gives the one that is due first. */
export async function loadNextAttempt(
  db: Db,
  webhookId: string,
  maxBytes: number,
): Promise<NextAttempt | null> {
  const waiting = sql`from deliveries where webhook_id = ${webhookId}`;
  const [next] = await query<NextAttempt>(
    db,
    prepared(sql`select webhook_id, name, url, format, secret, "authorization", headers, filter,
          failures, last_error, disabled_at, revision, lease_token, ${CLOCK} as now,
          coalesce(leased_until > ${CLOCK}, false) as leased,
          greatest(0, ceil(extract(epoch from greatest(next_attempt_at, ${HELD_UNTIL}) - now()) * 1000))::bigint as wait_ms,
          coalesce(number <> queue.first, false) as overtakes, queue.unrefused is not null as has_unrefused,
          ${NEEDS_CHECKS} and queue.checked < revision as has_unchecked,
          ${NEEDS_CHECKS} and checked_revision < revision as is_unchecked,
          not include_copies and podcast_id is null as compares_podcasts,
          not include_copies and ${OTHER_COPY_SENT} as other_copy_sent,
          number, deliveries.id as event_id, message_id, ${IS_DIGEST} as is_digest,
          refusal is not null as refused_before, mailed_to, rejections, ${WAITING_SINCE} as waiting_since,
          coalesce(message.numbers, json_build_array(number)) as numbers,
          coalesce(message.bytes, octet_length(body)) as bytes,
          case when octet_length(body) <= ${maxBytes} then body end as body
        from webhooks
        cross join (
          select (select min(number) ${waiting} and ${IS_READY}) as first,
            (select min(number) ${waiting} and ${IS_READY} and refusal is null) as unrefused,
            (select min(checked_revision) ${waiting}) as checked
        ) as queue
        join deliveries on number = coalesce(
          case when skip_refused then queue.unrefused end, queue.first,
          (select number ${waiting} order by ${HELD_UNTIL}, number limit 1))
        cross join lateral (
          select json_agg(number order by number) as numbers, sum(octet_length(body)) as bytes from deliveries as member
          where deliveries.message_id is not null and member.webhook_id = ${webhookId} and member.message_id = deliveries.message_id
        ) as message
        where webhooks.id = ${webhookId}`),
  );
  return next ?? null;
}

/** In order, for those of the events that are still waiting. */
export function loadBodies(db: Db, numbers: number[]): Promise<{ number: number; body: string }[]> {
  return query(db, sql`select number, body from deliveries where number = any(${numbers}) order by number`);
}
