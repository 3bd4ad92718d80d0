import assert from "node:assert/strict";
import { sleep } from "../../support/eventually.ts";
import { page } from "../../support/feeds.ts";
import { type BadPublisher, inTheEnd, pollOnce, requestOnce, timeCreate } from "./stage.ts";

/**
 * Publishers and users that would take more than their share, by what Pollite promises about each. A feed
 * that is added to `healthy` here must be polled in time, like every other healthy source.
 */
export const UNFAIR: Record<string, BadPublisher> = {
  "a page waits for a Crawl-delay of an hour": async (stage) => {
    const host = await stage.publishers.host();
    host.serve("/robots.txt", { body: "User-agent: *\nCrawl-delay: 3600\n" });
    const pages = ["/one", "/two"].map((path) => host.serve(path, { body: page(path) }));
    await requestOnce(stage, pages, { type: "website" });
    await stage.healthy.add("the feed beside a page under a Crawl-delay", [host]);
    await sleep(stage.scale.intervalSeconds * 1000);
    assert(pages.flatMap((url) => host.requestsFor(url)).length <= 1, "both pages were fetched");
  },

  "300 full texts on one host are begun": async (stage) => {
    const [host, site] = await stage.publishers.hosts(2);
    const items = Array.from({ length: 300 }, (_, index) => ({
      title: `Story ${index}`,
      link: site.serve(`/story/${index}`, { body: page(`Story ${index}`), delayMs: 1000 }),
    }));
    await stage.healthy.add("the feed beside 300 full texts", [site]);
    await pollOnce(stage, [host.feed("a", items)], { fullText: true });
    await inTheEnd(stage, async () =>
      assert(
        site.requests.some(({ path }) => path.startsWith("/story")),
        "none was fetched",
      ),
    );
  },

  "14 dead sources leave their healthy neighbour enabled, with no failures": async (stage) => {
    const host = await stage.publishers.host();
    const [{ id }] = await pollOnce(stage, [host.feed("alive")]);
    const dead = Array.from({ length: 14 }, (_, index) => host.serve(`/dead/${index}`, { status: 403 }));
    await stage.api.post("/opml", dead.join("\n"));
    await stage.api.patch(`/sources/${id}`, { pollIntervalMinutes: null });
    await sleep(stage.scale.intervalSeconds * 1000);
    const { enabled, consecutiveFailures } = await stage.api.source(id);
    assert.deepEqual({ enabled, consecutiveFailures }, { enabled: true, consecutiveFailures: 0 });
  },

  "a create is served during a refresh of hanging hosts": async (stage) => {
    const hosts = await stage.publishers.hosts(stage.scale.hangingHosts);
    await requestOnce(
      stage,
      hosts.map((host) => host.serve("/a", { delayMs: 3_600_000 })),
    );
    await inTheEnd(stage, async () =>
      assert(hosts.filter(({ requests }) => requests.length > 0).length >= 8, "the refresh did not begin"),
    );
    await timeCreate(stage, "a create beside hanging hosts");
  },

  "a preview with a delay of a day holds its host for 60 s at most": async ({ api, publishers }) => {
    const host = await publishers.host();
    await api.addIdleSource(host.feed("idle"));
    await api.post("/sources/preview", { url: host.feed("a"), pollDelaySeconds: 86_400 });
    const { nextAllowedAt } = await api.get(`/hosts/${host.address}`);
    assert(
      nextAllowedAt === null || Date.parse(nextAllowedAt) <= Date.now() + 60_000,
      `it is held until ${nextAllowedAt}`,
    );
  },

  "an interval of 1e-9 minutes gives one request a second at most": async (stage) => {
    const host = await stage.publishers.host();
    await stage.api.addSource(host.feed("a"), { pollIntervalMinutes: 1e-9, fetchNow: false });
    await inTheEnd(stage, async () => assert(host.requests.length >= 6, "it is hardly polled"));
    const seconds = (performance.now() - host.requests[0].startedAt) / 1000;
    assert(
      host.requests.length <= seconds + 2,
      `${host.requests.length} requests came in ${seconds.toFixed(1)} s`,
    );
  },

  "a robots.txt that breaks off allows nothing": async (stage) => {
    const host = await stage.publishers.host();
    host.serve("/robots.txt", {
      body: "User-agent: *\n",
      headers: { "Content-Length": "500", Connection: "close" },
    });
    const url = host.serve("/page", { body: page("Private") });
    await pollOnce(stage, [url], { type: "website" });
    assert(host.requestsFor(url).length === 0, "the page was fetched");
  },
};
