import { get } from "node:http";
import { describe, expect, test } from "vitest";
import { sourceSchema } from "../../api/polling/source-schemas.ts";
import { daysAgo } from "../support/feeds.ts";
import { useService } from "../support/service.ts";

const { pollite, publishers } = useService();
const STRANGER = "11111111-1111-4111-8111-111111111111";
/** Only ever given to sources that are refused or disabled. */
const URL = "http://127.1.9.9:9/feed";

describe("bad input", () => {
  test.for([
    ["POST", "/sources", {}, 400, /^url: is required/],
    ["POST", "/sources", { url: "not a url" }, 400, /^url: is not a web address/],
    ["POST", "/sources", { url: "file:///etc/passwd" }, 400, /^url: must use http/],
    ["POST", "/sources", { url: URL, type: "podcast" }, 400, /^type: .*rss/],
    ["POST", "/sources", { url: URL, colour: "red" }, 400, /^colour: unknown field/],
    ["POST", "/sources", { url: URL, maxFailures: 2 ** 31 }, 400, /^maxFailures/],
    ["POST", "/sources", { url: URL, maxFailures: 1.5 }, 400, /^maxFailures/],
    ["POST", "/sources", { url: URL, pollIntervalMinutes: 0 }, 400, /^pollIntervalMinutes/],
    ["POST", "/sources", { url: URL, pollDelaySeconds: "3" }, 400, /^pollDelaySeconds: expected number/],
    ["POST", "/sources", { url: URL, label: "a\0b" }, 400, /^label: holds a NUL/],
    ["POST", "/sources", { url: URL, tags: ["\ud800"] }, 400, /^tags\.0/],
    ["POST", "/sources", { url: URL, selector: "div[" }, 400, /^selector: is not a valid CSS/],
    [
      "POST",
      "/sources",
      { url: URL, headers: { "X-A": "a\r\nB: hunter2" } },
      400,
      /^headers\.X-A(?!.*hunter2)/,
    ],
    ["POST", "/sources", { url: URL, podcastId: STRANGER }, 400, /^podcastId: there is no podcast/],
    ["POST", "/sources", '{"url": ', 400, /not valid JSON/],
    ["POST", "/sources", "[]", 400, /^body: expected object/],
    ["POST", "/sources", JSON.stringify({ url: URL, label: "x".repeat(2 ** 20) }), 413, /1 MB/],
    ["POST", `/podcasts/${STRANGER}/sources`, { url: URL }, 404, /no podcast/],
    ["POST", "/sources/refresh", { ids: ["7"] }, 400, /^ids\.0: expected a UUID/],
    ["POST", "/sources/refresh", { ids: Array(10_001).fill(STRANGER) }, 400, /^ids: .*10000/],
    ["PATCH", "/sources", { set: { enabled: false } }, 400, /either ids or filter/],
    ["PATCH", "/sources", { filter: {}, set: { url: URL } }, 400, /^set\.url: unknown field/],
    ["POST", "/podcasts", { name: " " }, 400, /^name/],
    ["GET", "/sources/7", undefined, 400, /^id: expected a UUID/],
    ["GET", `/sources/${STRANGER}`, undefined, 404, /no source/],
    ["GET", "/sources?limit=1001", undefined, 400, /^limit/],
    ["GET", "/sources?enabld=true", undefined, 400, /^enabld: unknown field/],
    ["GET", "/sources?tag=%00", undefined, 400, /^tag/],
    ["GET", "/sources?cursor=abc", undefined, 400, /^cursor/],
    ["GET", "/articles?since=yesterday", undefined, 400, /^since: expected an ISO 8601/],
    ["PATCH", "/hosts/a.test", { learnedDelaySeconds: 3 }, 400, /^learnedDelaySeconds/],
    ["PATCH", "/hosts/a.test", {}, 404, /no host/],
    ["GET", "/nowhere", undefined, 404, /no route/],
  ] as const)("is named, and changes nothing (%# %s %s)", async ([method, path, body, status, detail]) => {
    const reply = await pollite.api.request(method, path, body);
    expect(reply.headers.get("Content-Type")).toBe("application/problem+json");
    expect(reply).toMatchObject({ status, body: { status, detail: expect.stringMatching(detail) } });
    expect([await pollite.api.all("/sources"), await pollite.api.all("/podcasts")]).toEqual([[], []]);
  });
});

