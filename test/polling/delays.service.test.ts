import { describe, expect, test } from "vitest";
import { eventually } from "../support/eventually.ts";
import { page } from "../support/feeds.ts";
import { useService } from "../support/service.ts";
import { afterTick, useQuickTicks } from "../support/ticks.ts";

const STRICT = "127.2.0.1";
const SLOWER = "127.2.0.2";
const MISTYPED = "127.2.0.3";
const settings = (mistyped: number) => ({
  source: {
    "poll-delay-seconds": { rss: 0, website: 1 },
    "host-overrides": {
      [STRICT]: { "poll-delay-seconds": 2 },
      [SLOWER]: { "poll-delay-seconds": 3 },
      [MISTYPED]: { "poll-delay-seconds": mistyped },
    },
  },
});
const { pollite, publishers } = useService({ app: settings(86_400), historyEvents: 40 });
useQuickTicks(pollite);
const DAY = 86_400;

describe.concurrent("a host cools down", () => {
  test("for its own override, counted from the end of each poll, good or bad", async () => {
    const host = await publishers.host(SLOWER);
    for (const url of [host.feed("slow", ["a"], { delayMs: 800 }), host.url("/missing"), host.feed("last")]) {
      await pollite.api.addSource(url);
    }
    expect(host.requests).toHaveLength(3);
    expect(host.shortestGapMs()).toBeGreaterThanOrEqual(3000);
  });

  test("for the website delay after a page, and after its robots.txt", async () => {
    const host = await publishers.host();
    for (const path of ["/a", "/b"])
      await pollite.api.addSource(host.serve(path, { body: page(path) }), { type: "website" });
    expect(host.requests.map(({ path }) => path)).toEqual(["/robots.txt", "/a", "/b"]);
    expect(host.shortestGapMs()).toBeGreaterThanOrEqual(1000);
  });

  test("in a durable timer of its one workflow, which says why", async () => {
    const host = await publishers.host();
    const source = await pollite.api.addSource(host.feed("a"), { pollDelaySeconds: DAY });
    await pollite.api.refresh([source.id]);

    const workflow = pollite.temporal.workflow.getHandle(`host/${host.address}`);
    const outlook = { reason: `cooldown of ${DAY} s after \`/a\``, waiting: 1 };
    await eventually(async () =>
      expect(await workflow.query("status")).toMatchObject({ state: "sleeping", outlook }),
    );
    const { events } = await workflow.fetchHistory();
    const timer = events?.findLast((event) => event.timerStartedEventAttributes);
    expect(Number(timer?.timerStartedEventAttributes?.startToFireTimeout?.seconds)).toBeGreaterThan(
      DAY - 600,
    );
    expect(String(timer?.userMetadata?.summary?.data)).toContain(outlook.reason);
    expect((await workflow.describe()).searchAttributes).toMatchObject({ PolliteHost: [host.address] });
    expect(source.workflowUrl).toMatch(`/namespaces/default/workflows/host%2F${host.address}`);
  });

  test.for([
    ["the source's delay is corrected", (id) => pollite.api.patch(`/sources/${id}`, { pollDelaySeconds: 0 })],
    [
      "the source's delay is cleared in bulk",
      (id) => pollite.api.patch("/sources", { ids: [id], set: { pollDelaySeconds: null } }),
    ],
  ] as [string, (id: string) => Promise<unknown>][])("no longer once %s", async ([, correct]) => {
    const host = await publishers.host();
    const mistyped = await pollite.api.addSource(host.feed("a"), { pollDelaySeconds: DAY });
    const waiting = await pollite.api.addIdleSource(host.feed("b"));
    await pollite.api.refresh([waiting.id]);
    await afterTick(pollite, host);
    expect(host.requests).toHaveLength(1);

    await correct(mistyped.id);
    await eventually(() => expect(host.requests).toHaveLength(2), 30_000);
  });

  test("for the least delay that an operator gives it", async () => {
    const host = await publishers.host();
    const { id } = await pollite.api.addSource(host.feed("a"), { pollDelaySeconds: 0 });
    expect(await pollite.api.patch(`/hosts/${host.address}`, { minDelaySeconds: 2.5 })).toMatchObject({
      minDelaySeconds: 2.5,
    });
    await pollite.api.poll(id);
    await pollite.api.poll(id);
    expect(host.shortestGapMs()).toBeGreaterThanOrEqual(2500);
  });
});

