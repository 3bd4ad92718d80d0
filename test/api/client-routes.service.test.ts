import { beforeAll, expect, test } from "vitest";
import { type Change, PolliteClient, ProblemError } from "../../client/index.ts";
import { eventually } from "../support/eventually.ts";
import { useService } from "../support/service.ts";
import { mockVoice } from "../support/voice.ts";

const API_KEY = "key";
const { pollite, publishers } = useService(async () => ({
  env: { API_KEY },
  app: { speech: await mockVoice(publishers) },
}));
const served: string[] = [];
let client: PolliteClient;

beforeAll(() => {
  client = new PolliteClient({
    url: pollite.api.url,
    apiKey: API_KEY,
    fetch: async (url, init) => {
      const response = await fetch(url, init);
      if (response.ok) served.push(`${init.method} ${url.pathname.replace(/[\da-f-]{36}|127[\d.]+/, "{}")}`);
      return response;
    },
  });
});

async function all<Item>(items: AsyncIterable<Item>) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

test("a refusal is a ProblemError with the server's members", async () => {
  const url = (await publishers.host()).feed("a");
  const { id } = await pollite.api.addIdleSource(url);
  const taken = await client.sources.create({ url }).catch((error) => error);
  expect(taken).toBeInstanceOf(ProblemError);
  expect(taken).toMatchObject({ status: 409, problem: { id }, message: expect.stringContaining("already") });
  await expect(client.sources.update(id, { pollDelaySeconds: -1 })).rejects.toMatchObject({
    problem: { errors: [{ field: "pollDelaySeconds" }] },
  });
});

test("following changes gives what is there, then what comes, each once", async () => {
  const host = await publishers.host();
  const { id } = await pollite.api.addSource(host.feed("a", ["One", "Two", "Three"]));
  const stop = new AbortController();
  const seen: Change[] = [];
  const following = (async () => {
    const pages = client.changes.follow({ sourceId: id, limit: 2 }, { signal: stop.signal, idleMs: 50 });
    for await (const { items } of pages) seen.push(...items);
  })();

  await eventually(() => expect(seen).toHaveLength(3));
  host.feed("a", ["Four", "One"]);
  await pollite.api.poll(id);
  await eventually(() => expect(seen.at(-1)?.article?.title).toBe("Four"));
  stop.abort();
  await following;
  expect(seen).toHaveLength(4);
});

