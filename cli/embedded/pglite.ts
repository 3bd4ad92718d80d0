import { PGlite } from "@electric-sql/pglite";

const SETTINGS = {
  // The operating system caches the files too, and WebAssembly memory never shrinks.
  shared_buffers: "32MB",
  maintenance_work_mem: "16MB",
  // How much spent log a checkpoint keeps on disk for reuse.
  max_wal_size: "128MB",
  min_wal_size: "32MB",
  random_page_cost: "1.1",
  timezone: "UTC",
};

/** Opens the cluster in `folder`, and creates one if there is none. */
export async function openPglite(folder: string): Promise<PGlite> {
  const settings = Object.entries(SETTINGS).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
  // PGlite's own error says only that the program exited. PostgreSQL's log says why.
  let fatal: string | undefined;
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
