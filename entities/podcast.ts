import { defineEntity, type InferEntity, p } from "@mikro-orm/core";
import { type Db, type Fields, query, sql } from "./sql.ts";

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
    createdAt: p.datetime(),
    updatedAt: p.datetime(),
  },
});

export type Podcast = Fields<InferEntity<typeof PodcastEntity>>;

/** Keeps the podcast from being deleted until `tx` ends. False if it is not there. */
export async function holdPodcast(tx: Db, id: string): Promise<boolean> {
  return (await query(tx, sql`select id from podcasts where id = ${id} for key share`)).length > 0;
}
