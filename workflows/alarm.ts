import {
  ActivityFailure,
  CancellationScope,
  defineSignal,
  isCancellation,
  setHandler,
  sleep,
} from "@temporalio/workflow";
import { WAKE_SIGNAL } from "../platform/temporal/protocol.ts";
import { isHistoryLong } from "./history.ts";

/** A flag that a wake signal sets, and a sleep that the signal cuts short. */
export class Alarm {
  rang = false;
  private sleeping: CancellationScope | null = null;

  ring(): void {
    this.rang = true;
    this.sleeping?.cancel();
  }

  /** Call it before the activity reads the rows. Called later, it would lose a signal that came in between. */
  reset(): void {
    this.rang = false;
  }

  async sleep(ms: number, summary: string): Promise<void> {
    if (this.rang || ms <= 0) return;
    this.sleeping = new CancellationScope();
    await unlessCancelled(this.sleeping, () => sleep(ms, { summary }));
    this.sleeping = null;
  }
}

/**
 * Repeats `work`, and sleeps in between for as long as it asks, or until a wake signal. It is done when `work` gives
 * null. False if the history grew long before that.
 */
export async function workUntilDone<Wait>(
  work: () => Promise<Wait | null>,
  sleepFor: (wait: Wait) => [ms: number, summary: string],
): Promise<boolean> {
  const alarm = new Alarm();
  setHandler(defineSignal(WAKE_SIGNAL), () => alarm.ring());
  while (!isHistoryLong()) {
    alarm.reset();
    const wait = await work();
    if (wait !== null) await alarm.sleep(...sleepFor(wait));
    else if (!alarm.rang) return true;
  }
  return false;
}

/** Null if `scope` was cancelled. The cancellation of the whole workflow still ends it. */
export async function unlessCancelled<Result>(
  scope: CancellationScope,
  work: () => Promise<Result>,
): Promise<Result | null> {
  try {
    return await scope.run(work);
  } catch (error) {
    // Temporal does not retry an activity that is being cancelled, so a dead worker or an outage makes it fail.
    const cancelled =
      isCancellation(error) || (scope.consideredCancelled && error instanceof ActivityFailure);
    if (cancelled && !CancellationScope.current().consideredCancelled) return null;
    throw error;
  }
}
