import { EventEmitter, once } from "node:events";
import { beforeAll, describe, expect, test } from "vitest";
import { Api } from "../support/api.ts";
import { postgresUrl } from "../support/database.ts";
import { eventually } from "../support/eventually.ts";
import { rss } from "../support/feeds.ts";
import type { PolliteProcess } from "../support/process.ts";
import { ON_POSTGRES, useService } from "../support/service.ts";
import { useQuickTicks } from "../support/ticks.ts";

const TARGET = "127.2.0.1";

describe.skipIf(!postgresUrl)(`two workers ${ON_POSTGRES}`, () => {
  const { pollite, publishers } = useService({
    env: { MAX_WORKERS: "3", API_KEY: "key" },
    app: { source: { "host-overrides": { [TARGET]: { "poll-delay-seconds": 1 } } } },
  });
  useQuickTicks(pollite);
  let second: PolliteProcess;
  let health: string;
  beforeAll(async () => {
    second = pollite.spawn("worker");
    ({ health } = await second.ready);
  });

  test("store 20,000 articles, and a consumer of the change feed ends with exactly those", async () => {
    const hosts = await publishers.hosts(20);
    let [open, mostOpen] = [0, 0];
    const urls = Array.from({ length: 200 }, (_, feed) =>
      hosts[feed % 20].feed(
        `${feed}`,
        Array.from({ length: 100 }, (_, item) => `${feed}.${item}`),
        { delayMs: 50 },
      ),
    );
    for (const { server } of hosts) {
      server.on("request", (_, response) => {
        mostOpen = Math.max(mostOpen, ++open);
        response.on("finish", () => open--);
      });
    }
    const ids = (await pollite.api.post("/opml?enabled=false", urls.join("\n"))).created.map(({ id }) => id);
    await pollite.api.refresh(ids);

    const seen: string[] = [];
    let cursor = "";
    await eventually(async () => {
      const page = await pollite.api.get(`/changes?limit=1000${cursor}`);
      seen.push(...page.items.map(({ id }) => id));
      cursor = `&cursor=${page.nextCursor}`;
      expect(seen.length).toBeGreaterThanOrEqual(20_000);
    }, 300_000);
    expect(seen.sort()).toEqual(
      (await pollite.sql("select id from articles order by id")).map(({ id }) => id),
    );
    expect([pollite.process, second].map((worker) => worker.logged("polled").length > 0)).toEqual([
      true,
      true,
    ]);
    expect(mostOpen).toBeLessThanOrEqual(6);
  });

  test("agree on the first of the copies that they commit at the same moment", async () => {
    const podcast = await pollite.api.addPodcast();
    const hosts = await publishers.hosts(6);
    const polledBefore = [pollite.process, second].map((worker) => worker.logged("polled").length);
    const ids: string[] = [];
    for (const host of hosts)
      ids.push((await pollite.api.addIdleSource(host.url("/wire"), { podcastId: podcast.id })).id);

    for (let round = 0; round < 6; round++) {
      // With a webhook, a commit also records events.
      if (round === 3)
        await pollite.api.post("/webhooks", {
          url: hosts[0].serve("/hook", {}),
          events: ["source.disabled"],
        });
      const body = rss(Array.from({ length: 20 }, (_, story) => `Story ${round}.${story}`));
      const publisher = new EventEmitter();
      const released = once(publisher, "release");
      let asked = 0;
      for (const host of hosts) {
        host.serve("/wire", async () => {
          // A worker has three slots, so four open requests come from both.
          if (++asked === 4) publisher.emit("release");
          await released;
          return { body };
        });
      }
      await pollite.api.post("/sources/refresh", { ids, wait: true });
    }

    const stories = await pollite.sql(
      `select count(*)::int as articles, count(copy_of)::int as copies, count(distinct coalesce(copy_of, id))::int as firsts
       from articles where podcast_id = $1 group by title`,
      [podcast.id],
    );
    expect(stories).toEqual(Array(120).fill({ articles: 6, copies: 5, firsts: 1 }));
    for (const [index, worker] of [pollite.process, second].entries())
      expect(worker.logged("polled").length).toBeGreaterThan(polledBefore[index]);
  });

  test("keep one host's delay under ticks, refreshes, creates and redirects from other hosts", async () => {
    const [target, others] = [await publishers.host(TARGET), await publishers.hosts(3)];
    const feed = (name: string) => target.feed(name, [name], { delayMs: 100 });
    const urls = [
      feed("a"),
      feed("b"),
      ...others.map((host, index) =>
        host.serve("/a", { status: 302, headers: { Location: feed(`r${index}`) } }),
      ),
    ];
    const sources = await Promise.all(
      urls.map((url) => pollite.api.addSource(url, { pollIntervalMinutes: 0.03 })),
    );
    for (const name of ["c", "d", "e"]) {
      await Promise.all([
        pollite.api.refresh(sources.map(({ id }) => id)),
        pollite.api.addSource(feed(name)),
      ]);
    }
    await eventually(() => expect(target.requests.length).toBeGreaterThan(24));
    expect(new Set(target.requests.map(({ path }) => path)).size).toBe(8);
    expect(target.shortestGapMs()).toBeGreaterThanOrEqual(1000);
  });

  test("each serve health, and metrics behind the key", async () => {
    expect(await new Api(health).get("/readyz")).toMatchObject({ checks: { worker: "ok" } });
    expect((await new Api(health).request("GET", "/metrics")).status).toBe(401);
    expect(await new Api(health, "key").get("/metrics")).toContain("pollite_polls_total{");
    expect((await pollite.api.get("/status")).scheduler).toMatchObject({
      paused: false,
      tickSeconds: 2,
      workers: 2,
    });
  });

  test("charge a host that answers neither of them with one failure, after a request from each", async () => {
    const host = await publishers.host();
    host.server.removeAllListeners("request").on("request", ({ socket }) => socket.destroy());
    const { id } = await pollite.api.addIdleSource(host.url("/a"));
    expect(await pollite.api.poll(id)).toMatchObject({ outcome: "failed" });
    expect(host.connections).toBe(2);
    expect(await pollite.api.source(id)).toMatchObject({ consecutiveFailures: 1 });
  });

  test("charge no source for a worker that cannot reach any host", async () => {
    await second.stop();
    const proxy = await publishers.host();
    proxy.server.removeAllListeners("request").on("request", ({ socket }) => socket.destroy());
    await pollite.spawn("worker", { HTTP_PROXY: proxy.url("/") }).ready;
    const hosts = await publishers.hosts(6);
    const sources = await Promise.all(hosts.map((host) => pollite.api.addIdleSource(host.feed("a"))));
    do {
      const polls = await Promise.all(sources.map(({ id }) => pollite.api.poll(id)));
      expect(polls.filter(({ outcome }) => outcome === "failed" || outcome === "pending")).toEqual([]);
    } while (proxy.connections < 3);
  });
});
