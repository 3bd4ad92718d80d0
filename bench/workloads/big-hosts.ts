import { newsboatVersion, reloadWithNewsboat } from "../newsboat.ts";
import { withStack } from "../stack.ts";
import type { Workload } from "../workload.ts";

const FEEDS = 600;

const FIRST = {
  name: "Big hosts, first read",
  unit: "feeds/s",
  target: "newsboat's; 0.6 × embedded",
  charted: true,
};
const UNCHANGED = {
  name: "Big hosts, unchanged",
  unit: "feeds/s",
  target: "above newsboat's, and ≥ 200",
  charted: true,
};

/** 30 hosts with 20 real feeds each, at 100 ms. One request at a time allows 300 feeds a second. */
export const bigHosts: Workload = ({ publishers, serverUrl, runs, record }) =>
  withStack(serverUrl, {}, async (stack) => {
    const urls = () => publishers.urls(30, 20, (number) => `/corpus/${number}?latency=100`);
    for (let run = 0; run < runs; run++) {
      const ids = await stack.add(await urls());
      record(FIRST, FEEDS / (await stack.timeRefresh(ids)));
      await stack.settle();
      await publishers.counts();
      record(UNCHANGED, FEEDS / (await stack.timeRefresh(ids)));
      const counts = await publishers.counts();
      // One feed of the corpus is cut off, and so is never asked for with validators.
      if (!(counts[304] > FEEDS * 0.99))
        throw new Error(`Too few replies were 304s: ${JSON.stringify(counts)}`);
      await stack.settle();

      if (!newsboatVersion) continue;
      // newsboat sends validators only from its third run.
      const [first, , unchanged] = await reloadWithNewsboat(await urls(), 3);
      record(FIRST, FEEDS / first, "newsboat");
      record(UNCHANGED, FEEDS / unchanged, "newsboat");
    }
  });
