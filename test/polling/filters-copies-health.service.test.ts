import { describe, expect, test } from "vitest";
import { run } from "../cli/run.ts";
import { prose } from "../digests/material.ts";
import { eventually } from "../support/eventually.ts";
import { daysAgo, page, rss, type TestItem } from "../support/feeds.ts";
import type { Publisher } from "../support/publishers.ts";
import { useService } from "../support/service.ts";

const { pollite, publishers } = useService();

/** A feed that answers 304 to whoever has read it. */
function unchanging(host: Publisher, items: (string | TestItem)[]) {
  const whole = { body: rss(items), headers: { ETag: '"1"' } };
  return host.serve("/feed", ({ headers }) => (headers["if-none-match"] ? { status: 304 } : whole));
}

describe.concurrent("a filter", () => {
  const ITEMS = ["Acme recalls kettles", "Acme sponsored post", "Weather"];

  test("of the source and of the podcast must both match, and loosening either brings in what is listed", async () => {
    const { api } = pollite;
    const podcast = await api.addPodcast({ filter: "-sponsored" });
    const url = unchanging(await publishers.host(), ITEMS);
    const { id, firstPoll } = await api.addSource(url, { podcastId: podcast.id, filter: "acme" });
    expect(firstPoll).toMatchObject({ newArticles: 1, filteredArticles: 2 });
    expect(await api.poll(id)).toMatchObject({ outcome: "not-modified", filteredArticles: 0 });

    await api.patch(`/podcasts/${podcast.id}`, { filter: null });
    expect(await api.poll(id)).toMatchObject({ newArticles: 1, filteredArticles: 1 });
    await api.patch(`/sources/${id}`, { filter: null });
    expect(await api.poll(id)).toMatchObject({ newArticles: 1, filteredArticles: 0 });

    await api.patch(`/sources/${id}`, { filter: "title:nothing" });
    expect(await api.poll(id)).toMatchObject({ outcome: "ok", newArticles: 0, filteredArticles: 0 });
    expect(await api.titles(id)).toEqual(ITEMS);
    expect(await pollite.sql("select from tombstones where source_id = $1", [id])).toEqual([]);
  });

  test("is applied before any full text is fetched, and to each source of a shared download", async () => {
    const host = await publishers.host();
    const items = ["Acme", "Weather"].map((title) => ({
      title,
      link: host.serve(`/${title}`, { body: page(title) }),
    }));
    const url = host.feed("feed", items);
    const ids = [];
    for (const fields of [{ filter: "acme", fullText: true }, { filter: "-acme" }]) {
      const podcastId = (await pollite.api.addPodcast()).id;
      ids.push((await pollite.api.addIdleSource(url, { podcastId, ...fields })).id);
    }
    await pollite.api.post("/sources/refresh", { ids, wait: true });
    await eventually(async () =>
      expect(await pollite.api.articles(ids[0])).toMatchObject([{ fullTextStatus: "done" }]),
    );
    expect(await Promise.all(ids.map(pollite.api.titles))).toEqual([["Acme"], ["Weather"]]);
    expect(host.requests.map(({ path }) => path)).toEqual(["/feed", "/robots.txt", "/Acme"]);
  });

  test("never lets a filtered item pass for an edit of a stored article", async () => {
    const host = await publishers.host();
    const shared = { guid: "reused", link: "https://example.org/latest" };
    const [news, advert] = ["News", "Advert"].map((title) => ({ title, ...shared }));
    const { id } = await pollite.api.addSource(host.feed("feed", [advert, news]), { filter: "-advert" });
    host.feed("feed", [advert]);
    expect(await pollite.api.poll(id)).toMatchObject({ updatedArticles: 0, filteredArticles: 1 });
    expect(await pollite.api.titles(id)).toEqual(["News"]);
  });

  test("lets in an item that is edited to match, as no backfill, and forgets one that is no longer listed", async () => {
    const host = await publishers.host();
    const { id } = await pollite.api.addSource(host.feed("feed", ["Notice", "Other"]), { filter: "acme" });
    host.feed("feed", [{ title: "Notice", body: "It is about Acme" }]);
    expect(await pollite.api.poll(id)).toMatchObject({ newArticles: 1, filteredArticles: 0 });
    expect(await pollite.api.articles(id)).toMatchObject([{ title: "Notice", backfill: false }]);
    const unlisted = "select unlisted_at is not null as unlisted from tombstones where source_id = $1";
    expect(await pollite.sql(unlisted, [id])).toEqual([{ unlisted: true }]);

    host.feed("feed", [{ title: "Notice", body: "It is about nobody" }, "Other"]);
    expect(await pollite.api.poll(id)).toMatchObject({ updatedArticles: 1, filteredArticles: 1 });
    expect(await pollite.sql(unlisted, [id])).toEqual([{ unlisted: false }]);
  });

  test("on a watched page reports each return to a matching version, with its change from the filtered one", async () => {
    const host = await publishers.host();
    const show = (text: string) =>
      host.serve("/kettle", { body: `<title>Kettle</title><p id="stock">${text}</p>` });
    const fields = { type: "website", selector: "#stock", filter: '"in stock"' };
    const { id } = await pollite.api.addSource(show("In stock"), fields);
    show("Sold out");
    expect(await pollite.api.poll(id)).toMatchObject({ newArticles: 0, filteredArticles: 1 });
    show("In stock");
    expect(await pollite.api.poll(id)).toMatchObject({ newArticles: 1, filteredArticles: 0 });
    expect((await pollite.api.articles(id)).map(({ change }) => change)).toMatchObject([
      { added: ["In stock"], removed: ["Sold out"] },
      null,
    ]);
  });

  test("can be tried in a preview, and is refused if it is malformed", async () => {
    const url = (await publishers.host()).feed("feed", ITEMS);
    const podcast = await pollite.api.addPodcast({ filter: "-sponsored" });
    const args = ["add", url, "--preview", "--filter", "acme", "--podcast", podcast.id];
    const { stdout } = await run(args, pollite.cliEnv);
    expect(stdout).toMatch(/kept .*Acme recalls.*\nfiltered .*Acme sponsored.*\nfiltered .*Weather/);
    const refused = await pollite.api.request("POST", "/sources", { url, filter: "acme AND" });
    expect([refused.status, refused.body.detail]).toEqual([400, expect.stringContaining("at character 6")]);
  });
});

