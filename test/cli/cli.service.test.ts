import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SCHEDULER_ID } from "../../platform/temporal/protocol.ts";
import { configured } from "../support/configured.ts";
import { eventually } from "../support/eventually.ts";
import { page, rss } from "../support/feeds.ts";
import { useService } from "../support/service.ts";
import { run } from "./run.ts";

const { pollite, publishers } = useService(configured);

const cli = (...args: string[]) => run(args, pollite.cliEnv);
const json = async (...args: string[]) => (await cli(...args, "--json")).json();

describe.concurrent("the command", () => {
  test("adds a source, which its URL, id and short id then name", async () => {
    const host = await publishers.host();
    const url = host.serve("/a", { body: rss(["Ferries", "予算案"], "<title>Harbour</title>") });
    const added = await cli("add", url, "--tag", "named", "--interval", "1h50m", "--header", "X-Token: a:b");
    expect(added).toMatchObject({
      code: 0,
      stderr: "",
      stdout: expect.stringContaining("ok: 2 new articles"),
    });
    expect(host.requests[0].headers["x-token"]).toBe("a:b");

    const [, row, end] = (await cli("list", "--tag", "named")).stdout.split("\n");
    expect([row, end]).toEqual([expect.stringMatching(`^[\\da-f]{8} +ok +Harbour +${url} .* in 2h$`), ""]);
    const [source] = await pollite.api.all("/sources?tag=named");
    expect(source.pollIntervalMinutes).toBe(110);
    for (const name of [url, source.id, row.slice(0, 8)])
      expect(await json("articles", name, "--since", "1h")).toMatchObject([
        { title: "Ferries" },
        { title: "予算案" },
      ]);

    const limited = await cli("articles", url, "--limit", "1");
    expect(limited.stdout).toMatch(/^WHEN .*\n.* Ferries .*\n$/);
    expect(limited.stderr).toContain("There are more articles");
    expect(await cli("add", url)).toMatchObject({ code: 8, stderr: expect.stringContaining(source.id) });
  });

  test("asks which is meant when two sources have a URL", async () => {
    const url = (await publishers.host()).feed("a");
    const podcast = await pollite.api.addPodcast({ name: "Morning Tide" });
    const plain = await pollite.api.addIdleSource(url);
    const added = await json("add", url, "--podcast", "morning tide", "--no-fetch");
    expect(added).toMatchObject({ podcastId: podcast.id, firstPoll: null });
    expect(await cli("why", url)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`${plain.id}  no podcast\n  ${added.id}  podcast Morning Tide`),
    });
  });

  test("previews a page without storing it", async () => {
    const host = await publishers.host();
    const url = host.serve("/p", { body: page("Tides"), headers: { "Content-Type": "text/html" } });
    const preview = await json("add", url, "--type", "website", "--selector", "article", "--preview");
    expect(preview.articles).toMatchObject([{ contentText: expect.stringContaining("Tides") }]);
    expect(await json("list", "--host", host.address)).toEqual([]);
  });

  test("tells a missing source, a refused value and a wrong key apart", async () => {
    const url = (await publishers.host()).url("/a");
    const missing = await cli("why", url.replace("//", "//me:s3cret@"));
    expect(missing).toMatchObject({ code: 3, stdout: "", stderr: `pollite: There is no source ${url}.\n` });
    expect(await cli("add", url, "--selector", "[[")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("selector"),
    });
    expect(await run(["list"], { ...pollite.cliEnv, API_KEY: "other" })).toMatchObject({
      code: 5,
      stderr: expect.stringContaining("API_KEY"),
    });
  });

  test("refreshes, and exits by the worst outcome", async () => {
    const host = await publishers.host();
    const good = await pollite.api.addIdleSource(host.feed("good"));
    const bad = await pollite.api.addIdleSource(host.serve("/bad", { status: 500 }));
    const off = await pollite.api.addIdleSource(host.feed("off"), { enabled: false });

    const both = await cli("refresh", "--host", host.address, "--json");
    expect(both).toMatchObject({ code: 6, stderr: "" });
    expect(both.json()).toMatchObject([
      { sourceId: good.id, outcome: "ok", newArticles: 1 },
      { sourceId: bad.id, outcome: "failed", httpStatus: 500 },
    ]);
    expect(host.requestsFor(off.url)).toEqual([]);
    host.feed("good", ["Later"]);
    expect(await cli("refresh", good.url, good.id)).toMatchObject({
      code: 0,
      stderr: "Polled 1 source: 1 new article, 0 failed.\n",
    });
  });

  test("pauses a host, leaves a refresh in its line, says why, and resumes it", async () => {
    const host = await publishers.host();
    const { id } = await pollite.api.addIdleSource(host.feed("a"));
    const { pausedUntil } = await json("hosts", host.address, "--pause", "2h");
    expect((await cli("hosts", "--paused")).stdout).toMatch(
      new RegExp(`^${host.address} +paused.*an operator`, "m"),
    );

    expect(await cli("refresh", id, "--timeout", "1s")).toMatchObject({
      code: 7,
      stdout: expect.stringContaining("pending"),
    });
    expect(await json("why", id)).toMatchObject({
      state: "host-paused",
      nextPollAt: pausedUntil,
      also: [expect.stringContaining("A refresh")],
      advice: expect.stringContaining("--resume"),
    });
    expect(host.requests).toEqual([]);
    await cli("hosts", host.address, "--resume");
    await eventually(() => expect(host.requests).toHaveLength(1));
  });

  test("imports from standard input, polls what is new, and exports what imports again", async () => {
    const host = await publishers.host();
    const { id } = await pollite.api.addPodcast();
    // More than a refresh watches one by one.
    const urls = Array.from({ length: 55 }, (_, index) => host.feed(`f${index}`));
    const list = [...urls, "ftp://127.0.0.1/a"].join("\n");
    const imported = await run(["import", "-", "--podcast", id, "--fetch", "--json"], pollite.cliEnv, list);
    expect(imported.code).toBe(6);
    expect(imported.json()).toMatchObject({
      created: urls.map((url) => ({ url })),
      invalid: [{ url: "ftp://127.0.0.1/a" }],
      polls: urls.map(() => ({ outcome: "ok" })),
    });

    const folder = await mkdtemp(join(tmpdir(), "pollite-"));
    await cli("export", join(folder, "all.opml"), "--podcast", id);
    const again = await cli("import", join(folder, "all.opml"), "--podcast", id);
    await rm(folder, { recursive: true });
    expect(again).toMatchObject({ code: 0, stdout: "Added 0 sources; 55 already there, 0 invalid.\n" });
  });

  test.each([
    ["interval", {}, {}],
    ["startup-jitter", {}, { fetchNow: false, pollIntervalMinutes: 1e9 }],
    ["put-off", { headers: { "Cache-Control": "max-age=20000" } }, {}],
    ["backoff", { status: 500 }, {}],
    ["gone", { status: 410 }, {}],
    ["disabled-by-failures", { status: 404 }, { maxFailures: 1 }],
    ["disabled-by-hand", {}, { enabled: false }],
    ["throttled", { status: 503, headers: { "Retry-After": "900" } }, {}],
  ])("explains the state %s, with the server's own time", async (state, reply, fields) => {
    const { id } = await pollite.api.addSource((await publishers.host()).feed("a", ["One"], reply), fields);
    const { nextPollAt, workflowUrl } = await eventually(async () => {
      const source = await pollite.api.source(id);
      expect(source.enabled && source.nextPollAt).not.toBeNull();
      return source;
    });
    expect(await json("why", id)).toMatchObject({ state, nextPollAt, workflowUrl });
  });
});

test("status, doctor and why all show a paused scheduler", async () => {
  const healthy = await cli("doctor");
  expect(healthy).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^ok +scheduler +runs every 15s/m),
  });
  expect(await cli("status")).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Workers +1$/m) });

  const { id } = await pollite.api.addSource((await publishers.host()).feed("a"));
  await pollite.temporal.schedule.getHandle(SCHEDULER_ID).pause();
  await eventually(async () => expect((await pollite.api.get("/status")).scheduler.paused).toBe(true));

  expect(await cli("status")).toMatchObject({ code: 6, stdout: expect.stringContaining("Unpause") });
  expect(await cli("doctor")).toMatchObject({
    code: 6,
    stdout: expect.stringMatching(/^failed +scheduler/m),
  });
  expect((await cli("why", id)).stdout).toMatch(/^Also +The scheduler is paused.*^Web UI +http/ms);
});
