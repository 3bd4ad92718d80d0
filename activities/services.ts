import type { Client } from "@temporalio/client";
import type { LimitFunction } from "p-limit";
import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import type { Db } from "../entities/query.ts";
import type { HttpClient } from "../fetch/client.ts";
import type { PollMetrics } from "./metrics.ts";
import type { Reader } from "./reader.ts";

/** What the API and the workers both run on. */
export interface Services {
  settings: Settings;
  log: Log;
  /** Plain SQL may run on it directly. Fork it to load entities. */
  db: Db;
  temporal: Client;
  reader: Reader;
  /** Aborted once the process is to finish what it has begun and start nothing more. */
  stopping: AbortSignal;
}

export interface WorkerServices extends Services {
  http: HttpClient;
  /** Holds the process to `MAX_WORKERS` fetches at once. */
  fetchSlots: LimitFunction;
  metrics: PollMetrics;
}
