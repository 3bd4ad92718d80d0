import { withStack } from "../stack.ts";
import type { Workload } from "../workload.ts";

const FEEDS = 600;
/** It has to read the whole text of every article, and keeps nearly all of them, so it saves no writes. */
const FILTER = '-sponsored -"press release" -title:advert* -url:/shorts/';

/** The first read of 30 hosts with 20 real feeds each. Each feed is served five times, so most articles are copies. */
export const filters: Workload = ({ publishers, serverUrl, runs, record }) =>
  withStack(serverUrl, {}, async (stack) => {
    async function firstRead(filter: string | null): Promise<number> {
      const urls = await publishers.urls(30, 20, (number) => `/corpus/${number}?latency=100`);
      const ids = await stack.add(urls, { filter });
      const seconds = await stack.timeRefresh(ids);
      await stack.settle();
      // Or the next read would find nothing but copies.
      await stack.api.post("/sources/delete", { ids });
      return seconds;
    }

    await firstRead(FILTER);
    for (let run = 0; run < runs; run++) {
      const [without, filtered] = [await firstRead(null), await firstRead(FILTER)];
      record({ name: "First read, no filter", unit: "feeds/s" }, FEEDS / without);
      record({ name: "First read, with a filter", unit: "feeds/s" }, FEEDS / filtered);
      record(
        { name: "First read, time with a filter over none", unit: "×", target: "< 1.1" },
        filtered / without,
      );
    }
  });
