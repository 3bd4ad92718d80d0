import { defineEntity, type InferEntity, p } from "@mikro-orm/core";
import { type Db, type Fields, query, queryOne } from "./query.ts";
import { assignments } from "./rows.ts";
import { sql } from "./sql.ts";

export const DIGESTS_KEPT_DAYS = 90;

export const DigestEntity = defineEntity({
  name: "Digest",
  tableName: "digests",
  properties: {
    id: p.uuid().primary(),
    podcastId: p.uuid(),
    status: p.text().$type<"pending" | "completed" | "skipped" | "failed">(),
    error: p.text().nullable(),
    trigger: p.text().$type<"request" | "schedule">(),
    consume: p.boolean(),
    writer: p.text().$type<"llm" | "extractive">().nullable(),
    text: p.text().nullable(),
    articleIds: p.array().$type<string[]>(),
    /** Cents for each LLM call: the most that it can cost, until its reply says what it did. */
    charges: p.array(Number).$type<number[]>(),
    createdAt: p.datetime(),
    finishedAt: p.datetime().nullable(),
  },
});

export type Digest = Fields<InferEntity<typeof DigestEntity>>;

/** A place in the newest-first order. */
export type DigestPlace = [createdAt: string, id: string];

export function spentCents({ charges }: Digest): number {
  return charges.reduce((sum, cents) => sum + cents, 0);
}

/** Doing it twice stores one digest. */
export async function insertDigest(
  tx: Db,
  { id, podcastId, trigger, consume }: Pick<Digest, "id" | "podcastId" | "trigger" | "consume">,
): Promise<Digest> {
  await query(
    tx,
    sql`insert into digests (id, podcast_id, trigger, consume) values (${id}, ${podcastId}, ${trigger}, ${consume})
        on conflict do nothing`,
  );
  return queryOne(tx, sql`select * from digests where id = ${id}`);
}

export async function findDigest(db: Db, id: string): Promise<Digest | null> {
  const [digest] = await query<Digest>(db, sql`select * from digests where id = ${id}`);
  return digest ?? null;
}

/** Locks the podcast first, so that its digests take their articles in turn. */
export async function lockDigest(tx: Db, id: string): Promise<Digest | null> {
  await query(
    tx,
    sql`select from podcasts where id = (select podcast_id from digests where id = ${id}) for no key update`,
  );
  const [digest] = await query<Digest>(tx, sql`select * from digests where id = ${id} for no key update`);
  return digest ?? null;
}

export function updateDigest(tx: Db, id: string, changes: Partial<Digest>): Promise<Digest> {
  return queryOne(tx, sql`update digests set ${assignments(changes)} where id = ${id} returning *`);
}

export function listDigests(
  db: Db,
  podcastId: string,
  after: DigestPlace | null,
  limit: number,
): Promise<Digest[]> {
  const isAfter =
    after === null ? sql`true` : sql`(created_at, id) < (${after[0]}::timestamptz, ${after[1]}::uuid)`;
  return query(
    db,
    sql`select * from digests where podcast_id = ${podcastId} and ${isAfter}
        order by created_at desc, id desc limit ${limit}`,
  );
}

export async function pendingDigests(db: Db, limit: number): Promise<string[]> {
  const rows = await query<{ id: string }>(
    db,
    sql`select id from digests where status = 'pending' order by created_at limit ${limit}`,
  );
  return rows.map(({ id }) => id);
}

export async function deleteOldDigests(db: Db, before: Date, limit: number): Promise<number> {
  const rows = await query(
    db,
    sql`delete from digests where id in (select id from digests where finished_at < ${before} limit ${limit})
        returning id`,
  );
  return rows.length;
}
