import { defineEntity, p } from "@mikro-orm/core";
import type { ItemKeys } from "../parse/item-keys.ts";
import { type Db, query } from "./query.ts";
import { updateRows } from "./rows.ts";
import { sql } from "./sql.ts";

/** What is left of an article that clean-up deleted, for as long as its feed lists it. */
export const TombstoneEntity = defineEntity({
  name: "Tombstone",
  tableName: "tombstones",
  properties: {
    id: p.uuid().primary(),
    sourceId: p.uuid(),
    keys: p.json<ItemKeys>(),
    datedAt: p.datetime(),
    firstSeenAt: p.datetime(),
    unlistedAt: p.datetime().nullable(),
  },
});

/** What one reading of a feed showed about the source's tombstones. */
export interface TombstoneNews {
  listed: { id: string; keys: ItemKeys }[];
  revived: string[];
}

export async function reviseTombstones(
  tx: Db,
  sourceId: string,
  { listed, revived }: TombstoneNews,
): Promise<void> {
  if (revived.length > 0) await query(tx, sql`delete from tombstones where id = any(${revived})`);
  if (listed.length > 0)
    await query(
      tx,
      updateRows(
        "tombstones",
        listed.map((row) => ({ ...row, unlistedAt: null })),
      ),
    );
  await query(
    tx,
    sql`update tombstones set unlisted_at = now()
        where source_id = ${sourceId} and unlisted_at is null
          and id not in (select unnest(${listed.map(({ id }) => id)}::uuid[]))`,
  );
}

export async function deleteUnlistedTombstones(db: Db, before: Date, limit: number): Promise<number> {
  const rows = await query(
    db,
    sql`delete from tombstones where id in (select id from tombstones where unlisted_at < ${before} limit ${limit})
        returning id`,
  );
  return rows.length;
}
