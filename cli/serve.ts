import { isOpenToAll } from "../config/listen.ts";
import { createLog } from "../config/log.ts";
import { VERSION } from "../config/package.ts";
import { loadSettings, type Settings } from "../config/settings.ts";
import { holdEmbeddedState, provideDatabase, provideTemporal } from "./backends.ts";
import { assertPortFree } from "./embedded/ports.ts";
import { Lifetime } from "./lifetime.ts";
import type { Process, Role } from "./roles.ts";

/** Runs until a signal comes or a part fails, then stops all that it started. */
export function serve(role: Role): Promise<void> {
  return run(async (process) => {
    const { settings, log, lifetime } = process;
    checkSettingsFor(role, settings);
    if (settings.database.url === null || settings.temporal.address === null)
      await holdEmbeddedState(settings, lifetime);
    const { host, port, workerPort } = settings.listen;
    if (role !== "worker") await assertPortFree(host, port, "PORT");
    else if (workerPort !== null) await assertPortFree(host, workerPort, "WORKER_PORT");

    // Side by side, but all settled before a failure unwinds, so that nothing starts after the stop.
    const starts = [
      provideDatabase(settings, lifetime),
      provideTemporal(settings, lifetime, log),
      import("./roles.ts"),
    ] as const;
    await Promise.allSettled(starts);
    const [database, temporal, { startRole }] = await Promise.all(starts);
    if (!lifetime.stopping.aborted) {
      const url = await startRole(role, process, { database, temporal });
      const embeddedDatabase = database.embedded ? database.url : undefined;
      announce(process, {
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
  return run(async ({ settings, log, lifetime }) => {
    if (settings.database.url === null) await holdEmbeddedState(settings, lifetime);
    const { openDatabase } = await import("./connect.ts");
    await openDatabase(await provideDatabase(settings, lifetime), lifetime, log);
    log.info("the database is up to date");
  });
}

async function run(work: (process: Process) => Promise<void>): Promise<void> {
  const settings = loadSettings(process.env, process.cwd());
  const log = createLog(settings.log);
  const lifetime = new Lifetime();
  try {
    await work({ settings, log, lifetime });
  } finally {
    await lifetime.stop((err) => log.warn({ err }, "a part did not stop cleanly"));
  }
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

/** For people on standard error, where no log level hides it, and for programs in the log. */
function announce({ log }: Process, addresses: Record<string, string | undefined>): void {
  const lines = Object.entries(addresses).flatMap(([name, url]) =>
    url ? `  ${LABELS[name]?.padEnd(16)} ${url}` : [],
  );
  if (!process.stdout.isTTY) log.info(addresses, "ready");
  console.error(`\nPollite ${VERSION} is ready.\n${lines.join("\n")}\n`);
}
