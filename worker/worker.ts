import { NativeConnection, Worker, type WorkerOptions } from "@temporalio/worker";
import type { Registry } from "prom-client";
import { createActivities } from "../activities/index.ts";
import { createPollMetrics } from "../activities/metrics.ts";
import { FetchSlots, LargeCommits } from "../activities/polling/capacity.ts";
import { HandOvers } from "../activities/polling/hand-over.ts";
import { Browsers } from "../activities/watching/browsers.ts";
import { scheduledSlots } from "../domain/polling/slots.ts";
import { applySettings } from "../entities/service/applied-settings.ts";
import { WORKFLOW_BUNDLE } from "../platform/config/package.ts";
import type { Services } from "../platform/config/services.ts";
import { connectionsOf } from "../platform/db/connect.ts";
import { maintenance } from "../platform/db/transaction.ts";
import { createHttpClient } from "../platform/http/client.ts";
import { connectionOptions, KEEPALIVE } from "../platform/temporal/client.ts";
import { TASK_QUEUES } from "../platform/temporal/protocol.ts";
import { activitySlots } from "./activity-slots.ts";
import { keepSchedules, startSchedules } from "./schedules.ts";

/** What a poll may need after its HTTP deadline, to be read and committed. */
const COMMIT_GRACE_SECONDS = 15;

export interface RunningWorker {
  isRunning(): boolean;
  /** Resolves if the worker ends by itself. */
  failed: Promise<Error>;
  /** Lets the polls in flight finish. Call it once `stopping` is aborted. */
  stop(): Promise<void>;
}

export async function startWorker(
  services: Services,
  address: string,
  registry: Registry,
): Promise<RunningWorker> {
  const { settings, db, log } = services;
  if (await maintenance(db, (tx) => applySettings(tx, settings.source)))
    log.info("applied the changed settings to the stored sources");
  await startSchedules(services);

  // Starts a thread for feeds, so that the first one need not wait for that.
  services.threads.run("cleanContents", { items: [], filters: [] }).catch(() => {});
  const http = createHttpClient(settings.fetch);
  const connection = await NativeConnection.connect({
    ...connectionOptions(address, settings.temporal),
    keepAlive: KEEPALIVE,
  });
  const activities = createActivities({
    ...services,
    http,
    fetchSlots: new FetchSlots(settings.maxWorkers),
    largeCommits: new LargeCommits(connectionsOf(services.db)),
    handOvers: new HandOvers(services),
    browsers: new Browsers(),
    metrics: createPollMetrics(registry),
  });
  const graceMs = (settings.fetch.timeoutSeconds + COMMIT_GRACE_SECONDS) * 1000;
  const shared = {
    connection,
    activities,
    namespace: settings.temporal.namespace,
    shutdownGraceTime: graceMs,
    shutdownForceTime: graceMs + 5000,
    maxHeartbeatThrottleInterval: "3s",
    // Each open poll of a frozen or cut-off worker swallows a task until it times out, so few are kept open.
    activityTaskPollerBehavior: { type: "autoscaling", minimum: 2, initial: 2, maximum: 10 },
  } as const;
  const queues: WorkerOptions[] = [
    {
      taskQueue: TASK_QUEUES.main,
      workflowBundle: { codePath: WORKFLOW_BUNDLE },
      tuner: activitySlots(db, 100),
      maxCachedWorkflows: 1000,
      // How long a workflow's next task waits for a worker that has died.
      stickyQueueScheduleToStartTimeout: "5s",
    },
    {
      taskQueue: TASK_QUEUES.scheduled,
      tuner: activitySlots(db, scheduledSlots(settings.maxWorkers)),
    },
    {
      taskQueue: TASK_QUEUES.requested,
      // A few more activities than slots, so that no slot stands idle while Temporal hands out the next activity.
      tuner: activitySlots(db, Math.ceil(settings.maxWorkers * 1.25)),
    },
    { taskQueue: TASK_QUEUES.refreshBatches, tuner: activitySlots(db, settings.maxWorkers) },
    { taskQueue: TASK_QUEUES["first-fetch"], tuner: activitySlots(db, settings.maxWorkers) },
    { taskQueue: TASK_QUEUES.background, tuner: activitySlots(db, 500) },
  ];
  const workers = await Promise.all(queues.map((queue) => Worker.create({ ...shared, ...queue })));
  const runs = [...workers.map((worker) => worker.run()), keepSchedules(services)];

  return {
    isRunning: () => workers.every((worker) => worker.getState() === "RUNNING"),
    failed: new Promise((resolve) => Promise.all(runs).catch(resolve)),
    stop: async () => {
      for (const worker of workers) if (worker.getState() === "RUNNING") worker.shutdown();
      await Promise.allSettled(runs);
      await Promise.allSettled([http.close(), connection.close()]);
    },
  };
}
