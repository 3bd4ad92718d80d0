import { writeFile } from "node:fs/promises";
import { corpusFeeds } from "../../test/support/shared.ts";
import { peakMb, peakWithChildrenMb } from "../memory.ts";
import { withStack } from "../stack.ts";
import { timed, type Workload } from "../workload.ts";

const HOSTS = 20;
const LATENCY_MS = 100;

/** What a newcomer meets: the start, a create, the corpus through the scheduler, and the memory for it. */
export const corpus: Workload = ({ publishers, serverUrl, runs, record }) =>
  withStack(serverUrl, {}, async (stack) => {
    const feeds = corpusFeeds().filter(({ expected }) => expected !== null).length;
    for (let run = 0; run < runs; run++) {
      await stack.main.stop();
      record({ name: "Warm start", unit: "s", target: "≤ 10" }, (await timed(() => stack.launch())) / 1000);

      const [origin, ...origins] = await publishers.hosts(HOSTS + 1);
      const createMs = await timed(() => stack.api.addSource(`${origin}/small?latency=${LATENCY_MS}`));
      record(
        { name: "First create after a start, beyond its fetch", unit: "ms", target: "≤ 500" },
        createMs - LATENCY_MS,
      );

      const pid = stack.main.child.pid as number;
      const nextMs = await timed(() => stack.api.addSource(`${origin}/small/next?latency=${LATENCY_MS}`));
      record({ name: "The next create, beyond its fetch", unit: "ms", target: "≤ 500" }, nextMs - LATENCY_MS);

      const atStart = peakWithChildrenMb(pid);
      // Resets the peak, or one from the start would hide this one.
      await writeFile(`/proc/${pid}/clear_refs`, "5");
      const before = peakMb(pid);
      const { lastError } = await stack.api.addSource(`${origin}/bomb`, { maxFailures: 0 });
      if (!/limit/.test(lastError)) throw new Error(`The inflating body gave: ${lastError}`);
      record(
        { name: "Refusing a body that inflates to 1 GB", unit: "MB more", target: "< 100" },
        peakMb(pid) - before,
      );

      const ids = await stack.add(
        Array.from({ length: feeds }, (_, feed) => `${origins[feed % HOSTS]}/corpus/${feed}`),
      );
      const seconds = await stack.timePolls(feeds, async () => {
        await stack.makeDue(ids);
        await stack.temporal.schedule.getHandle("scheduler").trigger();
      });
      record({ name: "Corpus on 20 hosts, by the scheduler", unit: "polls/s" }, feeds / seconds);
      await stack.settle();
      record(
        { name: "Corpus, peak of Pollite's processes", unit: "MB", target: "< 1200 embedded" },
        Math.max(atStart, peakWithChildrenMb(pid)),
      );
    }
  });
