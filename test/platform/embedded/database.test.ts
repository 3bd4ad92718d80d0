import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { APPLICATION_NAME } from "../../../platform/db/transaction.ts";
import type * as source from "../../../platform/embedded/database.ts";
import { copyDatabase } from "../../../platform/embedded/database-copy.ts";
import { prepareSocket } from "../../../platform/embedded/database-socket.ts";
import { openPglite } from "../../../platform/embedded/pglite.ts";
import { callElsewhere, compiled, scratchFolder } from "./scratch.ts";

const syncedInodes = vi.hoisted((): number[] => []);
vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  const fsyncSync = (descriptor: number) => {
    fs.fsyncSync(descriptor);
    syncedInodes.push(fs.fstatSync(descriptor).ino);
  };
  return { ...fs, fsyncSync };
});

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

const connectAsPollite = () => connect(`${database.url}?application_name=${APPLICATION_NAME}`);

const firstValue = async (client: pg.Client, sql: string, values?: unknown[]) =>
  (await client.query({ text: sql, values, rowMode: "array" })).rows[0]?.[0];

test("an interrupted first start leaves nothing in the way", async () => {
  expect(await firstValue(await connect(), "select 1")).toBe(1);
  expect(existsSync(join(dataDir, "postgres.draft"))).toBe(false);
});

test("only its own user can reach its socket or read its files", () => {
  const socketFolder = decodeURIComponent(new URL(database.url).hostname);
  expect(socketFolder).toBe(join(dataDir, "socket"));
  for (const folder of [socketFolder, join(dataDir, "postgres")])
    expect(statSync(folder).mode & 0o777).toBe(0o700);
});

test("a DATA_DIR that is too long for a socket's path gets a private folder elsewhere", async () => {
  const socket = await prepareSocket(join(dataDir, "a folder".repeat(20)));
  expect(socket.path.length).toBeLessThan(100);
  expect(statSync(dirname(socket.path)).mode & 0o777).toBe(0o700);
  await socket.remove();
  expect(existsSync(dirname(socket.path))).toBe(false);
});