describe.concurrent("a host's queue", () => {
  test("holds up no other host", async () => {
    const [stuck, other] = await publishers.hosts(2);
    let release = () => {};
    const held = new Promise<object>((resolve) => {
      release = () => resolve({ status: 404 });
    });
    const urls = [
      stuck.serve("/a", () => held),
      stuck.serve("/b", () => held),
      other.feed("a"),
      other.feed("b"),
    ];
    for (const url of urls) await pollite.api.addSource(url, { fetchNow: false, pollIntervalMinutes: 0.02 });

    await eventually(() =>
      expect([stuck.requests.length > 0, other.requests.length > 2]).toEqual([true, true]),
    );
    release();
    await eventually(() => expect(stuck.requests.length).toBeGreaterThan(1));
    expect(Math.min(stuck.shortestGapMs(), other.shortestGapMs())).toBeGreaterThanOrEqual(0);
  });

  test("serves creates, then refreshes, and gives scheduled polls one visit in four", async () => {
    const host = await publishers.host();
    const add = async (name: string) => (await pollite.api.addIdleSource(host.feed(name))).id;
    const [scheduled, ...refreshed] = await Promise.all(["s", "r1", "r2", "r3", "r4"].map(add));
    await pollite.api.patch(`/hosts/${host.address}`, { pausedUntil: "2999-01-01T00:00:00Z" });
    await eventually(async () => expect((await pollite.api.source(scheduled)).nextPollAt).not.toBeNull());
    await pollite.sql("update sources set next_poll_at = now() where id = $1", [scheduled]);
    await pollite.api.refresh(refreshed);
    const created = pollite.api.addSource(host.feed("c"));
    await eventually(async () => expect((await pollite.api.get(`/hosts/${host.address}`)).queued).toBe(5));

    await pollite.api.patch(`/hosts/${host.address}`, { pausedUntil: null });
    await created;
    await eventually(() => expect(host.requests.map(({ path }) => path[1]).join("")).toBe("crrsrr"));
  });

  test("outlasts its workflow's history, and keeps the delay from one run to the next", async () => {
    const host = await publishers.host();
    const urls = Array.from({ length: 7 }, (_, name) => host.feed(`${name}`));
    const sources = await Promise.all(
      urls.map((url) => pollite.api.addIdleSource(url, { pollDelaySeconds: 1 })),
    );
    await pollite.api.refresh(sources.map(({ id }) => id));
    await eventually(() => expect(host.requests).toHaveLength(7));
    expect(host.shortestGapMs()).toBeGreaterThanOrEqual(1000);
    const query = `PolliteHost = "${host.address}" and ExecutionStatus = "ContinuedAsNew"`;
    await eventually(async () =>
      expect((await pollite.temporal.workflow.count(query)).count).toBeGreaterThan(0),
    );
  });

  test("goes on past a source whose every commit throws", async () => {
    const host = await publishers.host();
    await pollite.sql("alter table articles add constraint poison check (title <> 'Poison')");
    const ids = [];
    for (const title of ["Poison", "Wholesome"])
      ids.push((await pollite.api.addIdleSource(host.feed(title, [title]))).id);
    const { results } = await pollite.api.post("/sources/refresh", { ids, wait: true });
    expect(results).toMatchObject([
      { outcome: "failed", error: expect.stringContaining("internal error") },
      { outcome: "ok" },
    ]);
    expect(host.requests).toHaveLength(2);
  });

  test("in the default group fails each source that has no host, with no delay", async () => {
    const rows = await pollite.sql(
      `insert into sources (url, poll_delay_seconds, last_polled)
       values ('no url', 86400, '2001-01-01'), ('mailto:a@example.org', 86400, '2001-01-01') returning id`,
    );
    for (const { id } of rows) {
      const expected = {
        host: "(default)",
        lastError: expect.stringContaining("not an http"),
        effective: { pollDelaySeconds: 0 },
      };
      await eventually(async () => expect(await pollite.api.source(id)).toMatchObject(expected));
    }
  });
});

describe("across restarts", () => {
  test("ticks, refreshes and creates never overlap or cut the delay short", async () => {
    const [strict, other] = [await publishers.host(STRICT), await publishers.host()];
    const add = (name: string) =>
      pollite.api.addSource(strict.feed(name, [name], { delayMs: 200 }), { pollIntervalMinutes: 0.02 });
    const sources = await Promise.all(["a", "b"].map(add));
    const ids = sources.map(({ id }) => id);

    await pollite.api.refresh(ids);
    expect((await pollite.api.addSource(other.feed("a"))).firstPoll.outcome).toBe("ok");
    await pollite.restart();
    const before = strict.requests.length;
    await Promise.all([add("c"), pollite.api.refresh(ids)]);
    await eventually(async () => {
      const polls = (await Promise.all(ids.map(pollite.api.polls))).flat();
      expect(new Set(polls.map(({ trigger }) => trigger))).toEqual(
        new Set(["create", "refresh", "schedule"]),
      );
      expect(strict.requests.length).toBeGreaterThan(before + 2);
    });
    expect(strict.shortestGapMs()).toBeGreaterThanOrEqual(2000);
  });

  test("a corrected host override frees the host", async () => {
    const host = await publishers.host(MISTYPED);
    const { id } = await pollite.api.addSource(host.feed("a"));
    await pollite.api.refresh([id]);
    const workflow = pollite.temporal.workflow.getHandle(`host/${MISTYPED}`);
    await eventually(async () => expect(await workflow.query("status")).toMatchObject({ state: "sleeping" }));
    await pollite.restart({ app: settings(1) });
    await eventually(() => expect(host.requests).toHaveLength(2), 40_000);
  });
});
