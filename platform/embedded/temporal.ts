import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { diskFullMessage, isDiskFull } from "./disk-space.ts";
import { assertPortFree } from "./ports.ts";
import { devServerArgs, devServerEnv, type Saving } from "./temporal-flags.ts";
import { spawnTethered } from "./tethered-process.ts";

export type EmbeddedTemporalOptions = {
  cli: string;
  dataDir: string;
  port: number;
  uiPort: number;
  namespace: string;
  saves?: Saving;
  /** Gets the server's warnings and errors. */
  log: (line: string) => void;
};

export type EmbeddedTemporal = {
  address: string;
  uiUrl: string;
  stop(): Promise<void>;
  /** Resolves if the server ends without being asked to. */
  failed: Promise<Error>;
};

const LOOPBACK = "127.0.0.1";
const START_TIMEOUT_MS = 60_000;
const STOP_TIMEOUT_MS = 3000;
const PORT_PATIENCE_MS = 1500;
/** Now and then the dev server panics as it starts, and the next start succeeds. */
const STARTS = 3;

/** Starts Temporal's dev server with its Web UI, and resolves once both serve the namespace. */
export async function startEmbeddedTemporal(
  options: EmbeddedTemporalOptions,
  attempt = 1,
): Promise<EmbeddedTemporal> {
  const { port, uiPort } = options;
  if (port === uiPort)
    throw new Error(`TEMPORAL_PORT and TEMPORAL_UI_PORT are both ${port}. Make them differ.`);
  await awaitFreePort(port, "TEMPORAL_PORT");
  await awaitFreePort(uiPort, "TEMPORAL_UI_PORT");

  // The CLI writes its schema only into a new file, so a file from an interrupted first start is useless.
  const folder = resolve(options.dataDir, "temporal");
  const file = join(folder, "temporal.db");
  const unfinished = join(folder, "first-start-unfinished");
  if (existsSync(unfinished) || !existsSync(file)) {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await writeFile(unfinished, "");
    for (const suffix of ["", "-wal", "-shm", "-journal"]) await rm(file + suffix, { force: true });
  }

  const server = launch(options, file);
  try {
    await awaitServing(server, options.namespace);
  } catch (error) {
    await server.stop();
    if ((error as Error).message.includes("; panic:") && attempt < STARTS)
      return startEmbeddedTemporal(options, attempt + 1);
    const advice = (await isDiskFull(folder))
      ? diskFullMessage(options.dataDir)
      : `Check that ${options.cli} is a recent Temporal CLI (TEMPORAL_CLI names another). ` +
        `If its state is damaged, delete ${folder}: sources and articles are kept elsewhere.`;
    throw new Error(`${(error as Error).message} ${advice}`);
  }
  await rm(unfinished, { force: true });
  return server;
}

/** The server of a Pollite that was just killed holds its ports a moment longer. */
async function awaitFreePort(port: number, variableName: string): Promise<void> {
  for (const giveUpAt = performance.now() + PORT_PATIENCE_MS; ; await sleep(50)) {
    try {
      return await assertPortFree(LOOPBACK, port, variableName);
    } catch (error) {
      if (performance.now() > giveUpAt) throw error;
    }
  }
}

function launch(
  { cli, port, uiPort, namespace, saves, log }: EmbeddedTemporalOptions,
  file: string,
): EmbeddedTemporal {
  const flags = {
    ip: LOOPBACK,
    port,
    "ui-port": uiPort,
    "db-filename": file,
    namespace,
    "log-level": "warn",
  };
  const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
  const child = spawnTethered(
    cli,
    ["server", "start-dev", ...args, ...devServerArgs],
    devServerEnv(process.env, saves),
  );

  let stopping = false;
  let lastError = "";
  child.stdout.resume();
  createInterface({ input: child.stderr }).on("line", (line) => {
    if (stopping || line.trim() === "") return;
    if (!/^(Error|panic|fatal error):/.test(lastError)) lastError = line.slice(0, 500);
    log(line);
  });
  const ended = new Promise<string>((end) => {
    child.on("error", (error) => end(error.message));
    child.on("close", (code, signal) => end(signal ?? `exit code ${code}${lastError && `; ${lastError}`}`));
  });

  return {
    address: `${LOOPBACK}:${port}`,
    uiUrl: `http://${LOOPBACK}:${uiPort}`,
    failed: new Promise((fail) => {
      void ended.then((how) => stopping || fail(new Error(`The embedded Temporal server stopped (${how}).`)));
    }),
    async stop() {
      stopping = true;
      child.kill("SIGTERM");
      // It waits for clients' long polls. SQLite loses nothing if it is killed instead.
      const timer = setTimeout(() => child.kill("SIGKILL"), STOP_TIMEOUT_MS);
      await ended;
      clearTimeout(timer);
    },
  };
}

async function awaitServing({ uiUrl, failed }: EmbeddedTemporal, namespace: string): Promise<void> {
  const url = `${uiUrl}/api/v1/namespaces/${encodeURIComponent(namespace)}`;
  for (const giveUpAt = performance.now() + START_TIMEOUT_MS; performance.now() < giveUpAt; ) {
    const failure = await Promise.race([failed, sleep(50, null)]);
    if (failure) throw failure;
    const response = await fetch(url, { signal: AbortSignal.timeout(2000) }).catch(() => null);
    await response?.body?.cancel();
    if (response?.ok) return;
  }
  throw new Error(`The embedded Temporal server did not answer within ${START_TIMEOUT_MS / 1000} s.`);
}
