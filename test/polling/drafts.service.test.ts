import { expect, onTestFinished, test } from "vitest";
import { draftEdits, editSources } from "../../entities/source/edit.ts";
import { loadSettings } from "../../platform/config/settings.ts";
import { query } from "../../platform/db/query.ts";
import { sql } from "../../platform/db/sql.ts";
import { transaction } from "../../platform/db/transaction.ts";
import { connectToEmptyDatabase } from "../platform/empty-database.ts";

test("a bulk edit applies to the sources as they are, though some have changed since it was drafted", async () => {
  const { orm } = await connectToEmptyDatabase(onTestFinished);
  await orm.migrator.up();
  const db = orm.em.fork();
  const { source: settings } = loadSettings({}, process.cwd());
  const add = (name: string) =>
    query(
      db,
      sql`insert into sources (url, host, label, tags) values (${`http://${name}.test/`}, ${`${name}.test`}, ${name}, '{old}')`,
    );
  for (const name of ["kept", "retagged", "untagged"]) await add(name);
  await query(
    db,
    sql`insert into sources (url, host, tags) select 'http://many.test/' || n, 'many.test', '{old}' from generate_series(1, 1000) n`,
  );

  const edit = [{ tag: "old" }, ({ tags }) => ({ tags: [...tags, "new"] }), settings] as const;
  const drafts = await draftEdits(db, ...edit);
  expect(drafts.flatMap(({ rows }) => rows)).toHaveLength(1003);
  await query(db, sql`update sources set tags = '{old,other}' where label = 'retagged'`);
  await query(db, sql`update sources set tags = '{}' where label = 'untagged'`);
  await add("added");

  expect(await transaction(db, (tx) => editSources(tx, ...edit, drafts))).toMatchObject({ updated: 1003 });
  expect(
    await query(db, sql`select label, tags from sources where label is not null order by label`),
  ).toEqual([
    { label: "added", tags: ["old", "new"] },
    { label: "kept", tags: ["old", "new"] },
    { label: "retagged", tags: ["old", "other", "new"] },
    { label: "untagged", tags: [] },
  ]);
});
