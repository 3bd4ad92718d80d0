import { defineEntity, type InferEntity, p } from "@mikro-orm/core";
import { type Db, type Fields, query } from "./query.ts";
import { sql } from "./sql.ts";

export const PodcastEntity = defineEntity({
  name: "Podcast",
  tableName: "podcasts",
  properties: {
    id: p.uuid().primary(),
    name: p.text(),
    topic: p.text().nullable(),
    language: p.text().nullable(),
    instructions: p.text().nullable(),
    maxArticleAgeDays: p.integer().nullable(),
    targetWords: p.integer().nullable(),
    maxLlmCostCents: p.integer().nullable(),
    cron: p.text().nullable(),
    timezone: p.text().nullable(),
    /** The database makes it, so that it is in no statement for an error's message to quote. */
    feedToken: p.text(),
    createdAt: p.datetime(),
    updatedAt: p.datetime(),
  },
});

export type Podcast = Fields<InferEntity<typeof PodcastEntity>>;

export type PodcastTiming = Pick<Podcast, "id" | "cron" | "timezone">;

export async function loadPodcast(db: Db, id: string): Promise<Podcast | null> {
  const [podcast] = await query<Podcast>(db, sql`select * from podcasts where id = ${id}`);
  return podcast ?? null;
}

export function scheduledPodcasts(db: Db): Promise<PodcastTiming[]> {
  return query(db, sql`select id, cron, timezone from podcasts where cron is not null`);
}

export async function replaceFeedToken(db: Db, id: string): Promise<Podcast | null> {
  const [podcast] = await query<Podcast>(
    db,
    sql`update podcasts set feed_token = default, updated_at = now() where id = ${id} returning *`,
  );
  return podcast ?? null;
}

/** Keeps the podcast from being deleted until `tx` ends. False if it is not there. */
export async function holdPodcast(tx: Db, id: string): Promise<boolean> {
  return (await query(tx, sql`select id from podcasts where id = ${id} for key share`)).length > 0;
}
