import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import type { DatabaseOptions } from "../entities/database.ts";
import { holdDataDir } from "./embedded/data-dir.ts";
import { startEmbeddedDatabase } from "./embedded/database.ts";
import { startEmbeddedTemporal } from "./embedded/temporal.ts";
import { findTemporalCli } from "./embedded/temporal-cli.ts";
import type { Lifetime } from "./lifetime.ts";

export async function holdEmbeddedState({ dataDir }: Settings, lifetime: Lifetime): Promise<void> {
  const { release } = await holdDataDir(dataDir);
  lifetime.add({ stop: release });
}

/** The database that is set, or else the embedded one, started. */
export async function provideDatabase(
  { database, dataDir }: Settings,
  lifetime: Lifetime,
): Promise<DatabaseOptions> {
  const { url, poolSize } = database;
  if (url !== null) return { url, poolSize, embedded: false };
  const embedded = await startEmbeddedDatabase(dataDir);
  lifetime.add(embedded);
  return { url: embedded.url, poolSize, embedded: true };
}

/** The address that is set, or else that of the embedded server, started. */
export async function provideTemporal(
  { temporal, dataDir }: Settings,
  lifetime: Lifetime,
  log: Log,
): Promise<string> {
  if (temporal.address !== null) return temporal.address;
  const { port, uiPort } = temporal.embedded;
  const cli = await findTemporalCli({
    configured: temporal.embedded.cli,
    say: (line) => console.error(line),
  });
  const embedded = await startEmbeddedTemporal({
    cli,
    dataDir,
    port,
    uiPort,
    namespace: temporal.namespace,
    log: (line) => log.debug({ line }, "temporal server"),
  });
  lifetime.add(embedded);
  return embedded.address;
}
