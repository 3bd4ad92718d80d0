import { expect, test } from "vitest";
import { runSql } from "../support/database.ts";
import { connectToEmptyDatabase } from "./empty-database.ts";

/** One line for each column, index, key, foreign key and check, in PostgreSQL's own words. */
const SCHEMA = `
  with tables as (
    select oid, relname from pg_class
    where relnamespace = 'public'::regnamespace and relkind = 'r' and relname <> 'mikro_orm_migrations')
  select concat_ws(' ', relname || '.' || attname, format_type(atttypid, atttypmod),
      'collate ' || nullif(collname, 'default'), case when attnotnull then 'not null' end,
      'default ' || pg_get_expr(adbin, adrelid), 'identity ' || nullif(attidentity::text, '')) as line
  from tables join pg_attribute on attrelid = tables.oid and attnum > 0 and not attisdropped
    left join pg_attrdef on adrelid = attrelid and adnum = attnum
    left join pg_collation on pg_collation.oid = attcollation
  union all
  select pg_get_indexdef(indexrelid) from tables join pg_index on indrelid = tables.oid
  union all
  select relname || ' ' || pg_get_constraintdef(pg_constraint.oid)
  from tables join pg_constraint on conrelid = tables.oid and contype in ('p', 'f', 'c')
  order by 1`;

test("the entities declare exactly the schema that the migrations make", async ({ onTestFinished }) => {
  const { url, orm } = await connectToEmptyDatabase(onTestFinished);
  const schema = async () => (await runSql(url, SCHEMA)).map(({ line }) => line);

  await orm.migrator.up();
  const migrated = await schema();
  await runSql(url, "drop schema public cascade; create schema public");
  await runSql(url, await orm.schema.getCreateSchemaSQL({ wrap: false }));

  expect(migrated).toContain("articles FOREIGN KEY (source_id) REFERENCES sources(id) ON DELETE CASCADE");
  expect(await schema()).toEqual(migrated);
});
