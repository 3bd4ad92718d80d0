import { sleep } from "../../test/support/eventually.ts";
import { median } from "../median.ts";
import { peakMb } from "../memory.ts";
import { withStack } from "../stack.ts";
import { timed, type Workload } from "../workload.ts";

const DUE_HOSTS = 10_000;
const SAMPLES = 7;

/** A refresh of an idle host, and the worker's memory, while 10,000 hosts are due. */
export const backlog: Workload = ({ publishers, serverUrl, record }) =>
  withStack(serverUrl, {}, async (stack) => {
    const [idle] = await stack.add(await publishers.urls(1, 1, () => "/small"));
    const due = await stack.add(await publishers.urls(DUE_HOSTS, 1, () => "/small?latency=100"));
    const refreshes = async (name: string, pauseMs: number): Promise<number> => {
      const samples: number[] = [];
      while (samples.length < SAMPLES) {
        await sleep(pauseMs);
        samples.push(await timed(() => stack.api.poll(idle)));
      }
      for (const ms of samples) record({ name, unit: "ms" }, ms);
      return median(samples);
    };

    const alone = await refreshes("Refresh with no backlog", 100);
    await stack.timePolls(200, async () => {
      await stack.makeDue(due);
      await stack.temporal.schedule.getHandle("scheduler").trigger();
    });
    const behind = await refreshes("Refresh behind 10,000 due hosts", 1000);
    if ((await stack.api.get("/status")).due === 0)
      throw new Error("The backlog ran out before the last refresh");
    record({ name: "Refresh, added by the backlog", unit: "ms", target: "≤ 2000" }, behind - alone);
    const memory = {
      name: "Peak of the API and worker process meanwhile",
      unit: "MB",
      target: "< 500 without PGlite",
    };
    record(memory, peakMb(stack.main.child.pid as number));
  });
