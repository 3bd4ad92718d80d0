import { Context } from "@temporalio/activity";
import type { WorkerServices } from "./services.ts";

const HEARTBEAT_MS = 3000;
const MAX_RUN_MS = 10_000;

/**
 * Runs an activity's loop with heartbeats. `goOn` turns false after ten seconds, when the worker is
 * stopping, or when Temporal has cancelled the activity or given it to another worker.
 */
export async function boundedRun<Result>(
  { stopping }: WorkerServices,
  run: (goOn: () => boolean) => Promise<Result>,
): Promise<Result> {
  const context = Context.current();
  const deadline = performance.now() + MAX_RUN_MS;
  const heart = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
  try {
    return await run(
      () => performance.now() < deadline && !stopping.aborted && !context.cancellationSignal.aborted,
    );
  } finally {
    clearInterval(heart);
  }
}
