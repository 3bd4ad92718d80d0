import { randomUUID } from "node:crypto";
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startEmbeddedDatabase } from "../../dist/cli/embedded/database.js";
import { connectDatabase } from "../../entities/database.ts";
import { createDatabase, postgresUrl, runSql } from "../support/database.ts";
import { PolliteProcess } from "../support/process.ts";
import { ON_POSTGRES } from "../support/service.ts";

async function emptyDatabase() {
  if (postgresUrl) return createDatabase(postgresUrl);
  const { url, stop } = await startEmbeddedDatabase(
    await mkdtemp(join(process.env.TEST_SCRATCH as string, "schema-")),
  );
  return { url, drop: stop };
}

test("one migration adds the three overrides as nullable integers, and the last leaves what the entities say", async ({
  onTestFinished,
}) => {
  const { url, drop } = await emptyDatabase();
  const orm = await connectDatabase({ url, poolSize: 2, embedded: !postgresUrl });
  onTestFinished(async () => {
    await orm.close();
    await drop();
  });
  const columns = () =>
    runSql(
      url,
      "select table_name || '.' || column_name as name, data_type, is_nullable from information_schema.columns where table_schema = 'public' order by 1",
    );

  await orm.migrator.up({ to: "001-polling" });
  await runSql(url, "insert into sources (url) values ('http://a.invalid/')");
  const before = new Set((await columns()).map(({ name }) => name));
  await orm.migrator.up({ to: "002-overrides" });
  expect((await columns()).filter(({ name }) => !before.has(name))).toEqual(
    ["podcasts.max_article_age_days", "sources.max_backoff_hours", "sources.max_failures"].map((name) => ({
      name,
      data_type: "integer",
      is_nullable: "YES",
    })),
  );
  expect(await runSql(url, "select max_failures from sources")).toEqual([{ max_failures: null }]);

  await orm.migrator.up();
  const entities = Object.values(orm.getMetadata().getAll());
  const tables = new Set(entities.map(({ tableName }) => tableName));
  const declared = entities.flatMap(({ tableName, props }) =>
    props.map((prop) => `${tableName}.${prop.fieldNames[0]} ${prop.nullable ? "YES" : "NO"}`),
  );
  const stored = (await columns())
    .filter(({ name }) => tables.has(name.split(".")[0]))
    .map(({ name, is_nullable }) => `${name} ${is_nullable}`);
  expect(stored.sort()).toEqual(declared.sort());
});

test.skipIf(!postgresUrl)(
  `processes that migrate at once need only a database of their own, whatever its name, ${ON_POSTGRES}`,
  async ({ onTestFinished }) => {
    const server = postgresUrl as string;
    const role = `pollite_${randomUUID().replaceAll("-", "")}`;
    const name = `${role}'s feeds`;
    await runSql(server, `create role ${role} login nocreatedb password 'secret'`);
    await runSql(server, `create database "${name}" owner ${role}`);
    onTestFinished(async () => {
      await runSql(server, `drop database "${name}" with (force)`);
      await runSql(server, `drop role ${role}`);
    });
    const url = Object.assign(new URL(server), { username: role, password: "secret", pathname: name }).href;

    const runs = [1, 2, 3].map(() => new PolliteProcess(["migrate"], { DATABASE_URL: url }));
    for (const run of runs) expect(await run.exited, run.output).toBe(0);
    expect(runs.flatMap((run) => run.logged("migrated the database"))).toHaveLength(1);
    expect(await runSql(url, "select from sources")).toEqual([]);
  },
);
