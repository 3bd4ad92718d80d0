import { isOpenToAll } from "../platform/config/listen.ts";
import { VERSION } from "../platform/config/package.ts";
import type { Settings } from "../platform/config/settings.ts";
import { watchDisk } from "../platform/embedded/disk-space.ts";
import { assertPortFree } from "../platform/embedded/ports.ts";
import { holdEmbeddedState, provideDatabase, provideTemporal } from "./backends.ts";
import { type Runtime, runProcess } from "./process.ts";
import type { Role } from "./roles.ts";

/** Runs until a signal comes or a part fails, then stops all that it started. */
export function serve(role: Role): Promise<void> {
  return runProcess(async (runtime) => {
    const { settings, log, lifetime } = runtime;
    checkSettingsFor(role, settings);
    const embedsAny = settings.database.url === null || settings.temporal.address === null;
    const dataDirLock = embedsAny ? await holdEmbeddedState(runtime) : null;
    const disk = embedsAny ? watchDisk(settings.dataDir, log) : null;
    if (disk !== null) lifetime.add(disk);
    const { host, port, workerPort } = settings.listen;
    if (role !== "worker") await assertPortFree(host, port, "PORT");
    else if (workerPort !== null) await assertPortFree(host, workerPort, "WORKER_PORT");

    // These start together. A failure is thrown only once all have ended, so that nothing starts after the stop.
    const starts = [provideDatabase(runtime), provideTemporal(runtime), import("./roles.ts")] as const;
    await Promise.allSettled(starts);
    const [database, temporal, { startRole }] = await Promise.all(starts);
    if (!lifetime.stopping.aborted) {
      const url = await startRole(role, runtime, { database, temporal, disk });
      const embeddedDatabase = database.embedded ? database.url : undefined;
      // `pollite backup` finds the database by this.
      if (embeddedDatabase) dataDirLock?.publish(embeddedDatabase);
      announce(runtime, {
        [role === "worker" ? "health" : "api"]: url,
        temporalUi: settings.temporal.uiUrl,
        embeddedDatabase,
      });
    }
    await lifetime.ended();
    log.info("stopping once the polls in flight are done; a second signal stops at once");
  });
}

export function migrateOnly(): Promise<void> {
  return runProcess(async (runtime) => {
    if (runtime.settings.database.url === null) await holdEmbeddedState(runtime);
    const { openDatabase } = await import("./connect.ts");
    await openDatabase(await provideDatabase(runtime), runtime);
    runtime.log.info("the database is up to date");
  });
}

function checkSettingsFor(role: Role, { listen, database, temporal }: Settings): void {
  if (isOpenToAll(listen)) {
    throw new Error(
      `HOST is ${JSON.stringify(listen.host)}, which other machines can reach: set API_KEY, or use 127.0.0.1.`,
    );
  }
  const missing = [
    database.url === null && "DATABASE_URL",
    temporal.address === null && "TEMPORAL_ADDRESS",
  ].filter(Boolean);
  if (role !== "start" && missing.length > 0) {
    throw new Error(
      `pollite ${role} needs ${missing.join(" and ")}. Only pollite start runs the embedded services.`,
    );
  }
}

const LABELS: Record<string, string> = {
  api: "API",
  health: "Health, metrics",
  temporalUi: "Temporal Web UI",
  embeddedDatabase: "Database",
};

/** Prints the addresses on standard error, where no log level hides them, and logs them for programs. */
function announce({ log }: Runtime, addresses: Record<string, string | undefined>): void {
  const lines = Object.entries(addresses).flatMap(([name, url]) =>
    url ? `  ${LABELS[name]?.padEnd(16)} ${url}` : [],
  );
  if (!process.stdout.isTTY) log.info(addresses, "ready");
  console.error(`\nPollite ${VERSION} is ready.\n${lines.join("\n")}\n`);
}
