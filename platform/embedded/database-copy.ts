import { constants, type Stats } from "node:fs";
import { copyFile, lstat, mkdir, readdir, rm, statfs } from "node:fs/promises";
import { join, resolve } from "node:path";
import pg from "pg";
import { APPLICATION_NAME } from "../db/transaction.ts";

/** Left free, for what the running database writes meanwhile. */
const SPARE_BYTES = 256 * 2 ** 20;
/** File systems round the time of a write by up to this, so a file that is newer can change and keep its time. */
const TIME_GRAIN_MS = 2000;

export async function hasRoomForCopy(dataDir: string): Promise<boolean> {
  const [files, { bavail, bsize }] = await Promise.all([
    listFiles(resolve(dataDir, "postgres")),
    statfs(dataDir),
  ]);
  return [...files.values()].reduce((sum, { size }) => sum + size, SPARE_BYTES) < bavail * bsize;
}

/**
 * Gives another data folder the files of a running embedded database as they are at one moment, which PostgreSQL opens
 * as it would after a crash. The database waits only while the files that changed during the first pass are copied again.
 */
export async function copyDatabase(
  running: { dataDir: string; url: string },
  dataDir: string,
  signal: AbortSignal,
): Promise<void> {
  const [from, to] = [resolve(running.dataDir, "postgres"), resolve(dataDir, "postgres")];
  /** By path. Null if the file has to be copied again, whatever it looks like. */
  const copied = new Map<string, string | null>();

  async function copyChanges(onError: (error: unknown) => void): Promise<void> {
    const settledBefore = Date.now() - TIME_GRAIN_MS;
    const files = await listFiles(from);
    for (const path of copied.keys())
      if (!files.has(path)) await rm(join(to, path), { recursive: true, force: true });
    for (const [path, file] of files) {
      signal.throwIfAborted();
      const version = `${file.ino} ${file.size} ${file.mtimeMs}`;
      if (copied.get(path) === version) continue;
      copied.set(path, file.mtimeMs < settledBefore ? version : null);
      if (file.isDirectory()) await mkdir(join(to, path), { recursive: true });
      else await copyFile(join(from, path), join(to, path), constants.COPYFILE_FICLONE).catch(onError);
    }
  }

  await mkdir(to, { mode: 0o700 });
  await copyChanges(unlessGone);
  await whileHeld(running.url, () => copyChanges((error) => Promise.reject(error)));
}

/** An open transaction has the database's one session, so nothing writes to its files. The commit fails if it was lost. */
async function whileHeld(url: string, work: () => Promise<void>): Promise<void> {
  const client = new pg.Client({ connectionString: url, application_name: APPLICATION_NAME });
  client.on("error", () => {});
  await client.connect();
  try {
    await client.query("begin");
    await work();
    await client.query("commit");
  } finally {
    await client.end();
  }
}

/** By path within the folder. A folder comes before its files. */
async function listFiles(folder: string): Promise<Map<string, Stats>> {
  const paths = (await readdir(folder, { recursive: true })).sort();
  const files = await Promise.all(paths.map((path) => lstat(join(folder, path)).catch(unlessGone)));
  return new Map(paths.flatMap((path, index) => (files[index] ? [[path, files[index]]] : [])));
}

function unlessGone(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
}
