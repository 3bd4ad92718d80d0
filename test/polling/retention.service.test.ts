import { describe, expect, test } from "vitest";
import { runAtTerminal } from "../cli/at-terminal.ts";
import { run } from "../cli/run.ts";
import { configured } from "../support/configured.ts";
import { daysAgo, rss } from "../support/feeds.ts";
import { useService } from "../support/service.ts";

const { pollite, publishers } = useService(configured);
const AGES = [
  { title: "1 day", date: daysAgo(1) },
  { title: "20 days", date: daysAgo(20) },
  { title: "undated", date: null },
  { title: "years", date: daysAgo(900) },
];

async function cleanUp() {
  const reply = await pollite.api.request("POST", "/cleanup");
  expect(reply.status).toBe(202);
  await pollite.temporal.workflow.getHandle(reply.body.workflowId).result();
}

/** Answers 304 to any validator, so only a poll that reads in full sees the items. */
async function unchangingFeed() {
  const host = await publishers.host();
  return host.serve("/a", ({ headers }) =>
    headers["if-none-match"] ? { status: 304 } : { body: rss(AGES), headers: { ETag: '"1"' } },
  );
}

describe("a podcast's window", () => {
  test("limits what a poll stores, and widening it brings in the older articles of an unchanged feed", async () => {
    const podcast = await pollite.api.addPodcast();
    const { id } = await pollite.api.post(`/podcasts/${podcast.id}/sources`, { url: await unchangingFeed() });
    expect(await pollite.api.titles(id)).toEqual(["1 day", "undated"]);
    expect((await pollite.api.poll(id)).outcome).toBe("not-modified");

    await pollite.api.patch(`/podcasts/${podcast.id}`, { maxArticleAgeDays: 30 });
    expect((await pollite.api.poll(id)).newArticles).toBe(1);
    await pollite.api.patch(`/sources/${id}`, { podcastId: null });
    expect((await pollite.api.poll(id)).newArticles).toBe(1);
    expect(await pollite.api.all(`/articles?podcastId=${podcast.id}`)).toEqual([]);
  });

  test("limits what clean-up keeps, and what it deleted returns only to a wider window", async () => {
    const host = await publishers.host();
    const podcast = await pollite.api.addPodcast({ maxArticleAgeDays: 30 });
    const { id } = await pollite.api.addSource(host.feed("a", AGES), { podcastId: podcast.id });
    await pollite.sql(
      "update articles set dated_at = $2, first_seen_at = $2 where source_id = $1 and title = 'undated'",
      [id, daysAgo(10)],
    );
    await pollite.api.patch(`/podcasts/${podcast.id}`, { maxArticleAgeDays: 5 });
    await cleanUp();
    expect(await pollite.api.titles(id)).toEqual(["1 day"]);
    expect(await pollite.api.get("/cleanup")).toMatchObject({
      finishedAt: expect.any(String),
      deleted: { articles: expect.any(Number) },
    });

    host.feed("a", ["new", ...AGES]);
    await pollite.api.poll(id);
    expect(await pollite.api.titles(id)).toEqual(["1 day", "new"]);

    await pollite.api.patch(`/podcasts/${podcast.id}`, { maxArticleAgeDays: 15 });
    await pollite.api.poll(id);
    expect(await pollite.api.titles(id)).toEqual(["1 day", "new", "undated"]);
  });
});

describe("clean-up", () => {
  test("holds a plain feed to its retention, in batches, and keeps a tombstone only while the item is listed", async () => {
    const host = await publishers.host();
    const old = Array.from({ length: 1200 }, (_, index) => ({ title: `old ${index}`, date: daysAgo(200) }));
    const source = await pollite.api.addSource(host.feed("a", ["recent", ...old]));
    expect(source.firstPoll.newArticles).toBe(1201);
    await cleanUp();
    expect(await pollite.api.titles(source.id)).toEqual(["recent"]);

    host.feed("a", ["recent", old[0]]);
    expect((await pollite.api.poll(source.id)).newArticles).toBe(0);
    await pollite.sql("update tombstones set unlisted_at = unlisted_at - interval '31 days'");
    await cleanUp();
    expect(await pollite.sql("select id from tombstones where source_id = $1", [source.id])).toHaveLength(1);
  });

  test("is scheduled every hour", async () => {
    const { spec, action } = await pollite.temporal.schedule.getHandle("cleanup").describe();
    expect([spec.intervals?.[0].every, action.workflowType]).toEqual([3_600_000, "cleanupWorkflow"]);
  });
});

