import { speakPiece } from "./audio/speak.ts";
import { deleteExpired, finishCleanup } from "./cleanup.ts";
import { gatherArticles, openScheduledDigest } from "./digest/gather.ts";
import { writeDigest } from "./digest/write.ts";
import { pollBatch } from "./poll-batch.ts";
import { pollHost } from "./poll-host.ts";
import { wakeRequestedHosts } from "./requests.ts";
import { findDueWork, wakeHosts } from "./scheduler.ts";
import { indexArticles } from "./search-index.ts";
import type { WorkerServices } from "./services.ts";
import { maintainSubscription } from "./subscription/maintain.ts";
import { deliverEvents } from "./webhook.ts";

const activities = {
  findDueWork,
  wakeHosts,
  wakeRequestedHosts,
  pollHost,
  pollBatch,
  deleteExpired,
  finishCleanup,
  indexArticles,
  deliverEvents,
  maintainSubscription,
  openScheduledDigest,
  gatherArticles,
  writeDigest,
  speakPiece,
};

type WithoutServices<Activity> = Activity extends (
  services: WorkerServices,
  ...args: infer Args
) => infer Result
  ? (...args: Args) => Result
  : never;

export type Activities = { [Name in keyof typeof activities]: WithoutServices<(typeof activities)[Name]> };

export function createActivities(services: WorkerServices): Activities {
  const bound = Object.entries(activities).map(([name, activity]) => [
    name,
    (activity as (services: WorkerServices) => unknown).bind(null, services),
  ]);
  return Object.fromEntries(bound);
}
