import type { OpenAPIHono, z } from "@hono/zod-openapi";
import type { Client } from "@temporalio/client";
import { VERSION } from "../../platform/config/package.ts";
import type { Settings } from "../../platform/config/settings.ts";
import { isBehindPooler } from "../../platform/db/connect.ts";
import type { Db } from "../../platform/db/query.ts";
import { withinDeadline } from "../../platform/temporal/deadline.ts";
import { SCHEDULER_ID, TASK_QUEUES } from "../../platform/temporal/protocol.ts";
import type { ApiContext } from "../context.ts";
import { gives, router, routesTagged } from "../http/routing.ts";
import { statusSchema } from "./schemas.ts";
import { findStalls } from "./stalls.ts";
import { countBacklogs, countByHealth, countSources } from "./totals.ts";

const route = routesTagged("Service");

/** A worker's long poll lasts a minute, and Temporal remembers a poller for five. */
const WORKER_SEEN_SECONDS = 90;
/** Work resumes within this time after any fault, and two ticks are allowed on top. */
const STALLED_SECONDS = 60;

export interface SchedulerStatus {
  paused: boolean;
  tickSeconds: number | null;
  lastTickAt: Date | null;
  workers: number;
}

export function statusRoutes({ db, temporal, settings }: ApiContext): OpenAPIHono {
  const app = router();
  app.openapi(
    route("get", "/status", {
      summary: "The installation at a glance",
      responses: { 200: gives(statusSchema, "Totals, backlogs and the scheduler's state.") },
    }),
    async (c) => {
      const [sources, { health, failureCauses }, backlogs, stalled, scheduler] = await Promise.all([
        countSources(db),
        countByHealth(db),
        countBacklogs(db),
        findStalls(db, STALLED_SECONDS + (2 * settings.schedulerTickMs) / 1000),
        readSchedulerStatus(temporal),
      ]);
      return c.json(
        {
          version: VERSION,
          backends: backendsOf(db, settings),
          ...sources,
          health,
          failureCauses,
          ...backlogs,
          stalled,
          temporalUiUrl: settings.temporal.uiUrl,
          scheduler,
        },
        200,
      );
    },
  );
  return app;
}

function backendsOf(db: Db, { database, temporal }: Settings): z.infer<typeof statusSchema>["backends"] {
  const server = isBehindPooler(db) ? "pooler" : "postgresql";
  return {
    database: database.url === null ? "embedded" : server,
    temporal: temporal.address === null ? "embedded" : "external",
  };
}

/** Null if Temporal does not answer, or no worker has installed the schedule. */
export function readSchedulerStatus(temporal: Client): Promise<SchedulerStatus | null> {
  return withinDeadline(temporal, () => schedulerStatus(temporal)).catch(() => null);
}

async function schedulerStatus(temporal: Client): Promise<SchedulerStatus> {
  const { state, spec, info } = await temporal.schedule.getHandle(SCHEDULER_ID).describe();
  const { pollers } = await temporal.workflowService.describeTaskQueue({
    namespace: temporal.options.namespace,
    taskQueue: { name: TASK_QUEUES.main },
  });
  const everyMs = spec.intervals?.[0]?.every;
  // The pollers' times are by Temporal's clock, which is within one tick of the schedule's next firing.
  const next = state.paused ? undefined : info.nextActionTimes[0]?.getTime();
  const now = next === undefined ? Date.now() : Math.min(next, Math.max(Date.now(), next - (everyMs ?? 0)));
  const seenSince = now / 1000 - WORKER_SEEN_SECONDS;
  return {
    paused: state.paused,
    tickSeconds: everyMs === undefined ? null : everyMs / 1000,
    lastTickAt: info.recentActions.at(-1)?.takenAt ?? null,
    workers: pollers.filter(({ lastAccessTime }) => Number(lastAccessTime?.seconds) > seenSince).length,
  };
}
