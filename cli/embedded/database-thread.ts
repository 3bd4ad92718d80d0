import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { serveSession } from "./database-server.ts";
import { startUpkeep } from "./database-upkeep.ts";
import { SharedSession } from "./shared-session.ts";

export type DatabaseJob = { task: "create" | "serve"; folder: string };

const SETTINGS = {
  // The operating system caches the files too, and WebAssembly memory never shrinks.
  shared_buffers: "32MB",
  maintenance_work_mem: "16MB",
  // Bounds the log that a start after a crash has to replay.
  max_wal_size: "128MB",
  min_wal_size: "32MB",
  random_page_cost: "1.1",
  timezone: "UTC",
};

const { task, folder } = workerData as DatabaseJob;
const parent = parentPort as MessagePort;

await mkdir(folder, { recursive: true, mode: 0o700 });
const db = await open();
if (task === "serve") {
  const session = new SharedSession(db);
  const server = await serveSession(session);
  startUpkeep(db, session);
  parent.postMessage(server.port);
  await once(parent, "message");
  server.close();
  await session.alone(async () => {
    await db.close();
    // In a thread this ends the thread only. PGlite leaves timers behind that would keep it alive.
    process.exit(0);
  });
} else {
  await db.close();
  parent.postMessage("created");
}

/** PGlite's own error says only that the program exited. PostgreSQL's log says why. */
async function open(): Promise<PGlite> {
  let fatal: string | undefined;
  const settings = Object.entries(SETTINGS).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
  return PGlite.create(folder, {
    startParams: [...PGlite.defaultStartParams, ...settings],
    onStderr: (line) => {
      fatal = /(?:FATAL|PANIC):\s+(.*)/.exec(line)?.[1] ?? fatal;
      return false;
    },
  }).catch((error: Error) => {
    throw new Error(fatal ?? error.message);
  });
}
