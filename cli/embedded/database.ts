import { once } from "node:events";
import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { resolve } from "node:path";
import { Worker } from "node:worker_threads";
import type { DatabaseJob } from "./database-thread.ts";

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

/** Only a whole cluster gets the real name. A thread of its own gives initdb's memory back. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  const thread = startThread({ task: "create", folder: draft });
  await thread.answer;
  await thread.worker.terminate();
  await rename(draft, folder);
}

async function serve(folder: string): Promise<EmbeddedDatabase> {
  const { worker, answer, ended } = startThread({ task: "serve", folder });
  const port = await answer;
  let stopping = false;
  return {
    url: `postgresql://postgres@127.0.0.1:${port}/postgres`,
    failed: new Promise((fail) => {
      void ended.then(
        ({ message }) => stopping || fail(new Error(`The embedded database stopped: ${message}`)),
      );
    }),
    async stop() {
      if (!stopping) worker.postMessage("stop");
      stopping = true;
      const timer = setTimeout(() => worker.terminate(), STOP_TIMEOUT_MS);
      await ended;
      clearTimeout(timer);
    },
  };
}

function startThread(job: DatabaseJob): { worker: Worker; answer: Promise<unknown>; ended: Promise<Error> } {
  const worker = new Worker(new URL("./database-thread.js", import.meta.url), {
    workerData: job,
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 8 },
  });
  const ended = new Promise<Error>((end) => {
    let cause: Error | undefined;
    worker.on("error", (error) => {
      cause = error;
    });
    worker.on("exit", (code) => end(cause ?? new Error(`its thread exited with code ${code}`)));
  });
  const died = ended.then((error) => Promise.reject(error));
  return { worker, ended, answer: Promise.race([once(worker, "message").then(([value]) => value), died]) };
}
