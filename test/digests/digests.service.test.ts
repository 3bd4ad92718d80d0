import { randomUUID } from "node:crypto";
import type { Connection } from "@temporalio/client";
import { beforeAll, describe, expect, test } from "vitest";
import type { LlmMessage } from "../../domain/digests/cost.ts";
import { eventually } from "../support/eventually.ts";
import { daysAgo, page, type TestItem } from "../support/feeds.ts";
import type { Reply } from "../support/publishers.ts";
import { useService } from "../support/service.ts";
import { GOOD_CRONS } from "./crons.ts";
import { prose } from "./material.ts";
import { startRelay } from "./relay.ts";

const { pollite, publishers } = useService();

async function podcastWith(items: (string | TestItem)[], fields: object = {}) {
  const podcast = await pollite.api.addPodcast(fields);
  const host = await publishers.host();
  const source = await pollite.api.addSource(host.feed("a", items), { podcastId: podcast.id });
  return { id: podcast.id as string, host, source };
}

const start = (podcastId: string, body?: object) => pollite.api.post(`/podcasts/${podcastId}/digests`, body);
const digestOf = async (podcastId: string, body?: object) => ended((await start(podcastId, body)).id);
const upcoming = (podcastId: string) => pollite.api.all(`/podcasts/${podcastId}/upcoming-articles`);
const upcomingTitles = async (podcastId: string) =>
  (await upcoming(podcastId)).map(({ title }) => title).sort();

function ended(id: string) {
  return eventually(async () => {
    const digest = await pollite.api.get(`/digests/${id}`);
    expect(digest.status).not.toBe("pending");
    return digest;
  });
}

/** Gives the events that the podcast's endpoint has had so far. */
async function listenTo(podcastId: string) {
  const receiver = await publishers.host();
  const events = ["digest.completed", "digest.skipped", "digest.failed"];
  await pollite.api.post("/webhooks", { url: receiver.serve("/hook", {}), podcastId, events });
  return () => receiver.requests.map(({ body }) => JSON.parse(body));
}

/** Waits until the podcast has this many schedules. */
function schedulesOf(podcastId: string, count: number) {
  return eventually(async () => {
    const handles = [];
    for await (const { scheduleId } of pollite.temporal.schedule.list())
      if (scheduleId.includes(podcastId)) handles.push(pollite.temporal.schedule.getHandle(scheduleId));
    expect(handles).toHaveLength(count);
    return handles;
  });
}

/** The local dates on which a schedule fires in the next year. */
async function datesOf(scheduleId: string, timeZone: string) {
  const year = new Date().getUTCFullYear() + 1;
  const { startTime } = await pollite.temporal.workflowService.listScheduleMatchingTimes({
    namespace: pollite.temporal.options.namespace,
    scheduleId,
    startTime: { seconds: Date.UTC(year, 1, 1, 12) / 1000 },
    endTime: { seconds: Date.UTC(year, 1, 1 + 301, 12) / 1000 },
  });
  const { format } = new Intl.DateTimeFormat("en", { timeZone, dateStyle: "full" });
  return startTime.map(({ seconds }) => format(Number(seconds) * 1000));
}

