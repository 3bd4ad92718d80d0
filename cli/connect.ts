import type { Client } from "@temporalio/client";
import type { Log } from "../config/log.ts";
import type { TemporalSettings } from "../config/temporal.ts";
import { keepPositionsRising } from "../entities/change-position.ts";
import { connectDatabase, type DatabaseOptions, migrate } from "../entities/database.ts";
import { probeDatabase } from "../entities/outage.ts";
import type { Db } from "../entities/query.ts";
import { connectTemporal, installSearchAttributes } from "../worker/temporal-client.ts";
import type { Lifetime } from "./lifetime.ts";

/** Connects and migrates. */
export async function openDatabase(options: DatabaseOptions, lifetime: Lifetime, log: Log): Promise<Db> {
  if (!options.embedded) {
    await probeDatabase(options.url, 10_000).catch((error) => {
      throw new Error(
        `Could not connect to the PostgreSQL server at DATABASE_URL: ${error.message || error.code}`,
      );
    });
  }
  const orm = await connectDatabase(options);
  lifetime.add({ stop: () => orm.close(true) });
  const migrations = await migrate(orm, options);
  if (migrations.length > 0) log.info({ migrations }, "migrated the database");
  const db = orm.em.fork();
  await keepPositionsRising(db);
  return db;
}

export async function openTemporal(
  address: string,
  settings: TemporalSettings,
  lifetime: Lifetime,
): Promise<Client> {
  const client = await connectTemporal(address, settings).catch((error) => {
    throw new Error(
      `Could not connect to Temporal at ${address} (TEMPORAL_ADDRESS): ${error.cause?.message ?? error.message}`,
    );
  });
  lifetime.add({ stop: () => client.connection.close() });
  await installSearchAttributes(client);
  return client;
}