describe("sources", () => {
  test("are created from a body as curl -d and Windows send it, and match their schema", async () => {
    const host = await publishers.host();
    const body = `\ufeff{"url": " ${host.feed("a").replace("http://", "")} "}\r\n`;
    const reply = await pollite.api.request("POST", "/sources", body, {
      "Content-Type": "application/x-www-form-urlencoded",
    });
    expect(reply.body).toMatchObject({ url: host.url("/a"), type: "rss", firstPoll: { outcome: "ok" } });
    const { firstPoll, ...source } = reply.body;
    expect(sourceSchema.strict().parse(source)).toEqual(source);
  });

  test("have each URL once in a podcast, and once in none", async () => {
    const podcastId = (await pollite.api.addPodcast()).id;
    const plain = await pollite.api.addSource(URL, { enabled: false });
    const inPodcast = await pollite.api.addSource(URL, { enabled: false, podcastId });

    expect(await pollite.api.request("POST", "/sources", { url: `${URL}#top` })).toMatchObject({
      status: 409,
      body: { id: plain.id },
    });
    expect(await pollite.api.request("PATCH", `/sources/${plain.id}`, { podcastId })).toMatchObject({
      status: 409,
      body: { id: inPodcast.id },
    });
    expect(
      (await pollite.api.request("PATCH", "/sources", { ids: [plain.id], set: { podcastId, label: "x" } }))
        .status,
    ).toBe(409);
    expect(await pollite.api.source(plain.id)).toMatchObject({ podcastId: null, label: null });
  });

  test("fall back on the global setting where an override is null, as podcasts do", async () => {
    const { id, effective } = await pollite.api.addSource(`${URL}/overrides`, {
      enabled: false,
      maxFailures: 3,
      maxBackoffHours: 2,
    });
    expect(effective).toEqual({
      pollIntervalMinutes: 60,
      pollDelaySeconds: 0,
      maxFailures: 3,
      maxBackoffHours: 2,
    });
    expect(await pollite.api.patch(`/sources/${id}`, { maxFailures: null })).toMatchObject({
      maxFailures: null,
      effective: { maxFailures: 15, maxBackoffHours: 2 },
    });

    const podcast = await pollite.api.addPodcast({ maxArticleAgeDays: 3, targetWords: 10 });
    await pollite.api.patch(`/podcasts/${podcast.id}`, { maxArticleAgeDays: null });
    expect((await pollite.api.get(`/podcasts/${podcast.id}`)).effective).toEqual({
      maxArticleAgeDays: 7,
      targetWords: 10,
      maxLlmCostCents: 200,
    });
  });

  test("are filtered, paged and edited in bulk", async () => {
    const host = await publishers.host();
    const tag = `it's, "odd" {\\}`;
    const ids = [];
    for (const url of [host.feed("a"), host.feed("b"), host.url("/missing")])
      ids.push((await pollite.api.addSource(url, { tags: [tag, tag] })).id);
    const tagged = `/sources?tag=${encodeURIComponent(tag)}`;

    const first = await pollite.api.get(`${tagged}&limit=2`);
    const second = await pollite.api.get(`${tagged}&limit=2&cursor=${first.nextCursor}`);
    expect([...first.items, ...second.items]).toMatchObject(ids.map((id) => ({ id, tags: [tag] })));
    expect(second.nextCursor).toBeNull();
    expect((await pollite.api.request("GET", `/articles?cursor=${first.nextCursor}`)).status).toBe(400);

    expect(
      await pollite.api.patch("/sources", { filter: { tag, failing: true }, set: { enabled: false } }),
    ).toEqual({ updated: 1 });
    expect(await pollite.api.all(`/sources?host=${host.address}&enabled=false`)).toMatchObject([
      { id: ids[2] },
    ]);
    expect(await pollite.api.all(`/articles?tag=${encodeURIComponent(tag)}`)).toHaveLength(2);
    expect(await pollite.api.get("/hosts?sort=failing&limit=1")).toMatchObject({
      items: [{ host: host.address, sources: 3, failing: 1, due: 0 }],
    });
    expect((await pollite.api.all("/hosts?sort=failing")).length).toBe(
      (await pollite.api.all("/hosts")).length,
    );
  });
});

