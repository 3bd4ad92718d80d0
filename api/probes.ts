import { setTimeout as pause } from "node:timers/promises";
import { collectDefaultMetrics, Gauge, Registry } from "prom-client";
import type { Services } from "../activities/services.ts";
import { inTime } from "../activities/temporal-deadline.ts";
import { probeDatabase } from "../entities/outage.ts";
import { countBacklogs } from "../entities/totals.ts";
import type { Probes } from "./context.ts";

const GAUGES_DEADLINE_MS = 2500;

export interface WorkerProbes {
  isRunning(): boolean;
  /** The Temporal SDK's own. */
  metrics(): Promise<string>;
}

export function createProbes(services: Services, registry: Registry, worker: WorkerProbes | null): Probes {
  const { settings, temporal } = services;
  const { url } = settings.database;
  collectDefaultMetrics({ register: registry });

  const checks: Probes["checks"] = {
    // The embedded database is a thread of this process, which ends with it.
    database: shared(async () => url === null || probeDatabase(url)),
    temporal: shared(() => inTime(temporal, () => temporal.workflowService.getSystemInfo({}))),
  };
  if (worker !== null)
    checks.worker = () => (worker.isRunning() ? Promise.resolve() : Promise.reject(new Error("stopped")));

  const sharedBacklogs = shared(() => backlogMetrics(services));
  return {
    checks,
    metrics: async () => {
      // Without the database its gauges are left out, and the rest is still served.
      const backlogs = Promise.race([
        sharedBacklogs().catch(() => ""),
        pause(GAUGES_DEADLINE_MS, "", { ref: false }),
      ]);
      return (await Promise.all([registry.metrics(), backlogs, worker?.metrics() ?? ""])).join("\n");
    },
  };
}

async function backlogMetrics({ db }: Services): Promise<string> {
  const { due, oldestDueAt, queued, pausedHosts, webhookBacklog } = await countBacklogs(db);
  const registry = new Registry();
  const gauge = (name: string, help: string, value: number): void =>
    new Gauge({ name, help, registers: [registry] }).set(value);
  const overdueSeconds = oldestDueAt === null ? 0 : (Date.now() - oldestDueAt.getTime()) / 1000;

  gauge("pollite_due_sources", "Sources that are due and not yet polled.", due);
  gauge("pollite_oldest_due_seconds", "How long the oldest of them has been due.", overdueSeconds);
  gauge(
    "pollite_queued_requests",
    "Requested, throttled and redirected polls, and full texts, in line.",
    queued,
  );
  gauge("pollite_paused_hosts", "Hosts that are paused.", pausedHosts);
  gauge("pollite_webhook_backlog", "Events that endpoints have yet to take.", webhookBacklog);
  return registry.metrics();
}

/** Callers that overlap share one run, so that a crowd of slow requests does not become a crowd of probes. */
function shared<Result>(run: () => Promise<Result>): () => Promise<Result> {
  let running: Promise<Result> | null = null;
  return () => {
    running ??= run().finally(() => {
      running = null;
    });
    return running;
  };
}
