import { describe, expect, test } from "vitest";
import { dueHosts } from "../../entities/host/due.ts";
import { eventually } from "../support/eventually.ts";
import { useService } from "../support/service.ts";
import { afterTick, useQuickTicks } from "../support/ticks.ts";

const { pollite, publishers } = useService({ app: { source: { "probe-disabled-days": 3 / 86_400 } } });
useQuickTicks(pollite);
const waitMinutes = ({ lastPolled, nextPollAt }) =>
  (Date.parse(nextPollAt) - Date.parse(lastPolled)) / 60_000;
const between = (low: number, high: number) => expect.toSatisfy((value) => value >= low && value <= high);

describe.concurrent("the scheduler", () => {
  test("polls a source again, never before its interval, and logs each poll", async () => {
    const host = await publishers.host();
    const { id } = await pollite.api.addSource(host.feed("a"), { pollIntervalMinutes: 0.05 });
    await eventually(() => expect(host.requests.length).toBeGreaterThan(2));
    expect(host.shortestGapMs()).toBeGreaterThanOrEqual(3000);
    expect(pollite.process.logged("polled").filter(({ source }) => source === id)[1]).toMatchObject({
      time: expect.any(String),
      host: host.address,
      trigger: "schedule",
      outcome: "ok",
      nextPollAt: expect.any(String),
    });
  });

  test("starts a host's workflow as its child", async () => {
    const host = await publishers.host();
    await pollite.api.addSource(host.feed("a"), { fetchNow: false, pollIntervalMinutes: 0.02 });
    await eventually(() => expect(host.requests).not.toEqual([]));
    const { parentExecution, type } = await pollite.temporal.workflow
      .getHandle(`host/${host.address}`)
      .describe();
    expect([type, parentExecution?.workflowId]).toEqual([
      "hostWorkflow",
      expect.stringMatching(/^scheduler-/),
    ]);
  });

  test("draws a new jitter with each poll, and applies a changed interval at once", async () => {
    const host = await publishers.host();
    const first = await pollite.api.addSource(host.feed("a"));
    await pollite.api.poll(first.id);
    const second = await pollite.api.source(first.id);
    expect([first, second].map(waitMinutes)).toEqual([between(60, 66), between(60, 66)]);
    expect(waitMinutes(second)).not.toBe(waitMinutes(first));
    expect(
      waitMinutes(await pollite.api.patch(`/sources/${first.id}`, { pollIntervalMinutes: 600 })),
    ).toBeCloseTo(waitMinutes(second) * 10, 2);
  });

  test("polls overdue sources once each, oldest first", async () => {
    const host = await publishers.host();
    await pollite.sql(
      "insert into sources (url, last_polled) select url, now() - days * interval '1 day' from unnest($1::text[], $2::int[]) as t(url, days)",
      [["b", "c", "a"].map((name) => host.feed(name)), [5, 2, 9]],
    );
    await eventually(() => expect(host.requests).toHaveLength(3));
    await afterTick(pollite, host);
    expect(host.requests.map(({ path }) => path)).toEqual(["/a", "/b", "/c"]);
  });

  test("puts a poll off for the publisher's hints, but not a refresh", async () => {
    const host = await publishers.host();
    const source = await pollite.api.addSource(
      host.feed("a", ["a"], { headers: { "Cache-Control": "max-age=18000" } }),
    );
    expect(waitMinutes(source)).toEqual(between(300, 306));
    expect((await pollite.api.poll(source.id)).outcome).toBe("ok");
  });
});

