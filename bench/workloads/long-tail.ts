import { newsboatVersion, reloadWithNewsboat } from "../newsboat.ts";
import { withStack } from "../stack.ts";
import type { Row, Workload } from "../workload.ts";

const HOSTS = 600;
const FIRST = { name: "Long tail, first read", unit: "feeds/s", charted: true };
const REFRESHED = { name: "Long tail, unchanged, by refresh", unit: "feeds/s", charted: true };
const SCHEDULED = { name: "Long tail, unchanged, by the scheduler", unit: "feeds/s" };

const overNewsboat = ({ name }: Row, target: string): Row => ({
  name: `${name}, over newsboat's`,
  unit: "×",
  target,
});

/** 600 hosts with one real feed each, which Pollite polls in batches. */
export const longTail: Workload = ({ publishers, serverUrl, runs, record }) =>
  withStack(serverUrl, {}, async (stack) => {
    const urls = () => publishers.urls(HOSTS, 1, (number) => `/corpus/${number}?latency=100`);
    const scheduler = stack.temporal.schedule.getHandle("scheduler");
    for (let run = 0; run < runs; run++) {
      const ids = await stack.add(await urls());
      const first = await stack.timeRefresh(ids);
      await stack.settle();
      const refreshed = await stack.timeRefresh(ids);
      await stack.settle();
      const scheduled = await stack.timePolls(HOSTS, () =>
        stack.makeDue(ids).then(() => scheduler.trigger()),
      );
      await stack.settle();
      record(FIRST, HOSTS / first);
      record(REFRESHED, HOSTS / refreshed);
      record(SCHEDULED, HOSTS / scheduled);

      if (!newsboatVersion) continue;
      // newsboat sends validators only from its third run.
      const [peerFirst, , peerUnchanged] = await reloadWithNewsboat(await urls(), 3);
      record(FIRST, HOSTS / peerFirst, "newsboat");
      record(REFRESHED, HOSTS / peerUnchanged, "newsboat");
      record(overNewsboat(FIRST, "≥ 1; embedded ≥ 0.8"), peerFirst / first);
      record(overNewsboat(REFRESHED, "≥ 2; embedded ≥ 1.5"), peerUnchanged / refreshed);
      record(overNewsboat(SCHEDULED, "≥ 2; embedded ≥ 1.5"), peerUnchanged / scheduled);
    }
  });
