import type { EntitySchema, Opt } from "@mikro-orm/core";
import type { EntityManager } from "@mikro-orm/postgresql";
import pg from "pg";
import { preparedName } from "./prepared.ts";
import { columnOf } from "./rows.ts";
import type { Sql } from "./sql.ts";
import { CLOCK, sql } from "./sql.ts";

/** A forked entity manager, inside a transaction or not. */
export type Db = EntityManager;

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

/** Runs on the entity manager's connection, so inside its transaction. Columns come in camel case. */
export async function query<Row = never>(db: Db, statement: Sql): Promise<Row[]> {
  const values: unknown[] = [];
  const text = statement.render(values);
  const { client } = db.getTransactionContext() ?? db.getConnection().getKnex();
  const connection: pg.Client = await client.acquireConnection();
  try {
    const name = statement.isPrepared ? await preparedName(connection, text) : undefined;
    const { rows, fields } = await connection.query({ name, text, values, types, rowMode: "array" });
    const names = fields.map(({ name }) =>
      name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase()),
    );
    return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]])) as Row);
  } finally {
    await client.releaseConnection(connection);
  }
}

/** For a statement that always gives one row. */
export async function queryOne<Row>(db: Db, statement: Sql): Promise<Row> {
  const [row] = await query<Row>(db, statement);
  if (row === undefined) throw new Error(`No row came from: ${statement.render([])}`);
  return row;
}

/** An entity's fields from `to_json(row)`, by which one statement can return several entities. */
export function revive<Fields>(db: Db, entity: EntitySchema, row: unknown): Fields {
  const fields: Record<string, unknown> = {};
  for (const { name, runtimeType } of db.getMetadata(entity).props) {
    const value = (row as Record<string, unknown>)[columnOf(name)];
    fields[name] = runtimeType === "Date" && value !== null ? new Date(value as string) : value;
  }
  return fields as Fields;
}

/** An entity as plain data, in which an absent value is null and never undefined. */
export type Fields<Entity> = {
  [Name in keyof Entity as Name extends string ? Name : never]-?: WithoutOpt<
    Exclude<Entity[Name], undefined>
  >;
};

/** MikroORM marks the type of a property that has a default. */
type WithoutOpt<Value> = Value extends Opt<infer Plain> ? Plain : Value;

/** The time by the database's clock. A time that is stored, compared with rows or signed comes from here. */
export async function readClock(db: Db): Promise<Date> {
  return (await queryOne<{ now: Date }>(db, sql`select ${CLOCK} as now`)).now;
}
