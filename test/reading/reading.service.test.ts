import { describe, expect, test } from "vitest";
import { run } from "../cli/run.ts";
import { eventually } from "../support/eventually.ts";
import { page, rss } from "../support/feeds.ts";
import { useService } from "../support/service.ts";

const { pollite, publishers } = useService();

const cli = (...args: string[]) => run(args, pollite.cliEnv);
const html = (body: string) => ({
  body: `<!doctype html><html><title>Shop</title><body>${body}</body></html>`,
});
const refreshTo = (url: string) => html(`<meta http-equiv="refresh" content="0; url=${url}">Moved`);
const ITUNES = 'xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"';
const movedFeed = (items: string[], url: string) => ({
  body: rss(items, `<title>Old</title><itunes:new-feed-url ${ITUNES}>${url}</itunes:new-feed-url>`),
});
const paths = (host) => host.requests.map(({ path }) => path);

describe.concurrent("a server that answers 304 for ever", () => {
  async function stuckSource() {
    const [origin, host] = await publishers.hosts(2);
    const target = host.serve("/feed", ({ headers }, nth) =>
      headers["if-none-match"]
        ? { status: 304 }
        : { body: rss(nth === 1 ? ["A"] : ["A", "B"]), headers: { ETag: '"1"' } },
    );
    const { id } = await pollite.api.addSource(
      origin.serve("/feed", { status: 302, headers: { Location: target } }),
    );
    expect(await pollite.api.poll(id)).toMatchObject({ outcome: "not-modified" });
    return id;
  }

  test("is read by --force, even behind a redirect to another host", async () => {
    const id = await stuckSource();
    expect((await cli("refresh", id, "--force", "--json")).json()).toMatchObject([{ newArticles: 1 }]);
    expect(await pollite.api.poll(id)).toMatchObject({ outcome: "not-modified" });
  });

  test("is read once a week", async () => {
    const id = await stuckSource();
    await pollite.sql("update sources set last_read_at = now() - interval '7 days' where id = $1", [id]);
    expect(await pollite.api.poll(id)).toMatchObject({ outcome: "ok", newArticles: 1 });
    expect(await pollite.api.poll(id)).toMatchObject({ outcome: "not-modified" });
  });

  test("is read by a forced refresh that comes in mid-fetch, whatever refresh follows it", async () => {
    const host = await publishers.host();
    const url = host.serve("/feed", async ({ headers }, nth) => {
      if (nth === 2) {
        await pollite.api.post("/sources/refresh", { ids: [id], force: true });
        await pollite.api.refresh([id]);
      }
      return headers["if-none-match"]
        ? { status: 304 }
        : { body: rss([`Item ${nth}`]), headers: { ETag: '"1"' } };
    });
    const { id } = await pollite.api.addSource(url);
    await pollite.api.refresh([id]);
    await eventually(async () => expect(await pollite.api.titles(id)).toEqual(["Item 1", "Item 3"]));
  });
});