describe.concurrent("without an LLM", () => {
  test.each([
    ["30 2 * * *", "Europe/Berlin", 301],
    ["45 1 * * *", "Europe/Berlin", 301],
    ["0 1 * * *", "Australia/Lord_Howe", 301],
    ["@daily", "America/Havana", 301],
    ["0 7 * * SUN", "America/Santiago", 43],
  ])("%s in %s fires once on each of its days, through both clock changes", async (cron, timezone, days) => {
    const [schedule] = await schedulesOf((await pollite.api.addPodcast({ cron, timezone })).id, 1);
    await schedule.pause();
    const dates = await datesOf(schedule.scheduleId, timezone);
    expect([dates.length, new Set(dates).size]).toEqual([days, days]);
  });

  test("a digest uses up the upcoming articles, the next is skipped, and both are announced", async () => {
    const { id } = await podcastWith([{ title: "Bridge", body: "The bridge closes on Monday." }, "Ferry"]);
    const events = await listenTo(id);
    const articleIds = (await upcoming(id)).map((article) => article.id);
    const reply = await pollite.api.request("POST", `/podcasts/${id}/digests`);
    expect(reply).toMatchObject({ status: 202, body: { status: "pending", text: null, trigger: "request" } });
    expect(reply.headers.get("Location")).toBe(`/digests/${reply.body.id}`);

    const first = await ended(reply.body.id);
    expect(first).toMatchObject({
      status: "completed",
      writer: "extractive",
      costCents: 0,
      error: null,
      articleIds,
    });
    expect(first.text).toContain("## [Bridge](https://example.org/Bridge)\n\nThe bridge closes on Monday.");
    expect(await upcoming(id)).toEqual([]);

    const second = await digestOf(id);
    expect(second).toMatchObject({ status: "skipped", articleIds: [], text: null });
    const newest = await pollite.api.get(`/podcasts/${id}/digests?limit=1`);
    const older = await pollite.api.get(`/podcasts/${id}/digests?cursor=${newest.nextCursor}`);
    expect([...newest.items, ...older.items]).toEqual([second, first]);
    await eventually(() =>
      expect(events()).toMatchObject([
        { type: "digest.completed", data: first },
        { type: "digest.skipped", data: second },
      ]),
    );
  });

  test("a story is told once: a trial tells nothing, and a late copy is left out even after clean-up", async () => {
    const title = "Harbour bridge closes for repairs";
    const { id } = await podcastWith([title, "Cup final"], { topic: "bridges" });
    const addReport = async (item: string, label: string) => {
      const url = (await publishers.host()).feed("b", [{ title: item, link: `https://${label}.test/1` }]);
      await pollite.api.addSource(url, { podcastId: id, label });
    };
    await digestOf(id, { consume: false });
    await addReport("Repairs shut the harbour bridge", "Bugle");
    const first = await digestOf(id);
    expect(first.stories).toMatchObject([{ articleIds: { length: 2 } }]);
    expect(first.articleIds).toHaveLength(3);
    expect(first.html).toContain(">Bugle</a>");

    await addReport(title, "Late");
    const skipped = {
      status: "skipped",
      error: expect.stringContaining("a recent digest told"),
      articleIds: [],
    };
    expect(await digestOf(id)).toMatchObject(skipped);
    await pollite.sql("delete from articles where id = any($1)", [first.articleIds]);
    expect(await digestOf(id)).toMatchObject(skipped);
  });

  test("podcasts on one feed at 1 and 30 days get different digests, and a narrowed window holds at once", async () => {
    const items = ["Fresh", { title: "Stale", date: daysAgo(10) }];
    const { id: month, source } = await podcastWith(items, { maxArticleAgeDays: 30 });
    const day = await pollite.api.addPodcast({ maxArticleAgeDays: 1 });
    await pollite.api.addSource(source.url, { podcastId: day.id });

    expect((await digestOf(month, { consume: false })).text).toMatch(/Fresh.*Stale/s);
    expect((await digestOf(day.id)).text).not.toContain("Stale");
    expect(await upcomingTitles(month)).toEqual(["Fresh", "Stale"]);
    await pollite.api.patch(`/podcasts/${month}`, { maxArticleAgeDays: 1 });
    expect((await digestOf(month)).articleIds).toHaveLength(1);
  });

  test("undated backfill goes into no digest, but a later undated article does", async () => {
    const { id, host, source } = await podcastWith([{ title: "Archive", date: null }]);
    host.feed(
      "a",
      ["Archive", "Later"].map((title) => ({ title, date: null })),
    );
    await pollite.api.poll(source.id);
    expect(await upcomingTitles(id)).toEqual(["Later"]);
    expect((await digestOf(id)).articleIds).toHaveLength(1);
  });

  test("an article waits for its full text", async () => {
    const [{ id }, host, site] = await Promise.all([
      pollite.api.addPodcast(),
      publishers.host(),
      publishers.host(),
    ]);
    const link = site.serve("/story", { body: page("The whole story is told here") });
    await pollite.api.addIdleSource(site.feed("idle"));
    await pollite.api.patch(`/hosts/${site.address}`, { pausedUntil: daysAgo(-1) });
    await pollite.api.addSource(host.feed("a", [{ title: "Story", link }]), {
      podcastId: id,
      fullText: true,
    });
    expect((await digestOf(id)).status).toBe("skipped");

    await pollite.api.patch(`/hosts/${site.address}`, { pausedUntil: null });
    await eventually(async () => expect(await upcomingTitles(id)).toEqual(["Story"]));
    expect((await digestOf(id)).text).toContain("The whole story is told here");
  });

  test("digests at once share none of thousands of articles", async () => {
    const { id } = await podcastWith(
      Array.from({ length: 2000 }, (_, n) => `Story ${n}`),
      { targetWords: 100 },
    );
    const digests = await Promise.all([1, 2, 3].map(() => digestOf(id)));
    const taken = digests.flatMap(({ articleIds }) => articleIds);
    expect([taken.length, new Set(taken).size]).toEqual([2000, 2000]);
    expect(digests.map(({ status }) => status).sort()).toEqual(["completed", "skipped", "skipped"]);
  });

  test.each([
    [2 ** 31 - 1, 2 ** 31 - 1, "completed"],
    [-(2 ** 31), 7, "completed"],
    [0, -(2 ** 31), "skipped"],
  ])("a target of %i words and a window of %i days is %s", async (targetWords, maxArticleAgeDays, status) => {
    const { id } = await podcastWith(["One"]);
    await pollite.api.patch(`/podcasts/${id}`, { targetWords, maxArticleAgeDays });
    expect((await digestOf(id)).status).toBe(status);
  });

  test("the tick starts a pending digest that has no workflow", async () => {
    const [{ id }, digestId] = [await podcastWith(["One"]), randomUUID()];
    await pollite.sql(
      "insert into digests (id, podcast_id, trigger, consume) values ($1, $2, 'request', true)",
      [digestId, id],
    );
    expect((await ended(digestId)).status).toBe("completed");
  });

  test.each([
    [{ cron: "0 25 * * *" }, 'cron: the hour "25"'],
    [{ timezone: "Mars/Base" }, "timezone: expected"],
    [{ cron: "@daily", timezone: "europe/berlin" }, "timezone: expected"],
  ])("%j is refused by name and changes nothing", async (fields, detail) => {
    const podcast = await pollite.api.addPodcast();
    const reply = await pollite.api.request("PATCH", `/podcasts/${podcast.id}`, { name: "New", ...fields });
    expect(reply).toMatchObject({ status: 400, body: { detail: expect.stringContaining(detail) } });
    expect(await pollite.api.get(`/podcasts/${podcast.id}`)).toEqual(podcast);
  });

  test("an unknown podcast, digest or field is named", async () => {
    const unknown = randomUUID();
    for (const path of [
      `/digests/${unknown}`,
      `/podcasts/${unknown}/digests`,
      `/podcasts/${unknown}/upcoming-articles`,
    ])
      await expect(pollite.api.get(path)).rejects.toThrow(/404.*There is no (digest|podcast)/);
    await expect(start(unknown)).rejects.toThrow(/404.*There is no podcast/);
    await expect(start(unknown, { consume: "no" })).rejects.toThrow(/400.*consume/);
  });

  test("Temporal finds times for every kind of cron that is accepted", async () => {
    await Promise.all(
      GOOD_CRONS.map(async (cron) => {
        const [schedule] = await schedulesOf((await pollite.api.addPodcast({ cron })).id, 1);
        expect((await schedule.describe()).info.nextActionTimes, cron).not.toEqual([]);
        await schedule.pause();
      }),
    );
  });

  test("a cron is a schedule in the podcast's zone, which makes digests and follows edits", async () => {
    const { id } = await podcastWith(["One"], { cron: "0 7 29 2 *", timezone: "Asia/Kolkata" });
    const [first] = await schedulesOf(id, 1);
    expect((await first.describe()).info.nextActionTimes[0].toISOString()).toMatch(/-02-29T01:30:00/);
    await first.trigger();
    await eventually(async () =>
      expect(await pollite.api.all(`/podcasts/${id}/digests`)).toMatchObject([
        { trigger: "schedule", status: "completed" },
      ]),
    );

    await pollite.api.patch(`/podcasts/${id}`, { timezone: null });
    await eventually(async () => {
      const [second] = await schedulesOf(id, 1);
      expect((await second.describe()).info.nextActionTimes[0].toISOString()).toMatch(/-02-29T07:00:00/);
    });
    const args = [{ podcastId: id, scheduleId: first.scheduleId }];
    await pollite.temporal.workflow.execute("scheduledDigestWorkflow", {
      workflowId: id,
      taskQueue: "pollite",
      args,
    });
    expect(await pollite.api.all(`/podcasts/${id}/digests`)).toHaveLength(1);

    await pollite.api.delete(`/podcasts/${id}`);
    await schedulesOf(id, 0);
  });
});

