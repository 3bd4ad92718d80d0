import { defineEntity, p } from "@mikro-orm/core";
import { type KnownSecrets, type SourceSecret, secretId } from "../../domain/secrets/known.ts";
import { knownSecrets } from "../../platform/config/known-secrets.ts";
import { index, timestamp } from "../../platform/db/columns.ts";
import { type Db, query } from "../../platform/db/query.ts";
import { insertRows } from "../../platform/db/rows.ts";
import { prepared, sql, type Write } from "../../platform/db/sql.ts";
import { HORIZON, POSITION } from "../article/change-position.ts";

/** A secret that a source has or had. It outlives an edit of the source, and the source itself. */
export const SecretEntity = defineEntity({
  name: "Secret",
  tableName: "secrets",
  properties: {
    id: p.uuid().primary(),
    sourceId: p.uuid(),
    value: p.text(),
    prefix: p.text(),
    isDistinctive: p.boolean(),
    isPublic: p.boolean(),
    /** As in the change feed, so that a process reads only what is new to it. */
    position: p.bigint("number"),
    /** The stored text that has yet to be searched for it: `all`, or other sources' `older` text. */
    unsearched: p.text().$type<"all" | "older">().nullable(),
    /** When clean-up found that its source was deleted. */
    orphanedAt: timestamp().nullable(),
  },
  indexes: [
    index("secrets_of_source", "(source_id)"),
    index("secrets_position", '("position")'),
    index("secrets_unsearched", "(unsearched) where unsearched is not null"),
  ],
});

let loadedUpTo = 0;

/** Brings this process's copy of the secrets up to date. In a transaction, call it before writing any. */
export async function loadSecrets(db: Db): Promise<KnownSecrets> {
  const rows = await query<{ horizon: number } & (SourceSecret | { value: null })>(
    db,
    prepared(sql`select horizon, source_id, value, prefix, is_distinctive, is_public
        from (select ${HORIZON} as horizon) as now left join secrets on position >= ${loadedUpTo}`),
  );
  for (const { horizon, ...secret } of rows) {
    if (secret.value !== null) knownSecrets.add(secret);
    loadedUpTo = horizon;
  }
  return knownSecrets;
}

/** A secret that its source has already stays as it is. */
export function insertSecrets(secrets: SourceSecret[]): Write {
  const rows = secrets.map((secret) => ({ id: secretId(secret), ...secret, unsearched: "all" }));
  return sql`${insertRows("secrets", rows, { position: POSITION })} on conflict do nothing`;
}

/**
 * Records the secrets that these sources have after their creation or an edit. Those that a source had before stay,
 * and for `privateSourceIds` none of those is public any more.
 */
export async function saveSecrets(
  tx: Db,
  secrets: SourceSecret[],
  privateSourceIds: string[] = [],
): Promise<void> {
  if (secrets.length + privateSourceIds.length === 0) return;
  if (secrets.length > 0) await query(tx, insertSecrets(secrets));
  const idsOf = (isPublic: boolean): string[] =>
    secrets.filter((secret) => secret.isPublic === isPublic).map(secretId);
  await query(
    tx,
    sql`update secrets set is_public = not is_public, unsearched = 'all', position = ${POSITION}
        where not is_public and id = any(${idsOf(true)})
          or is_public and (id = any(${idsOf(false)}) or source_id = any(${privateSourceIds}))`,
  );
}

/** A deleted source's secrets go once no article or digest of its time is left. Until then an edit could repeat them. */
export async function deleteUnusedSecrets(db: Db): Promise<void> {
  await query(
    db,
    sql`with unused as (
          delete from secrets where unsearched is null
            and orphaned_at < (select coalesce(min(first_seen_at), now()) from articles)
            and orphaned_at < (select coalesce(min(finished_at), now()) from digests)
        )
        update secrets set orphaned_at = now()
        where orphaned_at is null and not exists (select from sources where sources.id = source_id)`,
  );
}
