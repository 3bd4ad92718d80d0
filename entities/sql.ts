import type { EntitySchema } from "@mikro-orm/core";
import type { EntityManager } from "@mikro-orm/postgresql";
import pg from "pg";
import { preparedName } from "./prepared.ts";

/** A forked entity manager, inside a transaction or not. */
export type Db = EntityManager;

/** A statement or a part of one. Its values travel as bound parameters, never as SQL. */
export class Sql {
  constructor(
    private readonly parts: readonly string[],
    private readonly values: readonly unknown[],
    readonly isPrepared = false,
  ) {}

  render(bound: unknown[]): string {
    return this.parts.reduce((text, part, index) => {
      const value = this.values[index - 1];
      return text + (value instanceof Sql ? value.render(bound) : `$${bound.push(value)}`) + part;
    });
  }
}

export function sql(parts: TemplateStringsArray, ...values: unknown[]): Sql {
  return new Sql(parts, values);
}

/** The database's clock, to the millisecond that a Date holds. Every worker goes by this one. */
export const CLOCK = sql`date_trunc('milliseconds', clock_timestamp())`;

export function join(pieces: Sql[], separator: string): Sql {
  return new Sql(pieces.length === 0 ? [""] : ["", ...pieces.slice(1).map(() => separator), ""], pieces);
}

/** All of the conditions that apply. */
export function allOf(...conditions: (Sql | false)[]): Sql {
  return join([sql`true`, ...conditions.filter((condition) => condition !== false)], " and ");
}

/** A write that takes place only where `condition` holds. */
export type Write = (condition: Sql) => Sql;

/** Several writes as one statement: all or none, as `condition` says. Its one row has that as `written`. */
export function together(writes: Write[], condition: Sql = sql`true`): Sql {
  const verdict = sql`(select written from verdict)`;
  const steps = writes.map((write, index) => sql`${verbatim(`step${index}`)} as (${write(verdict)})`);
  return sql`with verdict as materialized (select ${condition} as written), ${join(steps, ", ")}
             select written from verdict`;
}

/** For a statement of every poll, which takes longer to plan than to run. Its text must have few variants. */
export function prepared(statement: Sql): Sql {
  return new Sql(["", ""], [statement], true);
}

export function json(value: unknown): Sql {
  return sql`${JSON.stringify(value)}::jsonb`;
}

/** `a_b = $1, …` for the fields that are not undefined. Names come from code, never from input. */
export function assignments(fields: object): Sql {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return join(
    given.map(([field, value]) => new Sql([`"${columnOf(field)}" = `, ""], [value])),
    ", ",
  );
}

/** Many rows in one statement. They all have the fields of the first, and the `computed` ones. */
export function insertRows(table: string, rows: object[], computed: Record<string, Sql> = {}): Sql {
  const values = join([...columnsOf(rows).map(verbatim), ...Object.values(computed)], ", ");
  const columns = [...columnsOf(rows), ...columnsOf([computed])].join(", ");
  return sql`insert into ${verbatim(`${table} (${columns})`)} select ${values}
             from ${rowsOf(table, rows)} with ordinality`;
}

/** As `insertRows`, for the rows with these ids. */
export function updateRows(table: string, rows: { id: string }[], computed: Record<string, Sql> = {}): Sql {
  const copied = columnsOf(rows)
    .filter((column) => column !== '"id"')
    .map((column) => verbatim(`${column} = given.${column}`));
  const set = join(Object.keys(computed).length > 0 ? [...copied, assignments(computed)] : copied, ", ");
  const id = verbatim(`${table}.id`);
  // The list of ids tells the planner how few rows there are, which it cannot see in the JSON.
  return sql`update ${verbatim(table)} set ${set} from ${rowsOf(table, rows)} as given
             where ${id} = given.id and ${id} = any(${rows.map((row) => row.id)})`;
}

function verbatim(text: string): Sql {
  return new Sql([text], []);
}

function columnsOf([first = {}]: object[]): string[] {
  return Object.keys(first).map((field) => `"${columnOf(field)}"`);
}

function rowsOf(table: string, rows: object[]): Sql {
  const named = rows.map((row) => Object.fromEntries(Object.entries(row).map(([k, v]) => [columnOf(k), v])));
  return new Sql([`json_populate_recordset(null::${table}, `, "::json)"], [JSON.stringify(named)]);
}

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
export function revive<Fields>(db: Db, entity: EntitySchema, row: unknown): Fields | null {
  if (row === null) return null;
  const fields: Record<string, unknown> = {};
  for (const { name, runtimeType } of db.getMetadata(entity).props) {
    const value = (row as Record<string, unknown>)[columnOf(name)];
    fields[name] = runtimeType === "Date" && value !== null ? new Date(value as string) : value;
  }
  return fields as Fields;
}

/** An entity as plain data, in which an absent value is null and never undefined. */
export type Fields<Entity> = {
  [Name in keyof Entity as Name extends string ? Name : never]-?: Exclude<Entity[Name], undefined>;
};

const columns = new Map<string, string>();

function columnOf(field: string): string {
  let column = columns.get(field);
  if (column === undefined) {
    column = field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    columns.set(field, column);
  }
  return column;
}
