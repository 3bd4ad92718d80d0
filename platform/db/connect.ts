import type { Configuration } from "@mikro-orm/core";
import { MikroORM, type Options } from "@mikro-orm/postgresql";
import type pg from "pg";
import { allowPreparedStatements } from "./prepared.ts";
import type { Db } from "./query.ts";
import { APPLICATION_NAME } from "./transaction.ts";
import { ABANDONED_AFTER_SECONDS, Watchdog, type WatchdogOptions } from "./watchdog.ts";

/** JIT compilation costs Pollite's short statements far more than it saves. */
const SERVER_SETTINGS = `set idle_in_transaction_session_timeout = '${ABANDONED_AFTER_SECONDS}s'; set jit = off`;

export interface DatabaseOptions {
  url: string;
  poolSize: number;
  embedded: boolean;
}

const pools = new WeakMap<Configuration, { watchdog: Watchdog | null; isBehindPooler: boolean }>();

/** Opens the pool. The embedded database runs inside this process, so only a server's connections are watched. */
export async function connect(
  { url, poolSize, embedded }: DatabaseOptions,
  schema: Options,
  watching?: WatchdogOptions,
): Promise<MikroORM> {
  const watchdog = embedded || watching === undefined ? null : new Watchdog(url, watching);
  const pool = { watchdog, isBehindPooler: false };
  const orm = await MikroORM.init({
    ...schema,
    // The driver connects by the URL alone, `sslmode` and all. The migrator still demands a name, and
    // creates that database if it is missing, so it gets one that every server has.
    dbName: "template0",
    driverOptions: {
      connection: {
        connectionString: url,
        application_name: APPLICATION_NAME,
        connectionTimeoutMillis: 3000,
        keepAlive: true,
      },
      log: { warn: () => {}, error: () => {} },
    },
    pool: {
      min: 1,
      // The embedded database is one session, so more connections would only queue there.
      max: embedded ? 1 : poolSize,
      afterCreate: (connection: pg.Client, done: (error?: Error) => void) => {
        watchdog?.watch(connection);
        setUpSession(connection, embedded).then((isShared) => {
          pool.isBehindPooler = isShared;
          done();
        }, done);
      },
    },
    ensureDatabase: false,
    discovery: { disableDynamicFileAccess: true },
  });
  pools.set(orm.config, pool);
  if (watchdog !== null) {
    const { client } = orm.em.getConnection().getKnex();
    client.pool.on("createFail", () => watchdog.suspect());
    void watchdog.run(() => client.pool !== undefined);
  }
  return orm;
}

/**
 * A pooler in transaction mode lends each transaction another session, which other programs use too. It carries the
 * time zone along, but no other setting and no prepared statement. Returns whether there is such a pooler.
 */
async function setUpSession(connection: pg.Client, embedded: boolean): Promise<boolean> {
  await connection.query("set timezone = 'UTC'");
  if (!embedded) {
    if (await isPooled(connection)) return true;
    await connection.query(SERVER_SETTINGS);
  }
  allowPreparedStatements(connection);
  return false;
}

/** A pooler shows itself by giving each client a made-up process id. */
async function isPooled(connection: pg.Client): Promise<boolean> {
  const { rows } = await connection.query("select pg_backend_pid() as pid");
  return rows[0].pid !== (connection as pg.Client & { processID: number }).processID;
}

/** How many statements can run at once. */
export function connectionsOf(db: Db): number {
  return db.config.get("pool")?.max ?? 1;
}

/** What this process has last seen of the database. It sends nothing. */
export function isDatabaseReachable(db: Db): boolean {
  return pools.get(db.config)?.watchdog?.isReachable ?? true;
}

export function isBehindPooler(db: Db): boolean {
  return pools.get(db.config)?.isBehindPooler ?? false;
}
