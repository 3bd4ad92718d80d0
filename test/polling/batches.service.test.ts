import { expect, test } from "vitest";
import { eventually } from "../support/eventually.ts";
import { rss } from "../support/feeds.ts";
import { useService } from "../support/service.ts";
import { useQuickTicks } from "../support/ticks.ts";

const MAX_WORKERS = 32;
const { pollite, publishers } = useService({
  env: { MAX_WORKERS: `${MAX_WORKERS}` },
  app: { fetch: { "timeout-seconds": 120 } },
});
useQuickTicks(pollite);

/** Adds sources that only a refresh or `makeDue` polls, and gives their ids in order. */
async function add(urls: string[], set = {}) {
  const ids = (await pollite.api.post("/opml?enabled=false", urls.join("\n"))).created.map(({ id }) => id);
  await pollite.sql("update sources set last_polled = now() where id = any($1)", [ids]);
  await pollite.api.patch("/sources", { ids, set: { enabled: true, pollIntervalMinutes: 1e9, ...set } });
  return ids;
}
const makeDue = (ids: string[]) =>
  pollite.sql("update sources set next_poll_at = now() where id = any($1)", [ids]);
const polled = (ids: string[], count = 1) =>
  eventually(async () =>
    expect(
      await pollite.sql("select from sources where id = any($1) and poll_count = $2", [ids, count]),
    ).toHaveLength(ids.length),
  );
const workflowOf = ({ workflowUrl }) => decodeURIComponent(workflowUrl.split("/").at(-1));

function gate() {
  let open = () => {};
  const opened = new Promise<object>((resolve) => {
    open = () => resolve({ body: rss(["Late"]) });
  });
  return { open, opened };
}

test("fifty due hosts each get a workflow, and more than fifty go in batches, which show their outcomes", async () => {
  const hosts = await publishers.hosts(110);
  const ids = await add(hosts.map((host, index) => (index === 109 ? host.url("/missing") : host.feed("a"))));
  await makeDue(ids.slice(0, 50));
  await polled(ids.slice(0, 50));
  await makeDue(ids.slice(50));
  await polled(ids.slice(50));

  const sources = await Promise.all(ids.map(pollite.api.source));
  expect(sources.map((source) => workflowOf(source).split("/")[0])).toEqual([
    ...Array(50).fill("host"),
    ...Array(60).fill("batch"),
  ]);
  expect(hosts.map(({ requests }) => requests.length)).toEqual(Array(110).fill(1));

  const batch = pollite.temporal.workflow.getHandle(workflowOf(sources[109]));
  const outcomes = await batch.result();
  expect(outcomes[hosts[109].address]).toBe("failed");
  expect(Object.values(outcomes)).toContain("ok");
  expect((await batch.describe()).parentExecution?.workflowId).toMatch(/^scheduler-/);
  expect((await pollite.api.get(`/hosts/${hosts[109].address}`)).workflowUrl).toBe(sources[109].workflowUrl);

  await pollite.api.poll(ids[109]);
  expect(workflowOf(await pollite.api.source(ids[109]))).toBe(`host/${hosts[109].address}`);
});

