import type { OutputEntry } from "../parse/output/feed.ts";
import { type Db, query } from "./query.ts";
import { type Sql, sql } from "./sql.ts";

/** An entry whose content would pass either limit goes out with its summary alone. */
const MAX_ENTRY_BYTES = 1024 * 1024;
const MAX_FEED_BYTES = 16 * 1024 * 1024;

function newest(podcastId: string, limit: number): Sql {
  return sql`from articles where podcast_id = ${podcastId} order by dated_at desc, id desc limit ${limit}`;
}

/** Changes whenever the entries do, and reads none of their text. */
export function entryVersions(db: Db, podcastId: string, limit: number): Promise<object[]> {
  return query(db, sql`select id, updated_at, updated_position ${newest(podcastId, limit)}`);
}

export function loadEntries(db: Db, podcastId: string, limit: number): Promise<OutputEntry[]> {
  return query(
    db,
    sql`select id, url, title, author, summary, categories, enclosures, dated_at, updated_at,
          case when fits and sum(bytes) filter (where fits) over (order by dated_at desc, id desc) <= ${MAX_FEED_BYTES}
            then content_html end as content_html
        from (select *, octet_length(content_html) as bytes, octet_length(content_html) <= ${MAX_ENTRY_BYTES} as fits
              ${newest(podcastId, limit)}) as entries
        order by dated_at desc, id desc`,
  );
}