test("concurrent clients get their own answers, through errors and rollbacks", async () => {
  const clients = await Promise.all([0, 1, 2, 3].map(connectAsPollite));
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

test("a copy of a database that is being written has whole transactions, up to the latest", async () => {
  const client = await connect();
  await client.query("create table pairs (n int)");
  const insertPair = (n: number) =>
    client.query(`insert into pairs values (${n}); insert into pairs values (-${n})`);
  await insertPair(1);
  const folder = scratchFolder();
  let isCopied = false;
  const copying = copyDatabase({ dataDir, url: database.url }, folder, new AbortController().signal).finally(
    () => {
      isCopied = true;
    },
  );
  for (let n = 2; !isCopied; n++) await insertPair(n);
  await copying;

  const copy = await openPglite(join(folder, "postgres"));
  onTestFinished(() => copy.close());
  const { rows } = await copy.query(
    "select sum(n)::int, count(*) = 2 * max(n) as gapless, max(n) > 1 as late from pairs",
  );
  expect(rows).toEqual([{ sum: 0, gapless: true, late: true }]);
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

describe("an outside client", () => {
  test.for([
    "select pg_catalog.set_config('search_path', '', false)",
    "set default_transaction_read_only = on",
    "set session characteristics as transaction isolation level serializable",
    "set datestyle = 'German'; set timezone = 'Asia/Tokyo'",
    "set client_encoding = 'LATIN1'",
    "set role pg_monitor",
    "set session authorization pg_monitor",
    "create temp table notes (other int)",
    "deallocate all",
    "discard all",
  ])("does not change Pollite's session by: %s", async (command) => {
    const [pollite, outsider] = [await connectAsPollite(), await connect()];
    await pollite.query("create table if not exists notes (text text, at timestamptz)");
    const write = {
      name: randomUUID(),
      text: "insert into notes values ($1, $2) returning text, at::text, current_setting('transaction_isolation')",
      values: ["한국어", new Date(0)],
      rowMode: "array",
    };
    const written = [["한국어", "1970-01-01 00:00:00+00", "read committed"]];
    expect((await pollite.query(write)).rows).toEqual(written);
    await outsider.query(command);
    expect((await pollite.query(write)).rows).toEqual(written);
    await outsider.query("select 1");
    await outsider.end();
    expect((await pollite.query(write)).rows).toEqual(written);
  });

  test("keeps its own settings and prepared statements while others use the database", async () => {
    const [one, other] = [await connect(), await connect()];
    await one.query("set timezone = 'Asia/Tokyo'; set role pg_monitor");
    const ask = async (client: pg.Client) =>
      (
        await client.query({
          name: "same",
          text: "select current_setting($1), user",
          values: ["timezone"],
          rowMode: "array",
        })
      ).rows;
    for (let round = 0; round < 2; round++) {
      expect(await ask(one)).toEqual([["Asia/Tokyo", "pg_monitor"]]);
      expect(await ask(other)).toEqual([["UTC", "postgres"]]);
    }
  });

  test("is disconnected and rolled back if it leaves a transaction open", async () => {
    const [pollite, outsider] = [await connectAsPollite(), await connect()];
    const told = once(outsider, "error");
    await outsider.query("begin; create table forgotten ()");
    expect(await firstValue(pollite, "select to_regclass('forgotten')")).toBeNull();
    expect((await told)[0].message).toContain("idle for 5 s");
  });

  test("is refused COPY FROM STDIN, and stays connected", async () => {
    const outsider = await connect();
    await outsider.query("create table copied (n int)");
    await expect(outsider.query("copy copied from stdin")).rejects.toThrow("cannot read COPY data");
    expect(await firstValue(outsider, "select count(*)::int from copied")).toBe(0);
  });

  test("that crashes the database makes it start again at the same address", async () => {
    const outsider = await connect();
    await outsider.query("create table survivor as select 1 as n");
    const disconnected = new Promise((resolve) => outsider.on("end", resolve));
    // Only a simple query's COPY is refused. In a prepared statement, PostgreSQL meets the end of its input.
    await expect(outsider.query({ name: "copy", text: "copy survivor from stdin" })).rejects.toThrow(
      "unexpected EOF",
    );
    await disconnected;
    const read = async () => firstValue(await connectAsPollite(), "select n from survivor");
    await expect.poll(read, { timeout: 60_000, interval: 300 }).toBe(1);
  });
});

test("each commit syncs the log, a checkpoint syncs the table, and a read syncs nothing", async () => {
  await database.stop();
  // In this thread, where the calls can be watched.
  const db = await openPglite(join(dataDir, "postgres"));
  onTestFinished(() => db.close());
  await db.exec("create table synced (n int); checkpoint");
  const syncsDuring = async (work: () => Promise<unknown>) => {
    syncedInodes.length = 0;
    await work();
    return [...syncedInodes];
  };
  const inodeOf = async (path: string) => {
    const { rows } = await db.query<{ path: string }>(`select ${path} as path`);
    return statSync(join(dataDir, "postgres", rows[0]?.path as string)).ino;
  };
  await db.exec("select pg_switch_wal(); insert into synced values (0)");
  const log = await inodeOf("'pg_wal/' || pg_walfile_name(pg_current_wal_lsn())");

  const commits = await syncsDuring(async () => {
    for (let n = 0; n < 50; n++) await db.query("insert into synced values ($1)", [n]);
  });
  expect(commits).toEqual(Array(50).fill(log));
  expect(await syncsDuring(() => db.query("select count(*) from synced"))).toEqual([]);
  expect(await syncsDuring(() => db.exec("checkpoint"))).toContain(
    await inodeOf("pg_relation_filepath('synced')"),
  );
});