test("a large refresh goes in batches, and a host that must wait is handed to its own workflow", async ({
  onTestFinished,
}) => {
  // A tick could start these hosts before the refresh's own workflow does.
  const scheduler = pollite.temporal.schedule.getHandle("scheduler");
  await scheduler.pause();
  onTestFinished(() => scheduler.unpause());
  await eventually(async () => expect((await scheduler.describe()).info.runningActions).toEqual([]));
  const [delayed, discovered, hanging, ...others] = await publishers.hosts(60);
  const { open, opened } = gate();
  const link = `<html><head><link rel="alternate" type="application/rss+xml" href="${discovered.feed("feed")}"></head></html>`;
  const [stuck] = await add([hanging.serve("/a", () => opened)]);
  const slow = await add([delayed.feed("a"), delayed.feed("b"), discovered.serve("/", { body: link })], {
    pollDelaySeconds: 2,
  });
  const quick = await add(
    others.flatMap((host, index) => (index === 0 ? [host.feed("a"), host.feed("b")] : host.feed("a"))),
  );

  await pollite.api.refresh([stuck, ...slow, ...quick]);
  await polled([...slow, ...quick]);
  expect(hanging.requests).toMatchObject([{ endedAt: null }]);
  open();
  await polled([stuck]);

  expect(Math.min(delayed.shortestGapMs(), discovered.shortestGapMs())).toBeGreaterThanOrEqual(2000);
  expect(others[0].shortestGapMs()).toBeGreaterThanOrEqual(0);
  expect(workflowOf(await pollite.api.source(slow[0]))).toBe(`host/${delayed.address}`);
  expect(workflowOf(await pollite.api.source(quick[0]))).toMatch(/^batch\//);
});

test("batches of scheduled polls leave the slots that are kept for requested polls", async () => {
  const [requested, ...hosts] = await publishers.hosts(70);
  const { open, opened } = gate();
  const ids = await add(hosts.map((host) => host.serve("/a", () => opened)));
  const [other] = await add([requested.feed("a")]);
  const inFlight = () => hosts.flatMap(({ requests }) => requests).length;

  await makeDue(ids);
  await eventually(() => expect(inFlight()).toBe(MAX_WORKERS * (7 / 8)));
  expect((await pollite.api.poll(other)).outcome).toBe("ok");
  expect(inFlight()).toBe(MAX_WORKERS * (7 / 8));
  open();
  await polled(ids);
  expect(inFlight()).toBe(hosts.length);
});

test("a refresh of more hosts than the scheduler would dispatch does not stop scheduled polls", async () => {
  const [scheduled, ...hosts] = await publishers.hosts(421);
  const { open, opened } = gate();
  const ids = await add(hosts.map((host) => host.serve("/a", () => opened)));
  const [other] = await add([scheduled.feed("a")]);

  await pollite.api.refresh(ids);
  await eventually(async () =>
    expect((await pollite.sql("select from hosts where dispatched_until > now()")).length).toBeGreaterThan(
      380,
    ),
  );
  await makeDue([other]);
  await polled([other]);
  expect(hosts.flatMap(({ requests }) => requests).filter(({ endedAt }) => endedAt !== null)).toEqual([]);
  open();
  await polled(ids);
});

test("a source whose commit throws fails alone, though it shared a statement with others", async () => {
  const hosts = await publishers.hosts(60);
  const ids = await add(hosts.map((host) => host.feed("a")));
  await pollite.api.refresh(ids);
  await polled(ids);
  await pollite.sql(
    `alter table polls add constraint poison check (source_id <> '${ids[7]}' or outcome = 'failed') not valid`,
  );
  const { results } = await pollite.api.post("/sources/refresh", { ids, wait: true });
  expect(results.map(({ outcome }) => outcome)).toEqual(
    ids.map((_, index) => (index === 7 ? "failed" : "ok")),
  );
});

test("creates, previews and scheduled polls have slots of their own, beside a refresh of hosts that hang", async () => {
  // Too few for batches.
  const hanging = await publishers.hosts(MAX_WORKERS + 4);
  const { open, opened } = gate();
  await pollite.api.refresh(await add(hanging.map((host) => host.serve("/a", () => opened))));
  const inFlight = () => hanging.flatMap(({ requests }) => requests).length;
  await eventually(() => expect(inFlight()).toBe(MAX_WORKERS * (7 / 8)));

  const host = await publishers.host();
  const source = await pollite.api.addSource(host.feed("a"));
  expect(source.firstPoll.outcome).toBe("ok");
  await makeDue([source.id]);
  await eventually(() => expect(host.requests).toHaveLength(2));
  expect((await pollite.api.post("/sources/preview", { url: host.feed("b") })).articles).toHaveLength(1);
  expect(inFlight()).toBe(MAX_WORKERS * (7 / 8));
  open();
});
