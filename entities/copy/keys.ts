import { defineEntity, p } from "@mikro-orm/core";
import pLimit from "p-limit";
import { index } from "../../platform/db/columns.ts";
import { prepared, ROWS_CHANGED, type Sql, sql, type Write } from "../../platform/db/sql.ts";

/**
 * Lists, for each key and scope, articles that have the key. A scope is a podcast's id, or the nil UUID for all
 * plain feeds. An article takes the position after the last one that it saw, and positions are unique. So of two
 * commits that share a key and did not see each other, one fails and looks again. No other commit waits.
 */
export const CopyKeyEntity = defineEntity({
  name: "CopyKey",
  tableName: "copy_keys",
  properties: {
    key: p.integer().primary(),
    scope: p.uuid().primary(),
    position: p.integer().primary(),
    /** No foreign key, which would cost the poll's commit a check for every row. */
    articleId: p.uuid(),
  },
  indexes: [index("copy_keys_of_article", "(article_id)")],
});

export interface FoundCopies {
  /** By the id of each article that is a copy. */
  copyOf: Map<string, string>;
  /** The stored articles that `copyOf` names. */
  storedFirsts: Set<string>;
  keyRows: { id: string; scope: string; keys: number[]; positions: number[] }[];
}

const UNIQUE_VIOLATION = "23505";
/** An attempt fails only because another commit has succeeded, so this is reached only under extreme contention. */
const MAX_ATTEMPTS = 100;

/** In the order of the keys, so that two commits cannot deadlock. */
export function insertCopyKeys({ keyRows }: FoundCopies): Write {
  return prepared(sql`insert into copy_keys (key, scope, position, article_id)
    select key, scope, position, id
    from json_to_recordset(${JSON.stringify(keyRows)}::json) as given(id uuid, scope uuid, keys int[], positions int[]),
      unnest(keys, positions) as entry(key, position)
    order by key`);
}

/** Whether the articles that `copyOf` names are all still there. If so, they stay until the commit. */
export function firstsRemain({ storedFirsts }: FoundCopies): Sql {
  return sql`not exists (select from unnest(${[...storedFirsts]}::uuid[]) as first_id
                         where not exists (select from articles where id = first_id for key share))`;
}

export function isCopyConflict(error: unknown): boolean {
  const { code, table } = error as { code?: string; table?: string };
  return code === ROWS_CHANGED || (code === UNIQUE_VIOLATION && table === "copy_keys");
}

/** Many feeds may share a key, as through a paywall's notice. Side by side, all their retries but one would fail again. */
const inTurn = pLimit(1);

/** Runs a transaction again if another one stored a possible copy of one of its articles meanwhile. */
export async function retryOnCopyConflict<Result>(transact: () => Promise<Result>): Promise<Result> {
  const tryUpTo = (attempts: number): Promise<Result> =>
    transact().catch((error) => {
      if (!isCopyConflict(error) || attempts === 1) throw error;
      return attempts === MAX_ATTEMPTS ? inTurn(() => tryUpTo(attempts - 1)) : tryUpTo(attempts - 1);
    });
  return tryUpTo(MAX_ATTEMPTS);
}
