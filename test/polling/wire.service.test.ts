import { describe, expect, test } from "vitest";
import { configured } from "../support/configured.ts";
import { page, rss } from "../support/feeds.ts";
import { useService } from "../support/service.ts";

const { pollite, publishers } = useService(configured);
const redirect = (status: number, Location: string) => ({ status, headers: { Location } });

describe.concurrent("a poll", () => {
  test("names Pollite, reuses its connection, and sends back validators exactly", async () => {
    const host = await publishers.host();
    const validators = { ETag: 'W/"one"', "Last-Modified": "Tuesday, 02-Jun-20 08:00:00 GMT" };
    const { id } = await pollite.api.addSource(host.feed("a", ["a"], { headers: validators }));
    host.feed("a", ["a"], { headers: { ETag: '"two"' } });
    expect(await pollite.api.poll(id)).toMatchObject({ outcome: "ok", newArticles: 0 });
    host.serve("/a", { status: 304 });
    const poll = await pollite.api.poll(id);

    expect(poll).toMatchObject({ outcome: "not-modified", httpStatus: 304 });
    expect((await pollite.api.source(id)).lastFetchedAt >= poll.startedAt).toBe(true);
    expect(host.requests.map(({ headers }) => headers)).toMatchObject([
      { "user-agent": expect.stringMatching(/^Pollite\/\S+ \(\+ops@example\.org\)$/) },
      { "if-none-match": validators.ETag, "if-modified-since": validators["Last-Modified"] },
      { "if-none-match": '"two"' },
    ]);
    expect(host.connections).toBe(1);
  });

  test("of a cut-off body stores the whole articles, warns, and saves no validators", async () => {
    const host = await publishers.host();
    const whole = rss(["First", "Second"]);
    const source = await pollite.api.addSource(
      host.serve("/a", { body: whole.slice(0, -60), headers: { ETag: '"1"' } }),
    );
    expect(source.firstPoll).toMatchObject({ newArticles: 1, warning: expect.stringContaining("cut off") });
    host.serve("/a", { body: whole });
    expect((await pollite.api.poll(source.id)).newArticles).toBe(1);
    expect(host.requests[1].headers["if-none-match"]).toBeUndefined();
  });

  test("updates an edited article in place", async () => {
    const host = await publishers.host();
    const { id } = await pollite.api.addSource(
      host.feed("a", [{ title: "Frist", guid: "1", link: "https://example.org/1" }]),
    );
    const [before] = await pollite.api.articles(id);
    host.feed("a", [{ title: "First", guid: "1", link: "https://example.org/1" }]);
    expect(await pollite.api.poll(id)).toMatchObject({ newArticles: 0, updatedArticles: 1 });
    expect(await pollite.api.articles(id)).toMatchObject([
      { id: before.id, title: "First", firstSeenAt: before.firstSeenAt },
    ]);
  });
});