test("the client reaches every route that the API documents", async () => {
  const {
    sources,
    articles,
    changes,
    hosts,
    podcasts,
    digests,
    webhooks,
    keys,
    searches,
    manifest,
    service,
  } = client;
  const host = await publishers.host();

  const { id: podcastId, feedToken } = await podcasts.create({ name: "Tides" });
  await podcasts.update(podcastId, { instructions: "Brief" });
  expect(await all(podcasts.list())).toEqual([{ ...(await podcasts.get(podcastId)), instructions: "Brief" }]);

  const { id } = await podcasts.addSource(podcastId, { url: host.feed("a", ["One", "Two", "Three"]) });
  const other = await sources.create({ url: host.feed("b"), enabled: false });
  await sources.update(id, { label: "A" });
  expect(await sources.updateMany({ ids: [id], set: { tags: ["t"] } })).toEqual({ updated: 1 });
  expect(await all(podcasts.sources(podcastId))).toMatchObject([{ id, label: "A", tags: ["t"] }]);
  expect(await all(sources.list({ enabled: false }))).toEqual([await sources.get(other.id)]);
  expect((await sources.preview({ url: host.feed("c") })).articles).toMatchObject([{ title: "c one" }]);
  const { results } = await sources.refresh([id], { wait: true });
  expect((await sources.polls(id, { limit: 1 }).page()).items).toMatchObject(results);
  const opml = await sources.exportOpml({ podcastId });
  expect((await sources.importOpml(opml, { podcastId })).existing).toMatchObject([{ id }]);

  const found = await all(articles.list({ sourceId: id, limit: 2 }));
  expect(found.map(({ title }) => title)).toEqual(["One", "Two", "Three"]);
  expect(await articles.get(found[0].id)).toEqual(found[0]);
  expect((await changes.page({ podcastId })).items).toHaveLength(3);

  expect(await all(podcasts.upcomingArticles(podcastId))).toHaveLength(3);
  expect(await podcasts.feed(podcastId, "atom")).toContain("<entry");
  expect(JSON.parse(await podcasts.feed(podcastId, "json", { limit: 2 })).items).toHaveLength(2);
  expect(await podcasts.replaceFeedToken(podcastId)).toMatchObject({
    id: podcastId,
    feedToken: expect.not.stringContaining(feedToken),
  });
  const digest = await digests.create(podcastId, { consume: false });
  expect(await digests.get(digest.id)).toMatchObject({ podcastId, consume: false });
  expect(await all(digests.list(podcastId))).toMatchObject([{ id: digest.id }]);
  await eventually(async () => expect((await digests.get(digest.id)).status).toBe("completed"));
  await digests.speak(digest.id);
  expect((await eventually(() => digests.audio(digest.id))).length).toBeGreaterThan(1000);
  expect((await digests.chapters(digest.id)).chapters).not.toEqual([]);
  expect(await digests.transcript(digest.id)).toMatch(/^WEBVTT\n\n00:00/);
  expect(await podcasts.digestFeed(podcastId)).toContain("<rss");
  await podcasts.update(podcastId, { review: true });
  const draft = await digests.create(podcastId, { consume: false });
  await eventually(() => digests.update(draft.id, { intro: "Hello." }));
  expect(await digests.publish(draft.id)).toMatchObject({ status: "completed", intro: "Hello." });
  await digests.delete(digest.id);

  const key = await keys.create({ name: "Reader" });
  expect(await all(keys.list())).toMatchObject([{ id: key.id, name: "Reader" }]);
  await keys.delete(key.id);

  await hosts.update(host.address, { pausedUntil: new Date("2999-01-01") });
  expect(await all(hosts.list({ paused: true }))).toEqual([await hosts.get(host.address)]);

  const webhook = await webhooks.create({ url: host.url("/hook"), events: ["source.disabled"] });
  await webhooks.update(webhook.id, { includeBackfill: false });
  expect(await all(webhooks.list())).toEqual([
    { ...(await webhooks.get(webhook.id)), includeBackfill: false },
  ]);

  expect(await webhooks.test(webhook.id)).toMatchObject({ status: 404 });
  expect(await all(webhooks.failedEvents(webhook.id))).toEqual([]);
  expect(await webhooks.resend(webhook.id, [id])).toEqual({ resent: 0, unknown: [id] });

  const search = await searches.create({ name: "All" });
  expect(await all(searches.list())).toEqual([await searches.get(search.id)]);
  await searches.update(search.id, { name: "Every" });
  for (const format of ["atom", "json"] as const)
    expect(await searches.feed(search.id, format)).toContain("Every");
  await searches.delete(search.id);

  expect((await manifest.export()).manifest.webhooks).toHaveLength(1);
  expect((await manifest.apply({ podcasts: [{ name: "New" }] }, { dryRun: true })).changes).toHaveLength(1);

  expect(await service.health()).toEqual({ status: "ok" });
  expect((await service.readiness()).ready).toBe(true);
  expect((await service.status()).pausedHosts).toBe(1);
  expect(await service.metrics()).toContain("pollite_paused_hosts 1");
  expect((await service.startCleanup()).workflowId).toContain("cleanup");
  expect(await service.lastCleanup()).toHaveProperty("finishedAt");

  await webhooks.delete(webhook.id);
  expect(await sources.deleteMany({ ids: [other.id], dryRun: true })).toMatchObject({ deleted: 1 });
  await sources.delete(other.id);
  await podcasts.delete(podcastId);

  const { paths } = await pollite.api.get("/openapi.json");
  const documented = Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace(/\{\w+\}/, "{}")}`),
  );
  // The cover is for podcast apps.
  expect(new Set([...served, "GET /podcast-image.png"])).toEqual(new Set(documented));
});
