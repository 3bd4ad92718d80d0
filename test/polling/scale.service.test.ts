import { describe, expect, test } from "vitest";

import { eventually } from "../support/eventually.ts";
import { rss } from "../support/feeds.ts";
import { useService } from "../support/service.ts";
import { useQuickTicks } from "../support/ticks.ts";

/** Temporal ends a workflow at 51,200. */
const COMFORTABLE_EVENTS = 500;

/** It takes minutes. */
const isWanted = Boolean(process.env.TEST_LONG);

describe.skipIf(!isWanted)(`large requests${isWanted ? "" : " (skipped: TEST_LONG is unset)"}`, () => {
  const { pollite, publishers } = useService();
  useQuickTicks(pollite);

  test("a refresh of 10,000 ids, half of them on one host, ends far from the history limit", {
    timeout: 400_000,
  }, async () => {
    const [big, ...others] = await publishers.hosts(101);
    const body = rss([]);
    const urls = Array.from({ length: 10_000 }, (_, number) =>
      (number < 5000 ? big : others[number % 100]).serve(`/${number}`, { body }),
    );
    const ids = (await pollite.api.post("/opml?enabled=false", urls.join("\n"))).created.map(({ id }) => id);
    expect((await pollite.api.refresh(ids)).accepted).toHaveLength(10_000);

    await eventually(async () => expect(await pollite.sql("select from jobs limit 1")).toEqual([]), 360_000);
    expect([big, ...others].flatMap(({ requests }) => requests)).toHaveLength(10_000);
    expect(big.shortestGapMs()).toBeGreaterThanOrEqual(0);

    const lengths = [];
    for await (const { workflowId, runId } of pollite.temporal.workflow.list({
      query: 'PolliteTrigger = "refresh"',
    })) {
      lengths.push((await pollite.temporal.workflow.getHandle(workflowId, runId).describe()).historyLength);
    }
    expect(lengths.length).toBeGreaterThan(101);
    expect(Math.max(...lengths)).toBeLessThan(COMFORTABLE_EVENTS);
  });
});
