import { Registry } from "prom-client";
import { Reader } from "../activities/reader.ts";
import type { Services } from "../activities/services.ts";
import { healthApp } from "../api/health.ts";
import { createProbes, type WorkerProbes } from "../api/probes.ts";
import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import type { DatabaseOptions } from "../entities/database.ts";
import { openDatabase, openTemporal } from "./connect.ts";
import { freePort } from "./embedded/ports.ts";
import type { Lifetime } from "./lifetime.ts";
import { listen } from "./listen.ts";

export type Role = "start" | "api" | "worker";

export interface Process {
  settings: Settings;
  log: Log;
  lifetime: Lifetime;
}

/** Runs the API, a worker or both on backends that are up. Gives the address that it listens on. */
export async function startRole(
  role: Role,
  { settings, log, lifetime }: Process,
  backends: { database: DatabaseOptions; temporal: string },
): Promise<string> {
  const reader = new Reader();
  lifetime.add({ stop: () => reader.close() });
  const db = await openDatabase(backends.database, lifetime, log);
  const temporal = await openTemporal(backends.temporal, settings.temporal, lifetime);
  const services: Services = { settings, log, db, temporal, reader, stopping: lifetime.stopping };

  const registry = new Registry();
  const worker = role === "api" ? null : await runWorker(services, backends.temporal, registry, lifetime);
  const probes = createProbes(services, registry, worker);

  const { host, port, workerPort } = settings.listen;
  if (role === "worker")
    return listen(healthApp(services, probes), { host, port: workerPort ?? 0 }, lifetime);
  const { createApi } = await import("../api/app.ts");
  return listen(await createApi(services, probes), { host, port }, lifetime);
}

/** Loaded on demand, so that an API process does without the worker's native module. */
async function runWorker(
  services: Services,
  address: string,
  registry: Registry,
  lifetime: Lifetime,
): Promise<WorkerProbes> {
  const [{ installRuntime }, { startWorker }] = await Promise.all([
    import("../worker/runtime.ts"),
    import("../worker/worker.ts"),
  ]);
  const metrics = installRuntime(services.log, await freePort());
  const worker = await startWorker(services, address, registry);
  lifetime.add(worker);
  return { isRunning: worker.isRunning, metrics };
}