describe.concurrent("a move", () => {
  test("by a 301 is noted, and the old URL still finds the source", async () => {
    const host = await publishers.host();
    const target = host.feed("new");
    const old = host.serve("/old", { status: 301, headers: { Location: target } });
    const [{ id }] = (await pollite.api.post("/opml?enabled=false", old)).created;
    expect((await pollite.api.poll(id)).warning).toBe(`The source has moved from ${old} to ${target}.`);

    expect(await pollite.api.post("/opml", old)).toMatchObject({
      created: [],
      existing: [{ id, url: target }],
    });
    expect(await pollite.api.all(`/sources?url=${old}`)).toMatchObject([{ id, previousUrls: [old] }]);
    expect((await cli("why", old)).stdout).toMatch(new RegExp(`URL +${target}\nMoved from +${old}`));
  });

  test.for(["rss", "website"])("by a meta refresh is followed and saved for type %s", async (type) => {
    const [origin, host] = await publishers.hosts(2);
    const target = type === "rss" ? host.feed("new") : host.serve("/new", { body: page("New") });
    const old = origin.serve("/old", refreshTo(target));
    expect((await pollite.api.post("/sources/preview", { url: old, type })).articles).toHaveLength(1);
    expect(await pollite.api.addSource(old, { type })).toMatchObject({
      url: target,
      previousUrls: [old],
      firstPoll: { outcome: "ok", newArticles: 1 },
    });
  });

  test("by meta refreshes that loop across hosts and redirects fails", async () => {
    const [one, other] = await publishers.hosts(2);
    const url = one.serve(
      "/a",
      refreshTo(other.serve("/b", { status: 301, headers: { Location: one.url("/a") } })),
    );
    expect(await pollite.api.addSource(url)).toMatchObject({
      url,
      lastError: expect.stringContaining("leads back"),
    });
    expect(paths(one)).toEqual(["/a", "/a"]);
  });

  test("by new-feed-url is one poll, which stores both feeds' articles once", async () => {
    const [origin, host] = await publishers.hosts(2);
    const target = host.serve("/new", movedFeed(["B", "C"], host.url("/new")));
    const source = await pollite.api.addSource(origin.serve("/old", movedFeed(["A", "B"], target)));
    expect(source).toMatchObject({ url: target, firstPoll: { outcome: "ok", newArticles: 3 } });
    expect(await pollite.api.titles(source.id)).toEqual(["A", "B", "C"]);
    expect((await pollite.api.articles(source.id)).map(({ backfill }) => backfill)).toEqual([
      true,
      true,
      true,
    ]);
    expect(await pollite.api.polls(source.id)).toHaveLength(1);
    expect([paths(origin), paths(host)]).toEqual([["/old"], ["/new"]]);
  });

  test.for([
    ["is gone", () => ({ status: 410 })],
    ["is empty", () => ({ body: rss([]) })],
    ["points back", (old: string) => movedFeed(["Z"], old)],
  ])("to a new-feed-url that %s keeps the old feed, and a refresh tries again", async ([, reply]) => {
    const [origin, host] = await publishers.hosts(2);
    const target = host.serve("/new", reply(origin.url("/old")));
    const url = origin.serve("/old", movedFeed(["A"], target));
    const source = await pollite.api.addSource(url);
    expect(source).toMatchObject({
      url,
      enabled: true,
      consecutiveFailures: 0,
      firstPoll: { outcome: "ok", newArticles: 1, warning: expect.stringContaining(target) },
    });
    host.feed("new", ["A", "B"]);
    expect(await pollite.api.poll(source.id)).toMatchObject({ outcome: "ok", newArticles: 1 });
    expect((await pollite.api.source(source.id)).url).toBe(target);
  });

  test("takes no headers to another host, and is not saved", async () => {
    const [origin, host] = await publishers.hosts(2);
    const url = origin.serve("/old", movedFeed(["A"], host.feed("new")));
    expect(await pollite.api.addSource(url, { headers: { "X-Token": "secret" } })).toMatchObject({ url });
    expect([origin, host].map(({ requests }) => requests[0].headers["x-token"])).toEqual([
      "secret",
      undefined,
    ]);
  });
});

