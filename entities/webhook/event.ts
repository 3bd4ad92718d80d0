import { defineEntity, p } from "@mikro-orm/core";
import type { EventType } from "../../domain/webhooks/event.ts";
import { index, timestamp } from "../../platform/db/columns.ts";
import { type Db, query } from "../../platform/db/query.ts";
import { prepared, type Sql, sql, type Write } from "../../platform/db/sql.ts";

/**
 * An event that has yet to be matched with the webhooks, after which its row is deleted.
 *
 * An article's event holds no copy of the article. An update or a deletion keeps the version that it replaces, so the
 * version that an event is about is either the `previous` of the article's next event, or the article's own row.
 */
export const EventEntity = defineEntity({
  name: "Event",
  tableName: "events",
  properties: {
    number: p.bigint("number").primary().generated("identity"),
    /** No webhook gets an `article.deleted`, which is only there for its `previous`. */
    type: p.text().$type<EventType | "article.deleted">(),
    /** The podcast and tags of the event's source, or of each source of its host or podcast. */
    scopes: p.json<{ podcastId: string | null; tags: string[] }[]>().defaultRaw("'[]'"),
    sourceId: p.uuid().nullable(),
    articleId: p.uuid().nullable(),
    /** A row of `articles`, as JSON. */
    previous: p.text().nullable(),
    isFullText: p.boolean().default(false),
    /** As JSON, for an event that is about no article. */
    data: p.text().nullable(),
    isTrial: p.boolean().default(false),
    createdAt: timestamp().defaultRaw("now()"),
  },
  indexes: [index("events_previous", "(article_id, number) where previous is not null")],
});

export type NewEvent = { type: EventType } & (
  | { sourceId: string; articleId: string; isFullText?: boolean; isBackfill?: boolean }
  | { sourceId: string; data: object }
  | { podcastId: string; data: object; isTrial: boolean }
  | { host: string; data: object }
);

const SCOPE = sql`jsonb_build_object('podcastId', podcast_id, 'tags', tags)`;

function scopesOf(sources: Sql): Sql {
  return sql`(select jsonb_agg(distinct ${SCOPE}) from sources where ${sources})`;
}

/**
 * Write it with the change that causes the events, and no later than an article's update. It returns a row for each
 * that it records, which leaves out the creation of a backfill article unless a webhook asks for those.
 */
export function recordEvents(events: NewEvent[]): Write {
  const rows = events.map((event) =>
    "data" in event ? { ...event, data: JSON.stringify(event.data) } : event,
  );
  return prepared(sql`insert into events (type, source_id, article_id, is_full_text, data, is_trial, previous, scopes)
    select type, "sourceId", "articleId", "isFullText" is true, data, "isTrial" is true,
      case when type = 'article.updated' then (select to_json(articles)::text from articles where id = "articleId") end,
      coalesce(
        case when "sourceId" is not null then (select jsonb_build_array(${SCOPE}) from sources where id = "sourceId")
             when given.host is not null then ${scopesOf(sql`sources.host = given.host`)}
             else ${scopesOf(sql`podcast_id = "podcastId"`)} end,
        jsonb_build_array(jsonb_build_object('podcastId', "podcastId", 'tags', '[]'::jsonb)))
    from rows from (json_to_recordset(${JSON.stringify(rows)}::json) as (type text, "sourceId" uuid, "articleId" uuid,
      "isFullText" boolean, "isBackfill" boolean, "podcastId" uuid, host text, data text, "isTrial" boolean)) with ordinality as given
    where case when "isBackfill" then exists (select from webhooks where include_backfill) else exists (select from webhooks) end
    order by ordinality
    returning number`);
}

/** Write it with the deletion of these articles, so that their events can still be sent. */
export function keepForEvents(articleIds: Sql): Write {
  return sql`insert into events (type, article_id, previous)
             select 'article.deleted', id, to_json(articles)::text from articles
             where id = any(array(select article_id from events where article_id in (${articleIds})))`;
}

/** For sources whose failures turn out to be Pollite's own. Their events have been held back while that was in doubt. */
export async function withdrawSourceEvents(tx: Db, sourceIds: string[]): Promise<void> {
  await query(
    tx,
    sql`with withdrawn as (
          delete from events where source_id = any(${sourceIds}) and type in ('source.failing', 'source.disabled')
          returning source_id, type)
        update sources set announced_failing = false
        where id in (select source_id from withdrawn where type = 'source.failing')`,
  );
}

export async function hasEvents(db: Db): Promise<boolean> {
  return (await query(db, sql`select from events limit 1`)).length > 0;
}
