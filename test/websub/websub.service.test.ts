import { describe, expect, test } from "vitest";
import { run } from "../cli/run.ts";
import { configured } from "../support/configured.ts";
import { eventually } from "../support/eventually.ts";
import { rss } from "../support/feeds.ts";
import { Hub } from "../support/hub.ts";
import { useService } from "../support/service.ts";
import { afterTick } from "../support/ticks.ts";

const { pollite, publishers } = useService(configured);
const stateOf = async (id: string) => (await pollite.api.source(id)).websub?.state;
const waitHours = ({ lastPolled, nextPollAt }) =>
  Math.floor((Date.parse(nextPollAt) - Date.parse(lastPolled)) / 3_600_000);

/** A feed and its hub. `publish` replaces the feed's items. */
async function pushedFeed() {
  const [host, hubHost] = await publishers.hosts(2);
  const hub = new Hub(hubHost);
  const url = host.url("/feed");
  const publish = (...titles: string[]) => host.serve("/feed", { body: rss(titles, hub.links(url)) });
  publish("One");
  return { host, hubHost, hub, url, publish };
}

async function subscribed(prepare = (_: Hub) => {}) {
  const feed = await pushedFeed();
  prepare(feed.hub);
  const { id } = await pollite.api.addSource(feed.url);
  await eventually(() => expect(feed.hub.confirmed).not.toEqual([]));
  return { ...feed, id, form: feed.hub.confirmed[0] };
}

