import {
  ActivityCancellationType,
  CancellationScope,
  continueAsNew,
  defineQuery,
  defineSignal,
  proxyActivities,
  setCurrentDetails,
  setHandler,
} from "@temporalio/workflow";
import type { Outlook } from "../activities/host/outlook.ts";
import type { Activities } from "../activities/index.ts";
import { HEARTBEATING } from "./activity-options.ts";
import { Alarm, unlessCancelled } from "./alarm.ts";
import { isHistoryLong } from "./history.ts";
import { type HostInput, type Lane, TASK_QUEUES, WAKE_SIGNAL } from "./protocol.ts";

export interface HostStatus {
  host: string;
  state: "polling" | "sleeping";
  /** Turns taken in this run. */
  turns: number;
  /** What the last activity left behind. */
  outlook: Outlook | null;
}

const wakeSignal = defineSignal<[Lane]>(WAKE_SIGNAL);
const statusQuery = defineQuery<HostStatus>("status");

/** A host's actor: polls what is in the host's line, one at a time, and ends when nothing is left. */
export async function hostWorkflow({ host, lane }: HostInput): Promise<{ turns: number }> {
  const status: HostStatus = { host, state: "polling", turns: 0, outlook: null };
  const alarm = new Alarm();
  let inBacklog: CancellationScope | null = null;

  setHandler(statusQuery, () => status);
  setHandler(wakeSignal, (asked) => {
    alarm.ring();
    if (asked !== "requested") return;
    lane = asked;
    inBacklog?.cancel();
  });

  while (!isHistoryLong()) {
    alarm.reset();
    show(status, "polling");
    const scope = new CancellationScope();
    inBacklog = lane === "scheduled" ? scope : null;
    const run = await unlessCancelled(scope, () => pollsIn(lane).pollHost(host, lane));
    inBacklog = null;
    if (run === null) continue;

    status.turns += run.turns;
    status.outlook = run.outlook;
    if (alarm.rang) continue;
    if (run.outlook === null) {
      setCurrentDetails("Nothing is left in line.");
      return { turns: status.turns };
    }
    lane = run.outlook.lane;
    show(status, "sleeping");
    await alarm.sleep(run.outlook.sleepMs, run.outlook.reason);
  }
  return continueAsNew<typeof hostWorkflow>({ host, lane });
}

/** Cancelling takes back an activity that no worker has started. One that runs finishes its poll. */
function pollsIn(lane: Lane): Pick<Activities, "pollHost"> {
  return proxyActivities<Activities>({
    ...HEARTBEATING,
    taskQueue: TASK_QUEUES[lane],
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    summary: `${lane} polls`,
  });
}

function show(status: HostStatus, state: HostStatus["state"]): void {
  status.state = state;
  const { outlook } = status;
  const lines = [
    `**Now:** ${state === "sleeping" ? outlook?.reason : "polling"}`,
    outlook && `**In line:** ${outlook.waiting}`,
    outlook?.pausedUntil && `**Paused until:** ${outlook.pausedUntil}`,
    outlook?.learnedDelaySeconds && `**Learned delay:** ${outlook.learnedDelaySeconds} s`,
  ];
  setCurrentDetails(lines.filter(Boolean).join("\n\n"));
}
