import {
  type Arrival,
  CANDIDATES_PER_KEY,
  type CopyGroup,
  type KeyList,
} from "../../domain/copies/first-copies.ts";
import { type Comparable, likenessOf, OPENING_LENGTH } from "../../domain/copies/likeness.ts";
import { type Db, query } from "../../platform/db/query.ts";
import { sql } from "../../platform/db/sql.ts";

/** `scope` is a podcast's id, or the nil UUID for all plain feeds. */
export type ScopedArrival = Arrival & { scope: string };

interface ListedArticle extends Comparable {
  scope: string;
  places: [key: number, position: number][];
  /** Null if the article was deleted by SQL, which leaves its keys behind. */
  firstId: string | null;
  /** The source of the story's first article, and those of the new articles' sources that already have a copy of it. */
  groupSourceIds: string[];
}

/** The end of the list of each of the new articles' keys, by scope and then by key. */
export async function loadKeyLists(
  db: Db,
  arrivals: ScopedArrival[],
): Promise<Map<string, Map<number, KeyList>>> {
  const lists = new Map(arrivals.map(({ scope }) => [scope, new Map<number, KeyList>()]));
  const groups = new Map<string, CopyGroup>();
  for (const article of await selectListed(db, arrivals)) {
    const { scope, places, firstId, groupSourceIds } = article;
    const ofScope = lists.get(scope) as Map<number, KeyList>;
    for (const [key, position] of places) {
      const { lastPosition = 0, latest = [] } = ofScope.get(key) ?? {};
      ofScope.set(key, { lastPosition: Math.max(lastPosition, position), latest });
    }
    if (firstId === null) continue;
    const group = groups.get(firstId) ?? { firstId, sourceIds: new Set(groupSourceIds) };
    groups.set(firstId, group);
    const candidate = { group, ...likenessOf(article) };
    for (const [key] of places) ofScope.get(key)?.latest.push(candidate);
  }
  return lists;
}

/**
 * Newest first. It is not prepared, because a plan that was made for an empty table would scan it for every key.
 * The keys were made from the feed's text. Once a full text has replaced that, the summary is what is left of it.
 */
function selectListed(db: Db, arrivals: ScopedArrival[]): Promise<ListedArticle[]> {
  const given = [...new Set(arrivals.map(({ scope }) => scope))].map((scope) => ({
    scope,
    keys: [...new Set(arrivals.flatMap((arrival) => (arrival.scope === scope ? arrival.keys : [])))],
  }));
  const sourceIds = [...new Set(arrivals.map(({ likeness }) => likeness.sourceId))];
  return query(
    db,
    sql`select scope, places, listed.* from (
          select scope, article_id, json_agg(array[key, position]) as places
          from json_to_recordset(${JSON.stringify(given)}::json) as wanted(scope uuid, keys int[]), unnest(keys) as key,
            lateral (
              select position, article_id from copy_keys where copy_keys.key = key.key and copy_keys.scope = wanted.scope
              order by position desc limit ${CANDIDATES_PER_KEY}
            ) as latest
          group by scope, article_id
        ) as found left join lateral (
          select own.source_id, own.url, own.title, own.dated_at,
            substr(coalesce(case when own.full_text_status = 'done' then own.summary end, own.content_text, own.summary, ''),
                   1, ${OPENING_LENGTH}) as text,
            first.id as first_id,
            first.source_id || array(select source_id from articles where copy_of = first.id and source_id = any(${sourceIds}))
              as group_source_ids
          from articles as own join articles as first on first.id = coalesce(own.copy_of, own.id)
          where own.id = article_id limit 1
        ) as listed on true
        order by article_id desc`,
  );
}