describe.concurrent("a feed", () => {
  test("has its media shown, and a renewed enclosure stored with no update", async () => {
    const host = await publishers.host();
    const url = host.serve("/feed", (_, nth) => ({
      body: `<rss ${ITUNES} xmlns:podcast="https://podcastindex.org/namespace/1.0"><channel><item><title>A</title>
        <enclosure url="https://a.test/1.mp3?token=${nth}"/><itunes:duration>1:30</itunes:duration>
        <itunes:image href="https://a.test/1.jpg"/><podcast:transcript url="https://a.test/1.vtt" type="text/vtt"/>
        </item></channel></rss>`,
    }));
    const podcast = await pollite.api.addPodcast();
    const { id } = await pollite.api.addSource(url, { podcastId: podcast.id });
    const [before] = await pollite.api.articles(id);
    const media = {
      durationSeconds: 90,
      imageUrl: "https://a.test/1.jpg",
      transcripts: [{ url: "https://a.test/1.vtt", type: "text/vtt" }],
    };
    expect(before).toMatchObject(media);
    expect((await pollite.api.post("/feed.v1.FeedService/ListItems", { feedUuid: id })).items).toMatchObject([
      media,
    ]);
    const output = `/podcasts/${podcast.id}/feed.atom`;
    const etag = (await pollite.api.request("GET", output)).headers.get("ETag");

    expect(await pollite.api.poll(id)).toMatchObject({ newArticles: 0, updatedArticles: 0 });
    const enclosures = [{ url: "https://a.test/1.mp3?token=2", type: null, length: null }];
    expect(await pollite.api.articles(id)).toEqual([{ ...before, enclosures }]);
    expect((await pollite.api.get(`/changes?sourceId=${id}`)).items.map(({ type }) => type)).not.toContain(
      "updated",
    );
    const { text } = await pollite.api.request("GET", output, undefined, { "If-None-Match": etag });
    expect(text).toMatch(/token=2.*<itunes:duration>90<.*1\.jpg.*1\.vtt/s);
  });

  test("may be a sitemap that an index lists", async () => {
    const host = await publishers.host();
    const xmlns = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';
    const url = host.serve("/posts.xml", {
      body: `<urlset ${xmlns}><url><loc>https://a.test/1</loc></url></urlset>`,
    });
    const index = host.serve("/index.xml", {
      body: `<sitemapindex ${xmlns}><sitemap><loc>${url}</loc></sitemap></sitemapindex>`,
    });
    const { feed } = await pollite.api.post("/feed.v1.FeedService/CreateFeed", { url: index });
    expect(feed).toMatchObject({ url, feedType: "sitemap", previousUrls: [index] });
    expect(await pollite.api.articles(feed.uuid)).toMatchObject([{ url: "https://a.test/1" }]);
  });

  test("gets its full text by the source's selectors, and keeps its excerpt at a wall", async () => {
    const host = await publishers.host();
    const body = "The night ferry to the islands leaves an hour later from Monday";
    const story = html(
      `<div id="story"><p>${body}, the office says.</p><p class="ad">Buy boots</p></div><p>Other</p>`,
    );
    const wall = html(
      '<div id="story"><p>We and our partners use cookies. Please give your consent to go on.</p></div>',
    );
    const url = host.feed("feed", [
      { title: "Open", body, link: host.serve("/open", story) },
      { title: "Walled", body, link: host.serve("/walled", wall) },
    ]);
    const { id } = await pollite.api.addSource(url, {
      fullText: true,
      fullTextSelector: "#story",
      removeSelector: ".ad",
    });
    await eventually(async () =>
      expect(await pollite.api.articles(id)).toMatchObject([
        { fullTextStatus: "done", contentText: `${body}, the office says.` },
        { fullTextStatus: "failed", contentText: body },
      ]),
    );
  });
});

