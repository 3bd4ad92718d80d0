import { defineEntity, type InferEntity, p } from "@mikro-orm/core";
import type { FeedInfo } from "../parse/article.ts";
import { SELECTOR_NAMES, type Selectors } from "../parse/selector.ts";
import type { CacheHints, DisabledBy } from "../policy/due.ts";
import type { FailureType } from "../policy/failures.ts";
import type { SourceType } from "../policy/source-settings.ts";
import { type Db, type Fields, query, revive } from "./query.ts";
import { assignments } from "./rows.ts";
import { allOf, type Sql, sql, type Write } from "./sql.ts";

/** Validators belong to the URL that gave them, which after a redirect is not the source's. */
export interface SavedValidators {
  url: string;
  etag: string | null;
  lastModified: string | null;
}

export const SourceEntity = defineEntity({
  name: "Source",
  tableName: "sources",
  properties: {
    id: p.uuid().primary(),
    podcastId: p.uuid().nullable(),
    url: p.text(),
    type: p.text().$type<SourceType>(),
    /** Null only in a row that came by SQL, until the scheduler's next tick. */
    host: p.text().nullable(),
    label: p.text().nullable(),
    tags: p.array(),
    enabled: p.boolean(),
    pollIntervalMinutes: p.double().$type<number>().nullable(),
    pollDelaySeconds: p.double().$type<number>().nullable(),
    maxFailures: p.integer().nullable(),
    maxBackoffHours: p.integer().nullable(),
    headers: p.json<Record<string, string>>().nullable(),
    selector: p.text().nullable(),
    removeSelector: p.text().nullable(),
    itemSelector: p.text().nullable(),
    titleSelector: p.text().nullable(),
    linkSelector: p.text().nullable(),
    dateSelector: p.text().nullable(),
    fullText: p.boolean(),
    ignoreRobots: p.boolean(),

    /** Rises with every change that makes a poll in flight stale. */
    revision: p.integer(),
    info: p.json<FeedInfo>().nullable(),
    validators: p.json<SavedValidators>().nullable(),
    bodyHash: p.text().nullable(),
    hints: p.json<CacheHints>().nullable(),
    /** The URL has not yet given a feed, so a page there may point to one. */
    discoverable: p.boolean(),
    pollCount: p.integer(),
    unchangedPolls: p.integer(),
    jitter: p.double().$type<number>(),
    lastPolled: p.datetime().nullable(),
    lastFetchedAt: p.datetime().nullable(),
    nextPollAt: p.datetime().nullable(),
    consecutiveFailures: p.integer(),
    lastFailureType: p.text().$type<FailureType>().nullable(),
    lastError: p.text().nullable(),
    disabledBy: p.text().$type<DisabledBy>().nullable(),
    disabledReason: p.text().nullable(),
    createdAt: p.datetime(),
    updatedAt: p.datetime(),
  },
});

export type Source = Fields<InferEntity<typeof SourceEntity>>;

/** All that it takes to fetch and read a source, stored or not. */
export type Recipe = Pick<
  Source,
  "url" | "type" | "headers" | "ignoreRobots" | "pollDelaySeconds" | keyof Selectors
>;

export function selectorsOf(source: Partial<Selectors>): Selectors {
  return Object.fromEntries(SELECTOR_NAMES.map((field) => [field, source[field] ?? null])) as Record<
    keyof Selectors,
    string | null
  >;
}

export interface SourceFilter {
  ids?: string[];
  podcastId?: string;
  type?: SourceType;
  url?: string;
  tag?: string;
  host?: string;
  enabled?: boolean;
  failing?: boolean;
}

export function hasTag(tag: string): Sql {
  // The first half lets PostgreSQL use the partial index.
  return sql`(sources.tags <> '{}' and sources.tags @> array[${tag}::text])`;
}

export function matching({ ids, podcastId, type, url, tag, host, enabled, failing }: SourceFilter): Sql {
  return allOf(
    ids !== undefined && sql`sources.id = any(${ids})`,
    podcastId !== undefined && sql`sources.podcast_id = ${podcastId}`,
    type !== undefined && sql`sources.type = ${type}`,
    url !== undefined && sql`md5(sources.url) = md5(${url})`,
    tag !== undefined && hasTag(tag),
    host !== undefined && sql`sources.host = ${host}`,
    enabled !== undefined && sql`sources.enabled = ${enabled}`,
    failing !== undefined && sql`(sources.consecutive_failures > 0) = ${failing}`,
  );
}

/** `rest` is what follows `where`. */
export async function selectSources(db: Db, rest: Sql): Promise<Source[]> {
  const rows = await query<{ source: unknown }>(
    db,
    sql`select to_json(sources) as source from sources where ${rest}`,
  );
  return rows.map(({ source }) => revive<Source>(db, SourceEntity, source) as Source);
}

const BATCH = 1000;

/** Locks the sources a batch at a time, so that an edit of a million is never in memory at once. */
export async function* lockInBatches(tx: Db, condition: Sql): AsyncGenerator<Source[]> {
  for (let after = sql`true`; ; ) {
    const batch = await selectSources(
      tx,
      sql`${condition} and ${after} order by id limit ${BATCH} for no key update`,
    );
    const last = batch.at(-1);
    if (last === undefined) return;
    yield batch;
    after = sql`id > ${last.id}`;
  }
}

export function updateSource(id: string, changes: Partial<Source>): Write {
  return (condition) => sql`update sources set ${assignments(changes)} where id = ${id} and ${condition}`;
}

/** The sources that already have these URLs in this podcast, or in none. */
export function findSourcesByUrl(
  db: Db,
  urls: string[],
  podcastId: string | null,
): Promise<{ id: string; url: string }[]> {
  return query(
    db,
    sql`select id, url from sources
        where md5(url) = any(array(select md5(given) from unnest(${urls}::text[]) as given))
          and podcast_id is not distinct from ${podcastId}
        order by id`,
  );
}

export async function findSourceId(db: Db, url: string, podcastId: string | null): Promise<string | null> {
  return (await findSourcesByUrl(db, [url], podcastId))[0]?.id ?? null;
}

/** Makes the next poll of these sources fetch and read in full, and drops any that is in flight. */
export async function forgetWhatWasRead(tx: Db, condition: Sql): Promise<void> {
  await query(
    tx,
    sql`update sources set validators = null, body_hash = null, revision = revision + 1 where ${condition}`,
  );
}