test("clean-up deletes a digest after 90 days, and its articles stay used", async () => {
  const { id } = await podcastWith(["One"]);
  const [old, recent] = [await digestOf(id), await digestOf(id)];
  const age = "update digests set finished_at = $2 where id = $1";
  await pollite.sql(age, [old.id, daysAgo(91)]);
  await pollite.sql(age, [recent.id, daysAgo(89)]);
  const { workflowId } = await pollite.api.post("/cleanup");
  await pollite.temporal.workflow.getHandle(workflowId).result();
  expect(await pollite.api.all(`/podcasts/${id}/digests`)).toMatchObject([{ id: recent.id }]);
  expect(await upcoming(id)).toEqual([]);
});

const LLM_KEY = "sk-only-for-the-mock";
const json = (status: number, body: object): Reply => ({
  status,
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
});
const refusal = (status: number, message: string) => json(status, { error: { message } });
/** Costs 0.4 cents. */
const completion = (content: string, finish_reason = "stop") =>
  json(200, {
    choices: [{ finish_reason, message: { content } }],
    usage: { prompt_tokens: 200, completion_tokens: 100 },
  });
const NEVER = new Promise<Reply>(() => {});

describe("with an LLM", () => {
  const scripts = new Map<
    string,
    { replies: (Reply | Promise<Reply>)[]; calls: Record<string, unknown>[] }
  >();

  /** A podcast whose calls get these replies in turn. One call could cost about 2 cents. */
  async function scripted(replies: (Reply | Promise<Reply>)[], fields: object = {}, items = ["One"]) {
    const [name, calls] = [randomUUID(), [] as Record<string, unknown>[]];
    scripts.set(name, { replies, calls });
    return { ...(await podcastWith(items, { name, targetWords: 50, ...fields })), calls };
  }

  let relay: Awaited<ReturnType<typeof startRelay>>;

  beforeAll(async () => {
    relay = await startRelay((pollite.temporal.connection as Connection).options.address);
    const server = await publishers.host();
    server.serve("/v1/chat/completions", ({ body, headers }) => {
      const script = [...scripts].find(([name]) => body.includes(name))?.[1];
      script?.calls.push({ ...JSON.parse(body), authorization: headers.authorization });
      return script?.replies.shift() ?? refusal(400, "The test expected no such call");
    });
    const prices = { "input-cents-per-mtok": 1000, "output-cents-per-mtok": 2000 };
    const llm = { "base-url": server.url("/v1"), model: "mock", ...prices };
    await pollite.restart({ env: { LLM_API_KEY: LLM_KEY, TEMPORAL_ADDRESS: relay.address }, app: { llm } });
  });

  test.concurrent("a 429 and a 200 that holds a 502 are retried, and the cost is that of the usage", async () => {
    const { id, calls } = await scripted([
      refusal(429, "Slow down"),
      json(200, { error: { code: 502 }, usage: { prompt_tokens: 0, completion_tokens: 0 } }),
      completion("Big news [1]."),
    ]);
    expect(await digestOf(id)).toMatchObject({
      status: "completed",
      error: null,
      writer: "llm",
      costCents: 0.4,
      text: expect.stringContaining("## [One](https://example.org/One)\n\nBig news.\n\n([Test feed]("),
      stories: [{ title: "One" }],
    });
    expect(calls).toMatchObject(
      Array(3).fill({ model: "mock", max_tokens: 650, authorization: `Bearer ${LLM_KEY}` }),
    );
  });

  test.concurrent.each([
    ["chooses by meaning, once", completion("[2]"), "Snitch", 0.8],
    ["fails, and the ranking serves", refusal(500, "Oops"), "Quidditch", 0.4],
  ])("the first call %s", async (_, choice, title, costCents) => {
    const replies = [choice, refusal(429, "Slow down"), completion("News [1].")];
    const { id, calls } = await scripted(replies, { topic: "quidditch" }, ["Snitch"]);
    const other = (await publishers.host()).feed("b", [{ title: "Quidditch", date: daysAgo(1) }]);
    await pollite.api.addSource(other, { podcastId: id });
    const numbered = (call: number) => JSON.parse((calls[call].messages as LlmMessage[])[1].content);

    expect(await digestOf(id)).toMatchObject({ status: "completed", costCents, stories: [{ title }] });
    expect(calls).toHaveLength(3);
    expect(numbered(0)).toMatchObject([{ title: "Quidditch" }, { title: "Snitch" }]);
    expect(numbered(2)).toMatchObject([{ title }]);
  });

  const counted = (content: string, prompt_tokens: number, completion_tokens = 10, finish_reason = "stop") =>
    json(200, {
      choices: [{ finish_reason, message: { content } }],
      usage: { prompt_tokens, completion_tokens },
    });

  test.concurrent("a prompt that the server cut is made again to fit", async () => {
    const long = { title: "One", body: prose("1", 100) };
    const { id, calls } = await scripted(
      [counted("Half [1].", 2048), counted("Whole [1].", 1000)],
      { instructions: "Be brief. ".repeat(250) },
      [long],
    );
    const digest = await digestOf(id);
    expect(digest).toMatchObject({ status: "completed", error: null, stories: [{ summary: "Whole." }] });
    const [first, second] = calls.map(({ messages }) => JSON.stringify(messages).length);
    expect(second).toBeLessThan(Math.min(first, 2048 * 3));
  });

  test.concurrent("a digest says that the model's choice was lost", async () => {
    const { id } = await scripted([counted("", 200, 6400, "length"), completion("News [1].")], {}, [
      "One",
      "Two",
    ]);
    expect(await digestOf(id)).toMatchObject({
      status: "completed",
      error: expect.stringMatching(/choice of stories was lost.*reasoning-tokens/),
    });
  });

  test.concurrent("an account without credit fails the digest at its first call", async () => {
    const { id, calls } = await scripted(
      [json(429, { error: { message: "No credit", code: "insufficient_quota" } })],
      {},
      ["One", "Two"],
    );
    expect(await digestOf(id)).toMatchObject({
      status: "failed",
      error: expect.stringContaining("No credit"),
    });
    expect(calls).toHaveLength(1);
  });

  test.concurrent("articles that the model rejected are not offered again, until the podcast changes", async () => {
    const { id, calls } = await scripted([completion("[]"), completion("[]")], {}, ["One", "Two"]);
    for (const costCents of [0.4, 0, 0])
      expect(await digestOf(id)).toMatchObject({ status: "skipped", costCents });
    await pollite.api.patch(`/podcasts/${id}`, { instructions: "Take any story." });
    await digestOf(id);
    expect(calls).toHaveLength(2);
  });

  test.concurrent("a model that refuses max_tokens is given max_completion_tokens", async () => {
    const { id, calls } = await scripted([
      refusal(400, "Use 'max_completion_tokens' instead."),
      completion("News"),
    ]);
    expect((await digestOf(id)).status).toBe("completed");
    expect(calls[1]).toMatchObject({ max_completion_tokens: 650 });
    expect(calls[1]).not.toHaveProperty("max_tokens");
  });

  test.concurrent.each([
    ["401", refusal(401, `Bad key ${LLM_KEY}`), 0],
    ["empty", completion(" "), 0.4],
    ["cut off", completion("Half a", "length"), 0.4],
    ["model_length", completion("Half a", "model_length"), 0.4],
    ["nested too deeply", completion(`News.\n\n${">".repeat(30_000)} More.`), 0.4],
    ["not valid JSON", { ...completion(""), body: '{"choices": [' }, expect.closeTo(2, 0)],
  ])("a reply that is %s fails the digest, which uses up nothing", async (cause, reply, costCents) => {
    const { id, calls } = await scripted([reply]);
    const events = await listenTo(id);
    const digest = await digestOf(id);
    expect(digest).toMatchObject({
      status: "failed",
      error: expect.stringContaining(cause),
      costCents,
      articleIds: [],
    });
    expect(digest.error + pollite.process.output).not.toContain(LLM_KEY);
    expect(calls).toHaveLength(1);
    expect(await upcomingTitles(id)).toEqual(["One"]);
    await eventually(() => expect(events()).toMatchObject([{ type: "digest.failed", data: digest }]));
  });

  test.concurrent.each([-(2 ** 31), 0, 1])(
    "no call starts under a cap of %i cents",
    async (maxLlmCostCents) => {
      const { id, calls } = await scripted([], { maxLlmCostCents });
      expect(await digestOf(id)).toMatchObject({
        status: "failed",
        costCents: 0,
        error: expect.stringContaining("maxLlmCostCents"),
      });
      expect(calls).toEqual([]);
    },
  );

  test.concurrent("retries that may have been billed stop at the cap", async () => {
    const { id, calls } = await scripted(Array(5).fill(refusal(504, "Timeout")), { maxLlmCostCents: 5 });
    expect(await digestOf(id)).toMatchObject({
      status: "failed",
      error: expect.stringContaining("earlier calls"),
    });
    expect(calls).toHaveLength(2);
  });

  test.concurrent("a finished digest is not paid for again when its workflow runs again", async () => {
    const { id, calls } = await scripted([completion("News")]);
    const digest = await digestOf(id);
    const options = { workflowId: `again/${digest.id}`, taskQueue: "pollite", args: [digest.id] };
    await pollite.temporal.workflow.execute("digestWorkflow", options);
    expect(await pollite.api.get(`/digests/${digest.id}`)).toEqual(digest);
    expect(calls).toHaveLength(1);
  });

  test("after a crash, a lost reply counts against the cap, and the schedules are those of the rows", async () => {
    const [lost, deleted] = await Promise.all([1, 2].map(() => pollite.api.addPodcast({ cron: "@yearly" })));
    await (await schedulesOf(lost.id, 1))[0].delete();
    await schedulesOf(deleted.id, 1);
    await pollite.sql("delete from podcasts where id = $1", [deleted.id]);

    const timezone = "Europe/Berlin";
    const [old] = await schedulesOf((await pollite.api.addPodcast({ cron: "30 2 * * *", timezone })).id, 1);
    const asOfRelease2 = { cronExpressions: ["30 2 * * *"], timezone };
    await old.update((previous) => ({ ...previous, spec: asOfRelease2, state: { paused: true } }));

    const podcasts = await Promise.all(
      [3, 200].map((maxLlmCostCents) => scripted([NEVER, completion("News")], { maxLlmCostCents })),
    );
    const digests = await Promise.all(podcasts.map(({ id }) => start(id)));
    await eventually(() => expect(podcasts.map(({ calls }) => calls.length)).toEqual([1, 1]));
    await pollite.process.stop("SIGKILL");
    // The tick then starts them anew, sooner than Temporal would miss their heartbeats.
    for (const { id } of digests) await pollite.temporal.workflow.getHandle(`digest/${id}`).terminate();
    await pollite.launch();

    const [tight, roomy] = await Promise.all(digests.map(({ id }) => ended(id)));
    expect(tight).toMatchObject({ status: "failed", costCents: expect.closeTo(2, 0) });
    expect(roomy).toMatchObject({ status: "completed", costCents: expect.closeTo(tight.costCents + 0.4, 5) });
    expect(podcasts.map(({ calls }) => calls.length)).toEqual([1, 2]);
    await Promise.all([schedulesOf(lost.id, 1), schedulesOf(deleted.id, 0)]);
    await eventually(async () => expect(new Set(await datesOf(old.scheduleId, timezone)).size).toBe(301));
    expect((await old.describe()).state.paused).toBe(true);
  });

  test("without Temporal, a digest or a new cron is a 503 that changes nothing, but a cron can be cleared", async () => {
    const podcast = await pollite.api.addPodcast({ cron: "@yearly" });
    const path = `/podcasts/${podcast.id}`;
    const before = await pollite.api.all("/podcasts");
    relay.cut();
    const replies = await Promise.all([
      pollite.api.request("POST", `${path}/digests`),
      pollite.api.request("PATCH", path, { name: "New", cron: "@daily" }),
      pollite.api.request("POST", "/podcasts", { name: "New", cron: "@daily" }),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([503, 503, 503]);
    expect(await pollite.api.all("/podcasts")).toEqual(before);
    expect(await pollite.api.all(`${path}/digests`)).toEqual([]);
    expect((await pollite.api.patch(path, { cron: null })).cron).toBeNull();
  });
});