describe.concurrent("a feed that names a hub", () => {
  test("is polled on a push, then only every few hours, until a poll finds an article that was not pushed", async () => {
    const { id, hub, form, url, publish } = await subscribed();
    expect(form).toMatchObject({
      "hub.mode": "subscribe",
      "hub.topic": url,
      "hub.callback": expect.stringMatching(/\d\/websub\/[\da-f]{64}$/),
    });
    expect(await pollite.api.source(id)).toMatchObject({
      websub: { state: "subscribed", hub: hub.url },
      waitReason: "interval",
    });

    publish("Two", "One");
    expect(await hub.push(form, { body: rss(["Forged"]) })).toBe(202);
    await eventually(async () => expect(await pollite.api.titles(id)).toEqual(["One", "Two"]));
    const trusted = await pollite.api.source(id);
    expect([trusted.websub.state, trusted.waitReason, waitHours(trusted)]).toEqual(["trusted", "websub", 4]);
    expect((await pollite.api.polls(id))[0].trigger).toBe("push");
    const why = await run(["why", id], pollite.cliEnv);
    expect(why.stdout).toMatch(/WebSub\s+trusted/);
    expect(JSON.stringify(trusted) + pollite.process.output).not.toMatch(
      new RegExp(`${form["hub.secret"]}|${form["hub.callback"].slice(-64)}`),
    );

    publish("Missed", "Two", "One");
    await pollite.sql("update sources set next_poll_at = now() where id = $1", [id]);
    await afterTick(pollite);
    await eventually(async () => expect(await stateOf(id)).toBe("distrusted"));
    expect(waitHours(await pollite.api.source(id))).toBe(1);
  });

  test("stays trusted when a poll lists a filtered item again, or brings it in after the filter is gone", async () => {
    const { id, hub, form, publish } = await subscribed();
    await pollite.api.patch(`/sources/${id}`, { filter: "-advert" });
    publish("Advert", "One");
    await hub.push(form);
    await eventually(async () => expect(await stateOf(id)).toBe("trusted"));

    publish("One", "Advert");
    expect(await pollite.api.poll(id)).toMatchObject({ newArticles: 0, filteredArticles: 1 });
    await pollite.api.patch(`/sources/${id}`, { filter: null });
    expect(await pollite.api.poll(id)).toMatchObject({ newArticles: 1, filteredArticles: 0 });
    expect(await stateOf(id)).toBe("trusted");
  });

  test("is polled at once for the first push of a burst, and once more ten seconds later", async () => {
    const { id, host, hub, form, publish } = await subscribed();
    const firstPushAt = performance.now();
    await hub.push(form, { method: "sha1" });
    await eventually(() => expect(host.requests).toHaveLength(2));
    publish("Last", "One");
    await Promise.all(["sha1", "sha256", "sha384", "sha512"].map((method) => hub.push(form, { method })));
    await eventually(async () => expect(await pollite.api.titles(id)).toContain("Last"));
    expect(host.requests[2].startedAt - firstPushAt).toBeGreaterThanOrEqual(10_000);
    expect(host.requests.length - 2).toBeLessThanOrEqual((performance.now() - firstPushAt) / 10_000);
  });

  test("is not polled for a push with a bad signature or none", async () => {
    const { id, host, hub, form } = await subscribed();
    expect(await hub.push(form, { secret: "guessed" })).toBe(202);
    expect(await hub.push(form, { method: "md5" })).toBe(202);
    expect((await fetch(form["hub.callback"], { method: "POST", body: "x" })).status).toBe(202);
    await afterTick(pollite, host);
    expect([host.requests.length, (await pollite.api.source(id)).websub.lastPushAt]).toEqual([1, null]);
  });

  test("has only what was asked for confirmed, and can be denied at any time", async () => {
    const { hub, url } = await pushedFeed();
    hub.verifies = false;
    const { id } = await pollite.api.addSource(url);
    const [form] = await eventually(() => expect(hub.forms).toHaveLength(1) && hub.forms);
    expect(await stateOf(id)).toBe("pending");
    const guessed = { ...form, "hub.callback": form["hub.callback"].replace(/.{8}$/, "00000000") };
    expect([
      await hub.verify(form, { "hub.topic": `${url}2` }),
      await hub.verify(form, { "hub.mode": "unsubscribe" }),
      await hub.verify(guessed),
      await hub.push(guessed),
      await hub.verify(form),
      await hub.verify(form, { "hub.lease_seconds": "999999" }),
    ]).toEqual([404, 404, 404, 404, 200, 404]);

    await hub.push(form);
    await eventually(async () => expect(await stateOf(id)).toBe("trusted"));
    expect(await hub.verify(form, { "hub.mode": "denied", "hub.reason": "No\nmore" })).toBe(200);
    expect(await pollite.api.source(id)).toMatchObject({
      websub: { state: "denied", lastError: expect.stringContaining("No more") },
      waitReason: "interval",
    });
  });

  test("is renewed on a durable timer, and unsubscribed when its last source goes", async () => {
    const { id, hub, url } = await subscribed((hub) => {
      hub.leaseSeconds = 6;
    });
    await eventually(() => expect(hub.confirmed.length).toBeGreaterThan(1));
    hub.leaseSeconds = 3600;
    const [{ id: subscriptionId }] = await pollite.sql("select id from subscriptions where topic = $1", [
      url,
    ]);
    const workflow = pollite.temporal.workflow.getHandle(`subscription/${subscriptionId}`);
    expect((await workflow.fetchHistory()).events?.some((event) => event.timerStartedEventAttributes)).toBe(
      true,
    );

    const twin = await pollite.api.addSource(url, { podcastId: (await pollite.api.addPodcast()).id });
    await pollite.api.delete(`/sources/${id}`);
    await afterTick(pollite);
    const unsubscribed = () => hub.confirmed.filter((form) => form["hub.mode"] === "unsubscribe");
    expect(unsubscribed()).toEqual([]);
    await pollite.api.delete(`/sources/${twin.id}`);
    await eventually(() => expect(unsubscribed()).toHaveLength(1));
    await workflow.result();
    expect(await hub.push(hub.confirmed[0])).toBe(404);
  });

  test("takes its hub from the Link header, follows that hub's 307, and keeps its own host's delay", async () => {
    const { host, hub: inFeed, url } = await pushedFeed();
    const hub = new Hub(await publishers.host());
    const moved = host.serve("/old-hub", { status: 307, headers: { Location: hub.url } });
    const headers = { Link: `<${moved}>; rel="hub", <${url}?canonical>; rel="self"` };
    host.serve("/feed", { body: rss(["One"], inFeed.links(url)), headers });
    await pollite.api.addSource(url, { pollDelaySeconds: 3 });
    await eventually(() => expect(hub.confirmed).toMatchObject([{ "hub.topic": `${url}?canonical` }]));
    expect(inFeed.forms).toEqual([]);
    expect(host.shortestGapMs()).toBeGreaterThanOrEqual(3000);
  });

  test("is never announced if its source has headers or credentials", async () => {
    const { hub, url } = await pushedFeed();
    const podcastId = (await pollite.api.addPodcast()).id;
    const sources = [
      await pollite.api.addSource(url, { headers: { "X-Key": "secret" } }),
      await pollite.api.addSource(url.replace("//", "//ann:secret@"), { podcastId }),
    ];
    await afterTick(pollite);
    expect(await pollite.sql("select from subscriptions where topic = $1", [url])).toEqual([]);
    expect([hub.forms, sources.map(({ websub }) => websub)]).toEqual([[], [null, null]]);
  });

  test("has its hub's host paused by a 429", async () => {
    const { hubHost, url } = await pushedFeed();
    hubHost.serve("/hub", { status: 429, headers: { "Retry-After": "600" } });
    const { id } = await pollite.api.addSource(url);
    await eventually(async () => expect(await stateOf(id)).toBe("failed"));
    expect((await pollite.api.get(`/hosts/${hubHost.address}`)).pauseReason).toContain("429");
  });

  test("has its hub refused by the address guard like any other host", async () => {
    const [host, hub] = [await publishers.host(), new Hub(await publishers.host("127.4.0.1"))];
    const url = host.serve("/feed", { body: rss(["One"], hub.links(host.url("/feed"))) });
    const { id } = await pollite.api.addSource(url);
    await eventually(async () =>
      expect((await pollite.api.source(id)).websub).toMatchObject({
        state: "failed",
        lastError: expect.stringContaining("ALLOW_PRIVATE_NETWORKS"),
      }),
    );
    expect(hub.forms).toEqual([]);
  });
});

test("a source shows no subscription and is polled as usual once PUBLIC_URL is unset", async () => {
  const { id, hub, form } = await subscribed();
  await hub.push(form);
  await eventually(async () => expect(await stateOf(id)).toBe("trusted"));
  await pollite.restart({ env: { PUBLIC_URL: undefined } });
  await eventually(async () => expect(waitHours(await pollite.api.source(id))).toBe(1));
  expect(await pollite.api.source(id)).toMatchObject({ websub: null, waitReason: "interval" });
});