describe.concurrent("a watched page", () => {
  async function watch(first: string, fields: object) {
    const host = await publishers.host();
    const source = await pollite.api.addSource(host.serve("/", html(first)), { type: "website", ...fields });
    const show = (body: string) => host.serve("/", html(body)) && pollite.api.poll(source.id);
    const changes = async () => (await pollite.api.articles(source.id)).map(({ change }) => change);
    return { source, show, changes };
  }

  test("says what changed in the API, webhooks, output feeds and the command", async () => {
    const receiver = await publishers.host();
    const { id: podcastId } = await pollite.api.addPodcast();
    await pollite.api.post("/webhooks", {
      url: receiver.serve("/", { status: 204 }),
      podcastId,
      includeBackfill: false,
    });
    const shop = (label: string) => `<main><p>Jam</p><button>${label}</button></main>`;
    const { source, show, changes } = await watch(shop("Buy"), { selector: "main", podcastId });
    await show(shop("Sold &lt;out&gt;"));

    const change = { added: ["Sold <out>"], removed: ["Buy"] };
    expect(await changes()).toMatchObject([change, null]);
    await eventually(() =>
      expect(receiver.requests.map(({ body }) => JSON.parse(body).data.change)).toMatchObject([change]),
    );
    expect((await pollite.api.get(`/podcasts/${podcastId}/feed.json`)).items[0]).toMatchObject({
      content_html: expect.stringMatching(/<del>Buy<\/del>.*<ins>Sold &lt;out&gt;<\/ins>/),
      _pollite: { change },
    });
    expect(await pollite.api.get(`/podcasts/${podcastId}/feed.atom`)).toContain("&lt;del&gt;Buy");
    expect((await cli("articles", source.id)).stdout).toMatch(/\n +- Buy\n +\+ Sold <out>\n/);
  });

  test("has no article for ignored text, even if it is ignored from the same poll on", async () => {
    const shop = (visitors: number, price: number) =>
      `<main><p>${visitors} visitors</p><p>$${price}</p></main>`;
    const { source, show, changes } = await watch(shop(1, 20), { selector: "main" });
    const bad = await pollite.api.request("PATCH", `/sources/${source.id}`, { ignoreText: ["/(/"] });
    expect(bad).toMatchObject({ status: 400, text: expect.stringMatching(/ignoreText.*not valid/) });
    await pollite.api.patch("/sources", { ids: [source.id], set: { ignoreText: ["/\\d+ VISITORS/i"] } });
    for (const [visitors, price] of [
      [2, 20],
      [3, 20],
      [4, 25],
    ])
      await show(shop(visitors, price));
    expect(await changes()).toMatchObject([{ added: ["$25"], removed: ["$20"] }, null]);
  });

  test("reports a row that changes and changes back, and may be allowed to be empty", async () => {
    const list = (price: number) => `<ul><li>Jam $${price}</li></ul>`;
    const { source, show, changes } = await watch(list(20), { itemSelector: "li" });
    for (const price of [25, 20]) await show(list(price));
    expect(await changes()).toMatchObject([
      { added: ["Jam $20"], removed: ["Jam $25"] },
      { added: ["Jam $25"], removed: ["Jam $20"] },
      null,
    ]);
    expect((await show("<ul></ul>")).error).toContain("allowEmpty");
    await pollite.api.patch(`/sources/${source.id}`, { allowEmpty: true });
    expect(await show("<ul></ul>")).toMatchObject({ outcome: "ok", newArticles: 0 });
  });

  test("updates a row that has a link of its own", async () => {
    const list = (price: number) => `<ul><li><p><a href="/jam">Jam</a></p><p>$${price}</p></li></ul>`;
    const { show, changes } = await watch(list(20), { itemSelector: "li" });
    expect(await show(list(25))).toMatchObject({ newArticles: 0, updatedArticles: 1 });
    expect(await changes()).toMatchObject([{ added: ["$25"], removed: ["$20"] }]);
  });

  test("may be watched twice with different selectors, which OPML keeps apart", async () => {
    const host = await publishers.host();
    const url = host.serve("/", html("<h1>Jam</h1><p>Plum</p>"));
    const add = (...flags: string[]) => cli("add", url, "--type", "website", "--tag", "twice", ...flags);
    expect((await add("--selector", "p", "--preview")).stdout).toMatch(/\nPlum\n$/);
    const flags = ["--ignore-text", "a, b", "--allow-empty", "--full-text-selector", "main"];
    const first = (await add("--selector", "h1", ...flags, "--json")).json();
    const second = await pollite.api.addSource(url, { type: "website", selector: "p", tags: ["twice"] });
    const clash = { status: 409, body: { id: first.id } };
    expect(
      await pollite.api.request("POST", "/sources", { url, type: "website", selector: "h1" }),
    ).toMatchObject(clash);
    expect(await pollite.api.request("PATCH", `/sources/${second.id}`, { selector: "h1" })).toMatchObject(
      clash,
    );

    const opml = await pollite.api.get("/opml?tag=twice");
    expect(await pollite.api.post("/opml", opml)).toMatchObject({
      created: [],
      existing: [{ id: first.id }, { id: second.id }],
    });
    const { id } = await pollite.api.addPodcast();
    await pollite.api.post(`/opml?enabled=false&podcastId=${id}`, opml);
    expect(await pollite.api.all(`/sources?podcastId=${id}`)).toMatchObject([
      { selector: "h1", ignoreText: ["a, b"], allowEmpty: true, fullTextSelector: "main" },
      { selector: "p", ignoreText: [], allowEmpty: false, fullTextSelector: null },
    ]);
  });
});
