import { describe, expect, test } from "vitest";
import { run } from "../cli/run.ts";
import { eventually } from "../support/eventually.ts";
import { page, rss } from "../support/feeds.ts";
import { useService } from "../support/service.ts";
import { afterTick, useQuickTicks } from "../support/ticks.ts";

const { pollite, publishers } = useService();
useQuickTicks(pollite);
const FOR_EVER = "2999-01-01T00:00:00Z";
const paths = (host) => host.requests.map(({ path }) => path);
const makeDue = async (ids: string[]) => {
  await eventually(async () =>
    expect(
      await pollite.sql("select from sources where id = any($1) and next_poll_at is null", [ids]),
    ).toEqual([]),
  );
  await pollite.sql("update sources set next_poll_at = now() where id = any($1)", [ids]);
};

describe.concurrent("within a host", () => {
  test("feeds go ahead of a page in a crawl delay, which the host and why both show", async () => {
    const host = await publishers.host();
    host.serve("/robots.txt", { body: "User-agent: *\nCrawl-delay: 3600" });
    const waiting = await pollite.api.addIdleSource(host.serve("/page", { body: page("a") }), {
      type: "website",
    });
    await pollite.api.refresh([waiting.id]);
    await eventually(async () =>
      expect(await pollite.api.get(`/hosts/${host.address}`)).toMatchObject({ crawlDelaySeconds: 3600 }),
    );

    const feed = await pollite.api.addSource(host.feed("feed"));
    await makeDue([feed.id]);
    await eventually(() => expect(paths(host)).toEqual(["/robots.txt", "/feed", "/feed"]));
    await afterTick(pollite, host);
    expect(host.requestsFor("/page")).toEqual([]);
    const why = (await run(["why", waiting.id, "--json"], pollite.cliEnv)).stdout;
    expect(why).toMatch(/"crawl-delay".*crawl delay of 1h/s);

    await pollite.api.patch(`/sources/${waiting.id}`, { ignoreRobots: true });
    await eventually(() => expect(host.requestsFor("/page")).toHaveLength(1));
  });

  test("due polls and full texts take turns", async () => {
    const [feeds, site] = await publishers.hosts(2);
    const own = await Promise.all(["p1", "p2"].map((name) => pollite.api.addIdleSource(site.feed(name))));
    await pollite.api.patch(`/hosts/${site.address}`, { pausedUntil: FOR_EVER });
    const items = [1, 2, 3, 4, 5].map((n) => ({
      title: `${n}`,
      link: site.serve(`/t${n}`, { body: page(`About ${n}`) }),
    }));
    await pollite.api.addSource(feeds.feed("a", items), { fullText: true, ignoreRobots: true });
    await makeDue(own.map(({ id }) => id));

    await pollite.api.patch(`/hosts/${site.address}`, { pausedUntil: null });
    await eventually(() =>
      expect(
        paths(site)
          .map((path) => path[1])
          .join(""),
      ).toBe("tptpttt"),
    );
  });

  test("the try after a pause goes to a source that last succeeded, not to a dead one", async () => {
    const host = await publishers.host();
    const healthy = await pollite.api.addSource(host.feed("healthy"));
    const urls = Array.from({ length: 14 }, (_, name) => host.serve(`/${name}`, { status: 500 }));
    const dead = await Promise.all(urls.map((url) => pollite.api.addIdleSource(url)));
    await pollite.api.refresh(dead.map(({ id }) => id));
    await eventually(async () =>
      expect((await pollite.api.get(`/hosts/${host.address}`)).pauseReason).toMatch(/blocking/),
    );

    await makeDue([healthy.id]);
    await pollite.sql("update hosts set requests_in_a_row = 0 where host = $1", [host.address]);
    await pollite.api.patch(`/hosts/${host.address}`, { pausedUntil: null });
    await eventually(() => expect(paths(host)[11]).toBe("/healthy"));
  });

  test("a preview's delay holds the host for a minute at most", async () => {
    const host = await publishers.host();
    await pollite.api.post("/sources/preview", { url: host.feed("a"), pollDelaySeconds: 86_400 });
    const { nextAllowedAt } = await pollite.api.get(`/hosts/${host.address}`);
    expect(Date.parse(nextAllowedAt)).toBeLessThanOrEqual(Date.now() + 60_000);
  });

  test("an interval of almost nothing is accepted, and acts as one second", async () => {
    const host = await publishers.host();
    const source = await pollite.api.addSource(host.feed("a"), { pollIntervalMinutes: 1e-9 });
    expect(source).toMatchObject({ pollIntervalMinutes: 1e-9, effective: { pollIntervalMinutes: 1 / 60 } });
    await eventually(() => expect(host.requests.length).toBeGreaterThan(2));
    await pollite.api.delete(`/sources/${source.id}`);
    expect(host.shortestGapMs()).toBeGreaterThanOrEqual(1000);
  });
});

describe.concurrent("a host name that is too long for DNS", () => {
  const long = `${"a".repeat(2200)}.example`;

  test("fails the poll that redirects to it, and the full text that links to it, by name", async () => {
    const host = await publishers.host();
    const url = host.serve("/detour", { status: 302, headers: { Location: `http://${long}/` } });
    expect((await pollite.api.addSource(url)).firstPoll.error).toContain("host name is longer");

    const feed = host.serve("/feed", { body: rss([{ title: "a", link: `http://${long}/a` }]) });
    const { id } = await pollite.api.addSource(feed, { fullText: true });
    await eventually(async () =>
      expect(await pollite.api.articles(id)).toMatchObject([{ fullTextStatus: "failed" }]),
    );
  });

  test("fails no tick when a stored job already has it", async () => {
    const { id } = await pollite.api.addIdleSource((await publishers.host()).feed("a"));
    await pollite.sql(
      "insert into jobs (kind, host, source_id, rank, continuation) values ('poll', $1, $2, 2, $3)",
      [long, id, { url: `http://${long}/`, redirectChain: null }],
    );
    await eventually(async () =>
      expect((await pollite.api.source(id)).lastError).toContain("host name is longer"),
    );
    await afterTick(pollite);
  });
});