describe.concurrent("a copy", () => {
  /** Adds a feed with this one item, and gives its article. */
  async function publish(item: TestItem, podcastId: string | null) {
    const source = await pollite.api.addSource((await publishers.host()).feed("feed", [item]), { podcastId });
    return (await pollite.api.articles(source.id))[0];
  }
  const copyOf = async ({ id }) => (await pollite.api.get(`/articles/${id}`)).copyOf;

  test("names the first with the same address, title or text, in its podcast or among plain feeds", async () => {
    const story = {
      title: "Harbour bridge closes for three months of repairs",
      link: "https://a.test/bridge",
      body: `The harbour bridge closes on Monday. ${prose("a", 6)}`,
    };
    for (const podcastId of [null, (await pollite.api.addPodcast()).id]) {
      const first = await publish(story, podcastId);
      const later = await Promise.all(
        [
          { title: "Address", link: "http://www.a.test/bridge/?utm_source=rss" },
          { title: story.title.toUpperCase() },
          { title: "Bridge shut from Monday", body: story.body.slice(0, 400) },
          { title: "Unrelated", body: prose("b", 3) },
        ].map((item) => publish(item, podcastId)),
      );
      expect([first, ...later].map((each) => each.copyOf)).toEqual([
        null,
        first.id,
        first.id,
        first.id,
        null,
      ]);
    }
  });

  test("is at most one article of each source, however many polls apart", async () => {
    const podcastId = (await pollite.api.addPodcast()).id;
    const text = `High tides on Monday and Tuesday. ${prose("tides", 5)}`;
    const first = await publish({ title: "Tides", body: text }, podcastId);
    const host = await publishers.host();
    const series = (title: string) => host.feed("feed", [{ title, body: `${text} ${title}` }]);
    const { id } = await pollite.api.addSource(series("Monday tides"), { podcastId });
    series("Tuesday tides");
    await pollite.api.poll(id);
    expect((await pollite.api.articles(id)).map((each) => each.copyOf)).toEqual([null, first.id]);
  });

  test("takes the place of a first that is deleted or moved, and is a copy no more once it is moved", async () => {
    const [from, to] = [(await pollite.api.addPodcast()).id, (await pollite.api.addPodcast()).id];
    const articles = [];
    for (let count = 0; count < 5; count++) articles.push(await publish({ title: "Story" }, from));
    const [a, b, c, d, e] = articles;

    await pollite.api.delete(`/sources/${a.sourceId}`);
    expect(await Promise.all([b, c, d, e].map(copyOf))).toEqual([null, b.id, b.id, b.id]);
    expect(await pollite.sql("select from copy_keys where article_id = $1", [a.id])).toEqual([]);
    await pollite.api.patch("/sources", { ids: [b.sourceId, e.sourceId], set: { podcastId: to } });
    expect(await Promise.all([b, c, d, e].map(copyOf))).toEqual([null, null, c.id, b.id]);
    await pollite.api.patch(`/sources/${d.sourceId}`, { podcastId: (await pollite.api.addPodcast()).id });
    expect(await copyOf(d)).toBe(null);
    expect((await publish({ title: "Story" }, to)).copyOf).toBe(b.id);
    expect((await publish({ title: "Story" }, from)).copyOf).toBe(c.id);
  });
});

