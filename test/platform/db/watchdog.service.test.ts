import pg from "pg";
import { pino } from "pino";
import { describe, expect, onTestFinished, test } from "vitest";
import { connectDatabase } from "../../../entities/database.ts";
import { isDatabaseReachable } from "../../../platform/db/connect.ts";
import { isDatabaseOutage } from "../../../platform/db/outage.ts";
import { query } from "../../../platform/db/query.ts";
import { prepared, sql } from "../../../platform/db/sql.ts";
import { maintenance, transaction } from "../../../platform/db/transaction.ts";
import { endAbandonedTransactions } from "../../../platform/db/watchdog.ts";
import { createDatabase, postgresUrl, runSql } from "../../support/database.ts";
import { eventually, sleep } from "../../support/eventually.ts";
import { PolliteProcess } from "../../support/process.ts";
import { ON_POSTGRES } from "../../support/service.ts";
import { Link } from "./link.ts";
import { BEHIND_PGBOUNCER, hasPgBouncer, startPgBouncer } from "./pgbouncer.ts";

const WAITING = "waiting for a lock that another database session holds";

describe.each([
  { title: ON_POSTGRES, runs: Boolean(postgresUrl), isPooled: false },
  { title: `${ON_POSTGRES}, ${BEHIND_PGBOUNCER}`, runs: hasPgBouncer, isPooled: true },
])("$title", ({ runs, isPooled }) => {
  async function emptyDatabase() {
    const { url: directUrl, drop } = await createDatabase(postgresUrl as string);
    onTestFinished(async () => void (await drop()));
    const pooler = isPooled ? await startPgBouncer(directUrl) : null;
    onTestFinished(() => pooler?.stop());
    return { directUrl, url: pooler?.url ?? directUrl };
  }

  async function connectThroughLink() {
    const { url, directUrl } = await emptyDatabase();
    const link = new Link();
    const deadlinesMs = { check: 50, lost: 500, lockWait: 500 };
    const orm = await connectDatabase(
      { url: await link.open(url), poolSize: 4, embedded: false },
      { log: pino({ level: "silent" }), stopping: new AbortController().signal, deadlinesMs },
    );
    onTestFinished(async () => {
      link.close();
      await orm.close(true);
    });
    return { db: orm.em.fork(), link, directUrl };
  }

  async function holdLock(url: string, key: number) {
    const holder = new pg.Client(url).on("error", () => {});
    await holder.connect();
    await holder.query("select pg_advisory_lock($1)", [key]);
    return holder;
  }

  const failure = (work: Promise<unknown>) => work.then(expect.unreachable, (error) => error);

  test.runIf(runs)("a statement on a silent link fails as an outage, and a healed link works", async () => {
    const { db, link } = await connectThroughLink();
    await Promise.all([1, 2].map(() => query(db, sql`select pg_sleep(0.1)`)));
    link.cut();
    const errors = await Promise.all(
      [query(db, sql`select`), transaction(db, (tx) => tx.execute("select"))].map(failure),
    );
    expect(errors.map(isDatabaseOutage)).toEqual([true, true]);
    expect(isDatabaseReachable(db)).toBe(false);

    link.heal();
    await eventually(() => expect(isDatabaseReachable(db)).toBe(true));
    expect(await query(db, sql`select 1 as one`)).toEqual([{ one: 1 }]);
  });

  test.runIf(runs)("one dead connection takes the idle ones with it, though new ones work", async () => {
    const { db, link } = await connectThroughLink();
    await Promise.all([1, 2, 3].map(() => query(db, sql`select pg_sleep(0.1)`)));
    link.cut();
    link.heal();
    expect(isDatabaseOutage(await failure(query(db, sql`select`)))).toBe(true);
    expect(await Promise.all([1, 2, 3].map(() => query(db, sql`select`)))).toHaveLength(3);
  });

  test.runIf(runs)("a slow statement is not taken for a dead connection", async () => {
    const { db } = await connectThroughLink();
    expect(await query(db, sql`select 1 as one from pg_sleep(1.5)`)).toEqual([{ one: 1 }]);
  });

  test.runIf(runs)("a wait for a lock has a deadline, except in maintenance", async () => {
    const { db, directUrl } = await connectThroughLink();
    const holder = await holdLock(directUrl, 1);
    const lock = sql`select from pg_advisory_xact_lock(1)`;
    const patient = maintenance(db, (tx) => query(tx, lock));
    expect(await failure(query(db, lock))).toMatchObject({ code: "57014" });
    await sleep(300);
    await holder.end();
    expect(await patient).toHaveLength(1);
  });

  test.runIf(runs)("the locks of a transaction that was cut off are freed by another process", async () => {
    const { db, link, directUrl } = await connectThroughLink();
    await runSql(directUrl, "create table notes as select 1 as id");
    const other = await connectDatabase({ url: directUrl, poolSize: 1, embedded: false });
    onTestFinished(() => other.close());
    await failure(
      transaction(db, async (tx) => {
        await query(tx, sql`update notes set id = 2`);
        link.cut();
      }),
    );
    const lock = () => runSql(directUrl, "select id from notes for update nowait");
    expect(await endAbandonedTransactions(other.em, 3600)).toBe(0);
    expect(await failure(lock())).toMatchObject({ code: "55P03" });
    expect(await endAbandonedTransactions(other.em, 0.1)).toBe(1);
    expect(await eventually(lock)).toEqual([{ id: 1 }]);
  });

  test.runIf(runs)("a statement stays prepared only on a session of its own", async () => {
    const { db } = await connectThroughLink();
    const count = prepared(sql`select count(*) from pg_prepared_statements, pg_sleep(0.01)`);
    const counts = await Promise.all(Array.from({ length: 20 }, () => query(db, count)));
    expect(counts.flat()).toEqual(Array(20).fill({ count: isPooled ? 0 : 1 }));
  });

  test.runIf(runs)("migrate says that it waits for a lock, ends on SIGTERM, and leaves no lock", async () => {
    const { url, directUrl } = await emptyDatabase();
    const holder = await holdLock(directUrl, 0x706f6c6c);
    const [stopped, patient] = [1, 2].map(() => new PolliteProcess(["migrate"], { DATABASE_URL: url }));
    for (const run of [stopped, patient]) await eventually(() => expect(run.logged(WAITING)).toHaveLength(1));
    expect(await stopped.stop()).toBe(1);
    expect(stopped.output).toContain("Stopped while waiting for a lock");

    await holder.end();
    expect(await patient.exited, patient.output).toBe(0);
    const locks = `select from pg_locks join pg_database on oid = database
                   where locktype = 'advisory' and datname = current_database()`;
    await eventually(async () => expect(await runSql(directUrl, locks)).toEqual([]), 10_000);
  });
});
