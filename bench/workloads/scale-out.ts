import { withStack } from "../stack.ts";
import type { Workload } from "../workload.ts";

const SLOTS = 4;
const ROUNDS = 10;

/** Each worker gets the same share of hosts, which answer after a second. */
export const scaleOut: Workload = ({ publishers, serverUrl, runs, record }) =>
  withStack(serverUrl, { MAX_WORKERS: `${SLOTS}` }, async (stack) => {
    let running = 1;
    const single: number[] = [];
    for (const workers of [1, 2, 4]) {
      for (; running < workers; running++)
        await stack.spawn("worker", { TEMPORAL_ADDRESS: stack.temporalAddress }).ready;
      for (let run = 0; run < runs; run++) {
        const ids = await stack.add(
          await publishers.urls(workers * SLOTS * ROUNDS, 1, () => "/small?latency=1000"),
        );
        const rate = ids.length / (await stack.timeRefresh(ids));
        record({ name: `Scale-out, ${workers} × MAX_WORKERS=${SLOTS}`, unit: "feeds/s" }, rate);
        if (workers === 1) single.push(rate);
        else
          record(
            { name: `Scale-out, ${workers} workers over linear`, unit: "×", target: "≥ 0.85" },
            rate / workers / single[run],
          );
      }
    }
  });