describe.concurrent("a redirect", () => {
  test.for([
    [[301], true],
    [[308, 301], true],
    [[302], false],
    [[301, 307], false],
  ] as const)("by %j is followed, and saved: %s", async ([statuses, saved]) => {
    const host = await publishers.host();
    const target = host.feed(`${statuses.length}`);
    for (const [hop, status] of statuses.entries()) host.serve(`/${hop}`, redirect(status, `${hop + 1}`));
    const source = await pollite.api.addSource(host.url("/0"), { pollDelaySeconds: 86_400 });
    expect(source).toMatchObject({
      url: saved ? target : host.url("/0"),
      firstPoll: { outcome: "ok", newArticles: 1 },
    });
  });

  test("to a login page fails by name and keeps the URL", async () => {
    const host = await publishers.host();
    const url = host.serve("/a", redirect(301, host.serve("/login", { body: page("Sign in") })));
    expect(await pollite.api.addSource(url)).toMatchObject({
      url,
      lastError: expect.stringContaining("web page, not a feed"),
    });
  });

  test("that loops between two hosts is named", async () => {
    const [a, b] = await publishers.hosts(2);
    const url = a.serve("/a", redirect(302, b.serve("/b", redirect(302, a.url("/a")))));
    expect((await pollite.api.addSource(url)).lastError).toMatch(/loop/);
    expect([a.requests.length, b.requests.length]).toEqual([1, 1]);
  });

  test("to another host waits for that host's delay, and moves the source there", async () => {
    const [from, to] = await publishers.hosts(2);
    await pollite.api.addSource(to.feed("own"), { pollDelaySeconds: 3 });
    const source = await pollite.api.addSource(from.serve("/a", redirect(301, to.feed("moved"))));
    expect(source).toMatchObject({
      url: to.url("/moved"),
      host: to.address,
      firstPoll: { trigger: "create", newArticles: 1 },
    });
    expect(to.shortestGapMs()).toBeGreaterThanOrEqual(3000);
    expect(await pollite.api.polls(source.id)).toHaveLength(1);
  });

  test("to a URL that is taken keeps the old one, with a warning", async () => {
    const host = await publishers.host();
    const owner = await pollite.api.addSource(host.feed("new"));
    const url = host.serve("/old", redirect(301, owner.url));
    expect(await pollite.api.addSource(url)).toMatchObject({
      url,
      firstPoll: { outcome: "ok", warning: expect.stringContaining(owner.id) },
    });
  });

  test("from an admitted range to loopback is refused before any connection", async () => {
    const [from, forbidden] = [await publishers.host(), await publishers.host("127.0.0.1")];
    const source = await pollite.api.addSource(from.serve("/a", redirect(302, forbidden.feed("a"))));
    expect(source.lastError).toContain("ALLOW_PRIVATE_NETWORKS");
    expect(forbidden.connections).toBe(0);
  });
});

describe.concurrent("a source's secrets", () => {
  test("go to its own host and appear nowhere else", async () => {
    const [home, away] = await publishers.hosts(2);
    const url = home.serve("/a", redirect(301, away.feed("a")));
    const basic = btoa("ann:s3cr3t-password");
    const source = await pollite.api.addSource(url.replace("//", "//ann:s3cr3t-password@"), {
      headers: { "X-Token": "s3cr3t-token" },
    });

    expect(home.requests[0].headers).toMatchObject({
      authorization: `Basic ${basic}`,
      "x-token": "s3cr3t-token",
    });
    expect(source).toMatchObject({
      url,
      headers: { "X-Token": "[hidden]" },
      firstPoll: { warning: expect.stringContaining("headers") },
    });
    const histories = await Promise.all(
      [`create/${source.id}`, `host/${home.address}`, `host/${away.address}`].map((id) =>
        pollite.temporal.workflow.getHandle(id).fetchHistory(),
      ),
    );
    const payloads = histories.map((history) =>
      JSON.stringify(history, (key, value) =>
        key === "data" ? `${Buffer.from(value.data ?? value, "base64")}` : value,
      ),
    );
    expect(payloads[1]).toContain(`\\"host\\":\\"${home.address}`);
    const shown = JSON.stringify([
      source,
      await pollite.api.get("/opml"),
      pollite.process.output,
      payloads,
      away.requests,
    ]);
    expect(shown).not.toMatch(new RegExp(`s3cr3t|${basic}`));
  });

  test("survive an edit that sends the reply back, and are dropped for a new host", async () => {
    const [home, away] = await publishers.hosts(2);
    const { id, headers } = await pollite.api.addSource(home.feed("a"), { headers: { "X-Token": "one" } });
    await pollite.api.patch(`/sources/${id}`, { url: home.url("/missing"), headers });
    await pollite.api.poll(id);
    expect(home.requests[1].headers["x-token"]).toBe("one");

    expect(await pollite.api.patch(`/sources/${id}`, { url: away.feed("b") })).toMatchObject({
      headers: null,
      consecutiveFailures: 0,
      host: away.address,
    });
    await pollite.api.poll(id);
    expect(away.requests[0].headers["x-token"]).toBeUndefined();
    expect(await pollite.api.titles(id)).toEqual(["a one", "b one"]);
  });
});