describe.concurrent("a source's health", () => {
  const aged = (...days: number[]) => days.map((age) => ({ title: `${age} days old`, date: daysAgo(age) }));

  test("goes from new to throttled, failing, ok and disabled", async () => {
    const host = await publishers.host();
    const { id, health } = await pollite.api.addIdleSource(host.url("/feed"));
    const seen = [[health, null]];
    const look = async () => {
      const source = await pollite.api.source(id);
      seen.push([source.health, source.failureCause]);
    };
    host.serve("/feed", { status: 429, headers: { "Retry-After": "3600" } });
    await pollite.api.poll(id);
    await look();
    const other = await publishers.host();
    await pollite.api.patch(`/sources/${id}`, { url: other.url("/feed") });
    await pollite.api.poll(id);
    await look();
    other.feed("feed");
    await pollite.api.poll(id);
    await look();
    await pollite.api.patch(`/sources/${id}`, { enabled: false });
    await look();
    expect(seen).toEqual([
      ["new", null],
      ["throttled", null],
      ["failing", "not-found"],
      ["ok", null],
      ["disabled", null],
    ]);
  });

  test("goes by the listed dates, even outside a podcast's window or a filter", async () => {
    const podcastId = (await pollite.api.addPodcast({ maxArticleAgeDays: 7 })).id;
    const host = await publishers.host();
    for (const [ages, fields, health] of [
      [[40, 41, 42], { podcastId }, "silent"],
      [[40, 100, 160], { podcastId }, "ok"],
      [[1, 2], { filter: "nothing" }, "ok"],
    ]) {
      const items = aged(...ages);
      const source = await pollite.api.addSource(host.feed(ages.join("-"), items), fields);
      const lastArticleAt = new Date(items[0].date.toUTCString()).toISOString();
      expect(source).toMatchObject({ health, lastArticleAt, firstPoll: { newArticles: 0 } });
    }
  });

  test("turns silent with time alone, while the feed answers 304", async () => {
    const { id } = await pollite.api.addSource(
      unchanging(await publishers.host(), aged(30 - 3 / 86_400, 31)),
    );
    await eventually(async () => expect((await pollite.api.source(id)).health).toBe("silent"));
    expect((await pollite.api.poll(id)).outcome).toBe("not-modified");
    expect((await pollite.api.source(id)).health).toBe("silent");
  });

  const WEBSITE = { type: "website", ignoreRobots: true };
  test.each([
    ["forbidden", { status: 403 }, {}],
    ["server-error", { status: 502 }, {}],
    ["redirect", { status: 302, headers: { Location: "/feed" } }, {}],
    ["bad-response", { body: "plain", headers: { "Content-Encoding": "compress" } }, {}],
    ["too-large", { body: "x".repeat(26 * 2 ** 20) }, {}],
    ["not-a-feed", { body: page("Home") }, {}],
    ["not-a-page", { body: rss(["One"]) }, WEBSITE],
    ["selector", { body: page("Home") }, { ...WEBSITE, selector: "#missing" }],
  ])("names a failure %s", async (failureCause, reply, fields) => {
    const url = (await publishers.host()).serve("/feed", reply);
    expect(await pollite.api.addSource(url, fields)).toMatchObject({ health: "failing", failureCause });
  });

  test("names the failures that come before any answer", async () => {
    const [plain, guarded, strict] = await Promise.all([
      publishers.host(),
      publishers.host("127.4.0.1"),
      publishers.host(),
    ]);
    strict.serve("/robots.txt", { body: "User-agent: *\nDisallow: /" });
    const sources = await Promise.all([
      pollite.api.addSource(plain.url("/feed").replace("http:", "https:")),
      pollite.api.addSource(guarded.url("/feed")),
      pollite.api.addSource(strict.url("/page"), { type: "website" }),
    ]);
    expect(sources.map(({ failureCause }) => failureCause)).toEqual(["tls", "private-address", "robots"]);
  });
});