test("articles come newest first, with a future date counting as the time first seen", async () => {
  const host = await publishers.host();
  const items = [
    { title: "old", date: daysAgo(9) },
    { title: "future", date: daysAgo(-9) },
    { title: "recent", date: daysAgo(1) },
  ];
  const { id } = await pollite.api.addSource(host.feed("a", items));
  host.feed("a", [{ title: "later", date: null }, ...items]);
  const { startedAt } = await pollite.api.poll(id);

  const titles = [];
  for (let cursor = ""; cursor !== "&cursor=null"; ) {
    const page = await pollite.api.get(`/articles?sourceId=${id}&limit=1${cursor}`);
    titles.push(page.items[0].title);
    cursor = `&cursor=${page.nextCursor}`;
  }
  expect(titles).toEqual(["later", "future", "recent", "old"]);
  expect(
    await pollite.api.all(`/articles?sourceId=${id}&since=${startedAt.replace("Z", "+00:00")}`),
  ).toMatchObject([{ title: "later" }]);
  expect(await pollite.api.all(`/articles?sourceId=${id}&backfill=true`)).toHaveLength(3);
});

describe("the service", () => {
  test("is ready, and describes its routes", async () => {
    expect(await pollite.api.get("/readyz")).toEqual({
      ready: true,
      checks: { database: "ok", temporal: "ok", worker: "ok" },
    });
    const { paths, components } = await pollite.api.get("/openapi.json");
    expect(Object.keys(paths)).toEqual(
      expect.arrayContaining(["/sources/{id}", "/hosts/{host}", "/changes", "/opml", "/metrics"]),
    );
    expect(components.schemas.NewSource).toMatchObject({
      required: ["url"],
      properties: { url: { type: "string" } },
    });
  });

  test("has metrics, the Temporal SDK's too, with no label for a source or host", async () => {
    const host = await publishers.host();
    const { id } = await pollite.api.addSource(host.feed("a"));
    const metrics = await pollite.api.get("/metrics");
    expect(metrics).toMatch(/^pollite_polls_total\{trigger="create",outcome="ok"\} [1-9]/m);
    for (const name of [
      "fetch_duration_seconds_count",
      "schedule_lag_seconds_count",
      "due_sources",
      "paused_hosts",
      "webhook_backlog",
    ]) {
      expect(metrics).toMatch(new RegExp(`^pollite_${name} \\d`, "m"));
    }
    expect(metrics).toMatch(/^temporal_/m);
    expect(metrics).not.toMatch(new RegExp(`${id}|${host.address}`));
  });

  test("behind a proxy, a podcast's feeds have the proxy's address", async () => {
    const headers = { "X-Forwarded-Proto": "https", "X-Forwarded-Host": "feeds.example.org" };
    const { body } = await pollite.api.request("POST", "/podcasts", { name: "Test" }, headers);
    expect(body.feedUrls.atom).toBe(
      `https://feeds.example.org/podcasts/${body.id}/feed.atom?token=${body.feedToken}`,
    );
    const { text } = await pollite.api.request(
      "GET",
      `/podcasts/${body.id}/digests.rss?token=${body.feedToken}`,
      undefined,
      headers,
    );
    expect(text.match(/(?<=href=")[^"]+/g)).toEqual([
      `https://feeds.example.org/podcasts/${body.id}/digests.rss?token=${body.feedToken}`,
      "https://feeds.example.org/podcast-image.png",
    ]);
  });

  test("with no key turns away web pages, by Origin and by Host", async () => {
    const from = async (headers) =>
      (await pollite.api.request("POST", "/podcasts", { name: "x" }, headers)).status;
    expect(await from({ Origin: "https://evil.example" })).toBe(403);
    expect(await from({ Origin: "null" })).toBe(403);
    expect(await from({ Origin: "http://127.0.0.1:1" })).toBe(403);
    expect(await from({ Origin: pollite.api.url })).toBe(201);

    const as = (Host: string) =>
      new Promise((resolve) =>
        get(`${pollite.api.url}/sources`, { headers: { Host } }, (reply) =>
          resolve(reply.resume().statusCode),
        ),
      );
    expect(await Promise.all(["evil.example", "127.0.0.1.evil.example", "localhost:8080"].map(as))).toEqual([
      403, 403, 200,
    ]);
  });
});