describe.concurrent("failures", () => {
  test("double the wait up to the source's cap, and a success clears them", async () => {
    const host = await publishers.host();
    const { id } = await pollite.api.addSource(host.url("/a"));
    await pollite.api.poll(id);
    await pollite.api.poll(id);
    const failing = await pollite.api.source(id);
    expect(failing).toMatchObject({
      consecutiveFailures: 3,
      lastFailureType: "permanent",
      lastError: expect.stringContaining("404"),
    });
    expect(waitMinutes(failing)).toEqual(between(480, 486));
    expect(waitMinutes(await pollite.api.patch(`/sources/${id}`, { maxBackoffHours: 2 }))).toEqual(
      between(120, 126),
    );

    host.feed("a");
    await pollite.api.poll(id);
    expect(await pollite.api.source(id)).toMatchObject({
      consecutiveFailures: 0,
      lastFailureType: null,
      lastError: null,
    });
  });

  test("disable a source at its maxFailures, and enabling it clears the count", async () => {
    const host = await publishers.host();
    const source = await pollite.api.addSource(host.serve("/a", { status: 500 }), { maxFailures: 2 });
    expect(source).toMatchObject({ enabled: true, lastFailureType: "transient" });
    await pollite.api.poll(source.id);
    expect(await pollite.api.source(source.id)).toMatchObject({
      enabled: false,
      disabledReason: expect.stringMatching(/2 failures.*500/),
    });
    expect(await pollite.api.patch(`/sources/${source.id}`, { enabled: true })).toMatchObject({
      consecutiveFailures: 0,
      disabledReason: null,
    });
  });

  test.for([0, -(2 ** 31), 2 ** 31 - 1])("take the override %i", async (value) => {
    const host = await publishers.host();
    const podcast = await pollite.api.addPodcast({
      maxArticleAgeDays: value,
      targetWords: value,
      maxLlmCostCents: value,
    });
    const fields = { podcastId: podcast.id, maxFailures: value, maxBackoffHours: value };
    expect(await pollite.api.addSource(host.url("/missing"), fields)).toMatchObject({
      enabled: value > 0,
      effective: { maxFailures: value },
    });
    expect((await pollite.api.addSource(host.feed("a"), fields)).firstPoll).toMatchObject({
      outcome: "ok",
      newArticles: value > 0 ? 1 : 0,
    });
  });

  test("are probed past, so a source returns with its server; a 410 is not", async () => {
    const host = await publishers.host();
    const fields = { maxFailures: 0, pollIntervalMinutes: 0.02 };
    const gone = await pollite.api.addSource(host.serve("/gone", { status: 410 }), {
      ...fields,
      maxFailures: 99,
    });
    const down = await pollite.api.addSource(host.serve("/a", { status: 502 }), fields);
    expect([gone, down]).toMatchObject([
      { enabled: false, nextPollAt: null, disabledReason: expect.stringContaining("410") },
      { enabled: false },
    ]);

    host.feed("a");
    await eventually(async () => expect((await pollite.api.source(down.id)).enabled).toBe(true));
    expect(host.requestsFor("/gone")).toHaveLength(1);
  });
});

describe("stored sources", () => {
  test("are spread over their first interval, and a restart neither draws again nor polls", async () => {
    const host = await publishers.host();
    const week = 7 * 24 * 60;
    const fields = { fetchNow: false, pollIntervalMinutes: week };
    await Promise.all([1, 2, 3, 4, 5].map((name) => pollite.api.addSource(host.feed(`${name}`), fields)));
    const dueTimes = async () =>
      (await pollite.api.all(`/sources?host=${host.address}`)).map(({ nextPollAt }) => nextPollAt);
    await eventually(async () => expect(await dueTimes()).not.toContain(null));
    const polled = await publishers.host();
    await pollite.api.addSource(polled.feed("a"));

    const drawn = await dueTimes();
    expect(new Set(drawn).size).toBe(5);
    for (const time of drawn) expect(Date.parse(time)).toBeLessThanOrEqual(Date.now() + week * 60_000);
    await pollite.restart();
    await afterTick(pollite, host, polled);
    expect(await dueTimes()).toEqual(drawn);
    expect(polled.requests).toHaveLength(1);
  });

  test("take on changed global settings at a restart, and a new group inherits the pause", async () => {
    const host = await publishers.host();
    const { id } = await pollite.api.addSource(host.feed("a"));
    const [a] = await Promise.all(
      ["a", "b"].map((name) => pollite.api.addSource(`http://${name}.group.invalid/`, { enabled: false })),
    );
    const pausedUntil = "2999-01-01T00:00:00.000Z";
    await pollite.api.patch("/hosts/b.group.invalid", { pausedUntil });

    const app = { source: { "host-overrides": { "*.group.invalid": { "poll-delay-seconds": 4 } } } };
    await pollite.restart({ env: { FETCH_INTERVAL: "10h" }, app });
    expect(waitMinutes(await pollite.api.source(id))).toEqual(between(600, 660));
    expect(await pollite.api.source(a.id)).toMatchObject({
      host: "*.group.invalid",
      effective: { pollDelaySeconds: 4 },
    });
    expect(await pollite.api.get("/hosts/a.group.invalid")).toMatchObject({
      host: "*.group.invalid",
      sources: 2,
      pausedUntil,
    });
  });

  test("that came due during downtime are polled at the start, not a tick later", async () => {
    const host = await publishers.host();
    const { id } = await pollite.api.addSource(host.feed("a"));
    const scheduler = pollite.temporal.schedule.getHandle("scheduler");
    await pollite.tickEvery("365d");
    await eventually(async () => expect((await scheduler.describe()).info.runningActions).toEqual([]));
    await pollite.sql("update sources set next_poll_at = now() where id = $1", [id]);

    await pollite.restart();
    await eventually(() => expect(host.requests).toHaveLength(2));
  });

  test("that are not due are not read to find those that are", async () => {
    await pollite.sql(`insert into sources (url, host, last_polled, next_poll_at)
                       select 'http://far.invalid/' || n, 'far.invalid', now(), '2999-01-01' from generate_series(1, 20000) as n`);
    await pollite.sql("analyze sources");
    const values: unknown[] = [];
    const plan = JSON.stringify(await pollite.sql(`explain ${dueHosts(100).render(values)}`, values));
    expect(plan).toContain("sources_due");
    expect(plan).not.toContain("Seq Scan on sources");
  });
});
