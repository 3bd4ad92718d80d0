import type { ItemKeys } from "../parse/item-keys.ts";
import { type Db, query } from "./query.ts";
import { type Sql, sql } from "./sql.ts";

/** An article that the source has, or had until clean-up. */
export interface KnownArticle {
  id: string;
  keys: ItemKeys;
  datedAt: Date;
  firstSeenAt: Date;
  deleted: boolean;
}

/** Those that share a key with any of a feed's items, newest first. */
export function findKnownArticles(db: Db, sourceId: string, keys: ItemKeys[]): Promise<KnownArticle[]> {
  const among = (name: "id" | "link" | "content"): Sql =>
    sql`keys ->> ${name}::text in (select unnest(${keys.flatMap((item) => item[name] ?? [])}::text[]))`;
  return query(
    db,
    sql`${known(sourceId)} where ${among("id")} or ${among("link")} or ${among("content")} order by id desc`,
  );
}

export function findLatestArticle(db: Db, sourceId: string): Promise<KnownArticle[]> {
  return query(db, sql`${known(sourceId)} order by first_seen_at desc, id desc limit 1`);
}

function known(sourceId: string): Sql {
  return sql`select * from (
    select id, keys, dated_at, first_seen_at, false as deleted from articles where source_id = ${sourceId}
    union all
    select id, keys, dated_at, first_seen_at, true from tombstones where source_id = ${sourceId}
  ) as known`;
}
