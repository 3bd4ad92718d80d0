import type { DatabaseOptions } from "../platform/db/connect.ts";
import { holdDataDir } from "../platform/embedded/data-dir.ts";
import { startEmbeddedDatabase } from "../platform/embedded/database.ts";
import type { FolderLock } from "../platform/embedded/folder-lock.ts";
import { startEmbeddedTemporal } from "../platform/embedded/temporal.ts";
import { findTemporalCli } from "../platform/embedded/temporal-cli.ts";
import type { Runtime } from "./process.ts";

export interface DatabaseBackend extends DatabaseOptions {
  /** False while the embedded database starts again after a crash. */
  isUp(): boolean;
}

/** Locks DATA_DIR until the process stops. */
export async function holdEmbeddedState({ settings, lifetime }: Runtime): Promise<FolderLock> {
  const lock = await holdDataDir(settings.dataDir);
  lifetime.add({ stop: lock.release });
  return lock;
}

/** The database at DATABASE_URL. If that is unset, this starts the embedded one, so lock DATA_DIR first. */
export async function provideDatabase({ settings, lifetime, log }: Runtime): Promise<DatabaseBackend> {
  const { url, poolSize } = settings.database;
  if (url !== null) return { url, poolSize, embedded: false, isUp: () => true };
  const embedded = await startEmbeddedDatabase(settings.dataDir, ({ message }) =>
    log.error({ cause: message }, "the embedded database crashed, and starts again as soon as it can"),
  );
  lifetime.add(embedded);
  return { url: embedded.url, poolSize, embedded: true, isUp: embedded.isUp };
}

/** TEMPORAL_ADDRESS. If that is unset, this starts the embedded server and gives its address. */
export async function provideTemporal({ settings, lifetime, log }: Runtime): Promise<string> {
  const { temporal, dataDir } = settings;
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
    // An installation that is large enough to keep Temporal busy has a database server.
    saves: settings.database.url === null ? "memory" : "cpu",
    log: (line) => log.debug({ line }, "temporal server"),
  });
  lifetime.add(embedded);
  return embedded.address;
}
