import { setTimeout as pause } from "node:timers/promises";
import { isBehindPooler } from "../db/connect.ts";
import { appliedMigrations, changeSchema, MIGRATIONS_TABLE, migrateWithin } from "../db/migrations.ts";
import { type Db, query } from "../db/query.ts";
import { join, sql, verbatim } from "../db/sql.ts";
import { APPLICATION_NAME } from "../db/transaction.ts";
import { identifier, listForeignKeys, listTables } from "./catalogue.ts";
import { BATCH_BYTES, type Backup, type BackupRow, type RowCounts, type TableHeading } from "./contents.ts";

/** Well under the 65,535 parameters that a statement may have. */
const BATCH_VALUES = 10_000;
/** A migration gives this table its one row, so that row does not count as data. */
const STATE_TABLE = "service_state";
/** A little more than the default time between two ticks of the scheduler. */
const TICK_MS = 16_000;

export interface Restored {
  counts: RowCounts;
  /** Tables in the backup that no migration makes, because someone added them to Pollite's database. */
  skippedTables: string[];
}

/**
 * Fills an empty database in one transaction: it migrates to the backup's schema, loads the rows, and
 * migrates on to this release's. `db` must have a pool of one connection.
 */
export function restoreDatabase(db: Db, backup: Backup): Promise<Restored> {
  return changeSchema(db, async (tx) => {
    await tx.execute("set local idle_in_transaction_session_timeout = 0");
    await assertEmpty(tx);
    await assertUnused(tx);
    await migrateTo(tx, backup.header.migrations);
    const loaded = await withoutForeignKeys(tx, () => load(tx, backup));
    await migrateWithin(tx);
    // The query planner knows nothing of the new rows until then.
    for (const { name } of await listTables(tx)) await query(tx, sql`analyze ${identifier(name)}`);
    return loaded;
  });
}

async function assertEmpty(tx: Db): Promise<void> {
  for (const { name } of await listTables(tx)) {
    const rows = name === STATE_TABLE ? [] : await query(tx, sql`select from ${identifier(name)} limit 1`);
    if (rows.length > 0) {
      throw new Error(
        `The database is not empty: its table ${name} has rows. Restore into a new DATA_DIR or a new database.`,
      );
    }
  }
}

/** A running process would go on with the secrets and settings that it read at its start. */
async function assertUnused(tx: Db): Promise<void> {
  const others = sql`select from pg_stat_activity
    where datname = current_database() and application_name = ${APPLICATION_NAME} and pid <> pg_backend_pid()`;
  let isUsed = (await query(tx, others)).length > 0;
  if (isUsed && isBehindPooler(tx)) {
    // A pooler keeps the sessions of a process that has stopped, but only one that runs uses them again.
    await pause(TICK_MS);
    await query(tx, sql`select pg_stat_clear_snapshot()`);
    isUsed = (await query(tx, sql`${others} and state_change > now()`)).length > 0;
  }
  if (isUsed) throw new Error("Pollite is running on this database. Stop it, and then restore.");
}

/** Leaves empty tables with exactly these migrations applied. */
async function migrateTo(tx: Db, migrations: string[]): Promise<void> {
  const isAhead = (await appliedMigrations(tx)).some((name) => !migrations.includes(name));
  if (isAhead) {
    const names = [MIGRATIONS_TABLE, ...(await listTables(tx)).map(({ name }) => name)];
    await query(tx, sql`drop table ${join(names.map(identifier), ", ")} cascade`);
  }
  await migrateWithin(tx, migrations);
  await query(tx, sql`delete from ${identifier(STATE_TABLE)}`);
}

/** Lets tables load in any order, even those that refer to each other. Adding a key again checks every row. */
async function withoutForeignKeys<Result>(tx: Db, work: () => Promise<Result>): Promise<Result> {
  const keys = await listForeignKeys(tx);
  for (const { table, name } of keys)
    await query(tx, sql`alter table ${identifier(table)} drop constraint ${identifier(name)}`);
  const result = await work();
  for (const { table, name, definition } of keys)
    await query(
      tx,
      sql`alter table ${identifier(table)} add constraint ${identifier(name)} ${verbatim(definition)}`,
    );
  return result;
}

async function load(tx: Db, { header, entries }: Backup): Promise<Restored> {
  const tables = new Set((await listTables(tx)).map(({ name }) => name));
  const counts: RowCounts = {};
  const skipped = new Set<string>();
  for await (const { heading, rows } of inBatches(entries)) {
    if (tables.has(heading.table)) {
      await insert(tx, heading, rows);
      counts[heading.table] = (counts[heading.table] ?? 0) + rows.length;
    } else skipped.add(heading.table);
  }
  // A skipped table's sequence does not exist, and setval() of null does nothing.
  for (const [name, value] of Object.entries(header.sequences))
    await query(tx, sql`select setval(to_regclass(quote_ident(${name})), ${value})`);
  return { counts, skippedTables: [...skipped] };
}

type TableRows = { heading: TableHeading; rows: BackupRow[]; size: number };

async function* inBatches(entries: Backup["entries"]): AsyncGenerator<TableRows> {
  let batch: TableRows = { heading: { table: "", columns: [] }, rows: [], size: 0 };
  for await (const entry of entries) {
    const isRow = Array.isArray(entry);
    if (isRow) {
      batch.rows.push(entry);
      for (const value of entry) batch.size += value?.length ?? 0;
      if (batch.size < BATCH_BYTES && batch.rows.length * entry.length < BATCH_VALUES) continue;
    }
    if (batch.rows.length > 0) yield batch;
    batch = { heading: isRow ? batch.heading : entry, rows: [], size: 0 };
  }
  if (batch.rows.length > 0) yield batch;
}

/** PostgreSQL reads each parameter's text as the type of its column. */
async function insert(tx: Db, { table, columns }: TableHeading, rows: BackupRow[]): Promise<void> {
  const tuples = rows.map(
    (row) =>
      sql`(${join(
        row.map((value) => sql`${value}`),
        ", ",
      )})`,
  );
  await query(
    tx,
    sql`insert into ${identifier(table)} (${join(columns.map(identifier), ", ")})
        overriding system value values ${join(tuples, ", ")}`,
  );
}