test("deleting a podcast deletes its sources and their articles", async () => {
  const podcast = await pollite.api.addPodcast();
  const source = await pollite.api.addSource(await unchangingFeed(), { podcastId: podcast.id });
  const [article] = await pollite.api.articles(source.id);
  expect((await pollite.api.request("DELETE", `/podcasts/${podcast.id}`)).status).toBe(204);
  for (const path of [`/podcasts/${podcast.id}`, `/sources/${source.id}`, `/articles/${article.id}`]) {
    expect((await pollite.api.request("GET", path)).status).toBe(404);
  }
});

test("a source keeps a bounded number of polls, newest first", async () => {
  const host = await publishers.host();
  const { id } = await pollite.api.addSource(host.feed("a"));
  await pollite.sql("update sources set poll_count = 50 where id = $1", [id]);
  await pollite.api.poll(id);
  host.serve("/a", { status: 500 });
  await pollite.api.poll(id);
  expect(await pollite.api.polls(id)).toMatchObject([
    { outcome: "failed" },
    { outcome: "ok", trigger: "refresh" },
  ]);
});

describe("a move that would put stored articles past their window", () => {
  async function archive() {
    const items = [1, 20, 40].map((days) => ({ title: `${days} days`, date: daysAgo(days) }));
    return (await pollite.api.addSource((await publishers.host()).feed("a", items))).id;
  }

  test("is refused with their number, unless it has deleteOldArticles", async () => {
    const { api } = pollite;
    const ids = [await archive(), await archive()];
    const [wide, narrow] = [await api.addPodcast({ maxArticleAgeDays: 30 }), await api.addPodcast()];
    const refusals = [
      await api.request("PATCH", `/sources/${ids[0]}`, { podcastId: wide.id, deleteOldArticles: false }),
      await api.request("PATCH", "/sources", { ids, set: { podcastId: narrow.id } }),
      await api.request("PATCH", "/sources", { ids, set: { podcastId: wide.id }, dryRun: true }),
    ];
    expect(refusals).toMatchObject([1, 4, 2].map((oldArticles) => ({ status: 409, body: { oldArticles } })));
    expect(refusals[1].body.detail).toMatch(/4 stored articles.*deleteOldArticles/);
    expect((await api.source(ids[0])).podcastId).toBe(null);

    await api.patch(`/sources/${ids[0]}`, { podcastId: wide.id, deleteOldArticles: true });
    await api.patch(`/sources/${ids[0]}`, { podcastId: wide.id });
    // The article of 40 days is past its window already.
    const narrowed = await api.request("PATCH", `/sources/${ids[0]}`, { podcastId: narrow.id });
    expect(narrowed.body.oldArticles).toBe(1);
    await api.patch("/sources", { ids, set: { podcastId: narrow.id, deleteOldArticles: true } });
    await cleanUp();
    expect(await Promise.all(ids.map((id) => api.titles(id)))).toEqual([["1 days"], ["1 days"]]);
  });

  test("is asked about at a terminal, and needs --yes elsewhere", async () => {
    const [id, podcast] = [await archive(), await pollite.api.addPodcast()];
    const [move, env] = [["edit", id, "--set-podcast", podcast.id], pollite.cliEnv];
    expect(await run(move, env)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/2 stored articles.*--yes/),
    });
    expect(await runAtTerminal(move, env, () => "n\n")).toMatchObject({ code: 1 });
    expect((await pollite.api.source(id)).podcastId).toBe(null);
    expect(await run([...move, "--yes"], env)).toMatchObject({ code: 0 });
    expect((await pollite.api.source(id)).podcastId).toBe(podcast.id);
  });
});
