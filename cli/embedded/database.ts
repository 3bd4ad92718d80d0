import { once } from "node:events";
import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { spawnTethered } from "./tethered-process.ts";

export type EmbeddedDatabase = {
  url: string;
  stop(): Promise<void>;
  /** Resolves if the database ends without being asked to. */
  failed: Promise<Error>;
};

const STOP_TIMEOUT_MS = 15_000;

/** Runs PGlite in a thread, where SQL blocks nothing else and cannot outlive this process. */
export async function startEmbeddedDatabase(dataDir: string): Promise<EmbeddedDatabase> {
  const folder = resolve(dataDir, "postgres");
  try {
    if (!existsSync(folder)) await create(folder);
    return await serve(folder);
  } catch (error) {
    throw new Error(
      `The embedded database in ${folder} did not start: ${(error as Error).message}. ` +
        "Check that the disk has room; if the folder is damaged, restore a backup or move it away to start afresh.",
    );
  }
}

/** Only a whole cluster gets the real name. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.draft`;
  await rm(draft, { recursive: true, force: true, maxRetries: 3 });
  const script = fileURLToPath(new URL("./database-init.js", import.meta.url));
  const child = spawnTethered(process.execPath, [script, draft], {});
  child.stdout.resume();
  const [complaint, [code, signal]] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (code !== 0) throw new Error(complaint.trim() || `initdb ended with ${signal ?? code}`);
  await rename(draft, folder);
}

async function serve(folder: string): Promise<EmbeddedDatabase> {
  const worker = new Worker(new URL("./database-thread.js", import.meta.url), {
    workerData: folder,
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 8 },
  });
  const ended = endOf(worker);
  const [port] = await Promise.race([once(worker, "message"), ended.then((error) => Promise.reject(error))]);
  let stopping = false;
  return {
    url: `postgresql://postgres@127.0.0.1:${port}/postgres`,
    failed: new Promise((fail) => {
      void ended.then(
        ({ message }) => stopping || fail(new Error(`The embedded database stopped: ${message}`)),
      );
    }),
    async stop() {
      stopping = true;
      worker.postMessage("stop");
      const timer = setTimeout(() => worker.terminate(), STOP_TIMEOUT_MS);
      await ended;
      clearTimeout(timer);
    },
  };
}

function endOf(worker: Worker): Promise<Error> {
  return new Promise((end) => {
    let cause: Error | undefined;
    worker.on("error", (error) => {
      cause = error;
    });
    worker.on("exit", (code) => end(cause ?? new Error(`its thread exited with code ${code}`)));
  });
}
