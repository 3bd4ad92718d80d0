import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import type * as source from "../../cli/embedded/database.ts";
import { callElsewhere, compiled, scratchFolder } from "./scratch.ts";

// A thread cannot load TypeScript.
const { startEmbeddedDatabase }: typeof source = await import(compiled("database"));

const dataDir = mkdtempSync(join(tmpdir(), "pollite-test-"));
let database: source.EmbeddedDatabase;

beforeAll(async () => {
  // What a kill in the middle of the first start leaves behind.
  mkdirSync(join(dataDir, "postgres.draft"));
  writeFileSync(join(dataDir, "postgres.draft", "PG_VERSION"), "1");
  database = await startEmbeddedDatabase(dataDir);
});

afterAll(async () => {
  await database.stop();
  rmSync(dataDir, { recursive: true });
});

async function connect(url = database.url) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

const firstValue = async (client: pg.Client, sql: string, values?: unknown[]) =>
  (await client.query({ text: sql, values, rowMode: "array" })).rows[0]?.[0];

test("an interrupted first start leaves nothing in the way", async () => {
  expect(await firstValue(await connect(), "select 1")).toBe(1);
  expect(existsSync(join(dataDir, "postgres.draft"))).toBe(false);
});

test("concurrent clients get their own answers, through errors and rollbacks", async () => {
  const clients = await Promise.all([0, 1, 2, 3].map(() => connect()));
  await clients[0]?.query("create table kept (n int primary key)");
  await Promise.all(
    clients.map(async (client, c) => {
      for (let n = c * 100; n < c * 100 + 40; n++) {
        expect(await firstValue(client, `select $1::int + ${n}`, [n])).toBe(2 * n);
        await expect(client.query("select 1 / $1::int", [0])).rejects.toThrow("division by zero");
        await client.query("begin");
        await client.query("insert into kept values ($1)", [n]);
        if (n % 2)
          await expect(client.query("insert into kept values ($1)", [n])).rejects.toThrow("duplicate key");
        await client.query("commit");
      }
    }),
  );
  expect(await firstValue(await connect(), "select array[count(*), sum(n % 2)]::int[] from kept")).toEqual([
    80, 0,
  ]);
});

test("the transaction of a client that vanishes is rolled back", async () => {
  const [vanishing, other] = [await connect(), await connect()];
  await vanishing.query("begin; create table half_done ()");
  const seen = firstValue(other, "select to_regclass('half_done')");
  vanishing.connection.stream.destroy();
  expect(await seen).toBeNull();
});

test("a value of many megabytes goes there and back", async () => {
  const text = "é0123456".repeat(1_000_000);
  expect((await firstValue(await connect(), "select $1::text", [text])) === text).toBe(true);
});

test("tables are vacuumed and analysed unasked, but not inside a client's transaction", async () => {
  const client = await connect();
  await client.query("create table growing as select generate_series(1, 5000) n");
  await client.query("begin; delete from growing where n > 3000");
  await sleep(2200);
  await client.query("commit");
  const estimate = () => firstValue(client, "select reltuples from pg_class where relname = 'growing'");
  await expect.poll(estimate, { timeout: 60_000 }).toBe(3000);
  expect(
    await firstValue(client, "select vacuum_count > 0 from pg_stat_user_tables where relname = 'growing'"),
  ).toBe(true);
});

test("a long log is checkpointed unasked", async () => {
  const client = await connect();
  const before = await firstValue(client, "select pg_current_wal_insert_lsn()");
  await client.query(
    "select pg_logical_emit_message(true, 'filler', repeat('x', 1000000)) from generate_series(1, 40)",
  );
  const checkpointed = () =>
    firstValue(client, "select redo_lsn > $1 from pg_control_checkpoint()", [before]);
  await expect.poll(checkpointed, { timeout: 60_000 }).toBe(true);
});

test("commits outlive a stop and a kill, and an open transaction does not", async () => {
  await (await connect()).query("create table log as select 'before stop' as entry");
  await database.stop();
  expect(await Promise.race([database.failed, sleep(10, "not failed")])).toBe("not failed");

  const doomed = callElsewhere<{ url: string }>("database", "startEmbeddedDatabase", dataDir);
  const client = await connect((await doomed.result()).url);
  await client.query("insert into log values ('before kill')");
  await client.query("begin; insert into log values ('never committed')");
  await doomed.kill();

  database = await startEmbeddedDatabase(dataDir);
  expect(await firstValue(await connect(), "select array_agg(entry) from log")).toEqual([
    "before stop",
    "before kill",
  ]);
});

test("a damaged database stops the start, and the message names its folder", async () => {
  const damaged = scratchFolder();
  mkdirSync(join(damaged, "postgres"));
  writeFileSync(join(damaged, "postgres", "PG_VERSION"), "1");
  await expect(startEmbeddedDatabase(damaged)).rejects.toThrow(`${join(damaged, "postgres")} did not start`);
});
