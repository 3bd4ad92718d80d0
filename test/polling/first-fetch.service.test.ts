import { describe, expect, test } from "vitest";
import { eventually } from "../support/eventually.ts";
import { rss } from "../support/feeds.ts";
import { useService } from "../support/service.ts";
import { afterTick } from "../support/ticks.ts";

const { pollite, publishers } = useService({ app: { fetch: { "timeout-seconds": 5, "max-body-mb": 1 } } });

describe.concurrent("creating a source", () => {
  test("makes one request, and its articles are there when the reply comes", async () => {
    const host = await publishers.host();
    const reply = await pollite.api.request("POST", "/sources", { url: host.feed("a", ["One", "Two"]) });

    expect(reply.status).toBe(201);
    expect(reply.headers.get("Location")).toBe(`/sources/${reply.body.id}`);
    expect(reply.body).toMatchObject({
      host: host.address,
      title: "Test feed",
      lastFetchedAt: expect.any(String),
    });
    expect(reply.body.firstPoll).toMatchObject({
      trigger: "create",
      outcome: "ok",
      httpStatus: 200,
      newArticles: 2,
    });
    expect(await pollite.api.articles(reply.body.id)).toMatchObject([{ title: "One" }, { title: "Two" }]);
    await afterTick(pollite, host);
    expect(host.requests).toHaveLength(1);
  });

  test("marks the articles of the first good poll as backfill, and no later ones", async () => {
    const host = await publishers.host();
    const source = await pollite.api.addSource(host.serve("/a", { status: 500 }));
    expect(source.firstPoll).toMatchObject({ outcome: "failed", httpStatus: 500 });
    expect(source).toMatchObject({
      consecutiveFailures: 1,
      lastFetchedAt: null,
      lastPolled: expect.any(String),
    });

    host.feed("a", ["Old"]);
    await pollite.api.poll(source.id);
    host.feed("a", ["New", "Old"]);
    await pollite.api.poll(source.id);
    const backfill = Object.fromEntries(
      (await pollite.api.articles(source.id)).map((a) => [a.title, a.backfill]),
    );
    expect(backfill).toEqual({ Old: true, New: false });
  });

  test("on a paused host keeps the source, says so, and fetches it once the host is free", async () => {
    const host = await publishers.host();
    await pollite.api.addIdleSource(host.feed("a"));
    await pollite.api.patch(`/hosts/${host.address}`, { pausedUntil: "2999-01-01T00:00:00Z" });

    const source = await pollite.api.addSource(host.feed("b"));
    expect(source.firstPoll).toMatchObject({
      outcome: "pending",
      warning: expect.stringContaining("paused"),
    });
    expect(source.queued).toMatchObject({ trigger: "create" });
    expect(host.requests).toEqual([]);

    await pollite.api.patch(`/hosts/${host.address}`, { pausedUntil: null });
    await eventually(async () => expect(await pollite.api.titles(source.id)).toEqual(["b one"]));
  });

  test.for([
    ["hangs", { delayMs: 600_000 }, /deadline|5 s/],
    ["is no feed", { body: "just some words" }, /not a feed/],
    ["is empty", { body: "" }, /empty/],
    ["is over the size limit", { body: rss([{ title: "Big", body: "x".repeat(2 ** 21) }]) }, /limit/],
  ] as const)("for a feed that %s fails that source alone, by name", async ([, reply, cause]) => {
    const host = await publishers.host();
    const bad = await pollite.api.addSource(host.serve("/bad", reply));
    expect(bad.firstPoll).toMatchObject({ outcome: "failed", error: expect.stringMatching(cause) });
    expect(bad.lastError).toBe(bad.firstPoll.error);
    expect((await pollite.api.addSource(host.feed("good"))).firstPoll.outcome).toBe("ok");
  });

  test("stores a feed that holds NUL bytes, SQL and script as plain data", async () => {
    const host = await publishers.host();
    const title = `'); drop table sources; -- $1 ? \\u0000`;
    const body = `<p onclick="x()">Hi\0<script>alert(1)</script></p>`;
    const source = await pollite.api.addSource(host.feed("a", [{ title, body }]));
    expect(await pollite.api.articles(source.id)).toMatchObject([
      { title, contentHtml: "<p>Hi</p>", contentText: "Hi" },
    ]);
  });
});

describe.concurrent("a refresh", () => {
  test("polls many sources at once, names unknown ids, and sets lastFetchedAt", async () => {
    const hosts = await publishers.hosts(3);
    const ids = await Promise.all(
      hosts.map(async (host) => (await pollite.api.addIdleSource(host.feed("a"))).id),
    );
    const stranger = crypto.randomUUID();

    const reply = await pollite.api.request("POST", "/sources/refresh", {
      ids: [...ids, ids[0], stranger],
      wait: true,
    });
    expect(reply.status).toBe(200);
    expect(reply.body).toMatchObject({ accepted: ids, unknown: [stranger] });
    expect(reply.body.results).toMatchObject(
      ids.map((sourceId) => ({ sourceId, trigger: "refresh", outcome: "ok" })),
    );
    expect((await pollite.api.source(ids[0])).lastFetchedAt).not.toBeNull();

    const workflow = pollite.temporal.workflow.getHandle(reply.body.workflowId);
    await workflow.result();
    expect((await workflow.describe()).type).toBe("refreshWorkflow");
  });

  test("that is repeated while its source waits causes one poll", async () => {
    const host = await publishers.host();
    const { id } = await pollite.api.addIdleSource(host.feed("a"));
    await pollite.api.patch(`/hosts/${host.address}`, { pausedUntil: "2999-01-01T00:00:00Z" });
    for (let time = 0; time < 3; time++) {
      expect((await pollite.api.request("POST", "/sources/refresh", { ids: [id] })).status).toBe(202);
    }
    await pollite.api.patch(`/hosts/${host.address}`, { pausedUntil: null });
    await eventually(async () => expect((await pollite.api.source(id)).queued).toBeNull());
    expect(host.requests).toHaveLength(1);
  });

  test("that arrives in mid-fetch causes another", async () => {
    const host = await publishers.host();
    const url = host.serve("/a", async (_, nth) => {
      if (nth === 1) await pollite.api.refresh([id]);
      return { body: rss([`Version ${nth}`]) };
    });
    const { id } = await pollite.api.addIdleSource(url);
    await pollite.api.refresh([id]);
    await eventually(async () => expect(await pollite.api.titles(id)).toEqual(["Version 1", "Version 2"]));
    expect(host.requests).toHaveLength(2);
  });

  test("tries a disabled source, and enables it only if failures had disabled it", async () => {
    const host = await publishers.host();
    const failed = await pollite.api.addSource(host.url("/a"), { maxFailures: 1 });
    const byHand = await pollite.api.addSource(host.feed("b"), { enabled: false });
    expect([failed.enabled, byHand.firstPoll]).toEqual([false, null]);

    host.feed("a");
    for (const { id } of [failed, byHand]) expect((await pollite.api.poll(id)).outcome).toBe("ok");
    expect(await pollite.api.source(failed.id)).toMatchObject({ enabled: true, disabledReason: null });
    expect(await pollite.api.source(byHand.id)).toMatchObject({ enabled: false, nextPollAt: null });
  });
});

describe.concurrent("in mid-poll", () => {
  test("an edit of the URL drops the result, and the new URL is polled instead", async () => {
    const [host, other] = await publishers.hosts(2);
    const url = host.serve("/old", async () => {
      await pollite.api.patch(`/sources/${id}`, { url: other.feed("new", ["Fresh"]) });
      return { body: rss(["Stale"]), headers: { ETag: '"stale"' } };
    });
    const { id } = await pollite.api.addIdleSource(url);
    expect(await pollite.api.poll(id)).toMatchObject({ outcome: "ok", newArticles: 1 });
    expect((await pollite.api.addSource(host.feed("after"))).firstPoll.outcome).toBe("ok");
    expect(await pollite.api.titles(id)).toEqual(["Fresh"]);
  });

  test("a delete leaves no row of the source behind, and frees the host", async () => {
    const host = await publishers.host();
    const url = host.serve("/a", async () => {
      await pollite.api.delete(`/sources/${id}`);
      return { body: rss(["Orphan"]) };
    });
    const { id } = await pollite.api.addIdleSource(url);
    expect((await pollite.api.poll(id)).warning).toMatch(/deleted/);
    expect((await pollite.api.addSource(host.feed("after"))).firstPoll.outcome).toBe("ok");
    for (const table of ["articles", "polls", "jobs"]) {
      expect(await pollite.sql(`select * from ${table} where source_id = $1`, [id])).toEqual([]);
    }
  });
});

describe.concurrent("during a poll that brings nothing new", () => {
  /** A source whose next request is answered with `status` once `meanwhile` is done, and later ones with 304. */
  async function interrupted(meanwhile: (id: string, host: string) => Promise<unknown>, status = 304) {
    const host = await publishers.host();
    const { id } = await pollite.api.addSource(host.feed("a", ["One"], { headers: { ETag: '"1"' } }));
    host.serve("/a", async (_, nth) => {
      if (nth === 1) await meanwhile(id, host.address);
      return { status: nth === 1 ? status : 304 };
    });
    return { id, host };
  }

  test("a refresh causes another", async () => {
    const { id, host } = await interrupted((id) => pollite.api.refresh([id]));
    await pollite.api.refresh([id]);
    await eventually(async () => expect(await pollite.api.polls(id)).toHaveLength(3));
    expect(host.requests.map(({ status }) => status)).toEqual([200, 304, 304]);
  });

  test("a new interval sets the next poll", async () => {
    const { id } = await interrupted((id) =>
      pollite.api.patch(`/sources/${id}`, { pollIntervalMinutes: 6000 }),
    );
    expect((await pollite.api.poll(id)).outcome).toBe("not-modified");
    const { lastPolled, nextPollAt } = await pollite.api.source(id);
    expect(Date.parse(nextPollAt) - Date.parse(lastPolled)).toBeGreaterThanOrEqual(6000 * 60_000);
  });

  test("a new URL is not charged with the old one's failure", async () => {
    const url = (await publishers.host()).feed("new");
    const { id } = await interrupted((id) => pollite.api.patch(`/sources/${id}`, { url }), 500);
    expect((await pollite.api.poll(id)).outcome).toBe("ok");
    expect((await pollite.api.polls(id)).map(({ outcome }) => outcome)).toEqual(["ok", "ok"]);
  });

  test("a learned delay that is cleared stays cleared", async () => {
    const { id, host } = await interrupted((_, host) =>
      pollite.api.patch(`/hosts/${host}`, { learnedDelaySeconds: null }),
    );
    await pollite.sql("update hosts set learned_delay_seconds = 0.5 where host = $1", [host.address]);
    expect((await pollite.api.poll(id)).outcome).toBe("not-modified");
    expect((await pollite.api.get(`/hosts/${host.address}`)).learnedDelaySeconds).toBeNull();
  });

  test("a lease that passes to another holder drops the result", async () => {
    const { id, host } = await interrupted((_, host) =>
      pollite.sql(
        "update hosts set lease_token = lease_token + 1, leased_until = null, cooldown_since = now() where host = $1",
        [host],
      ),
    );
    expect((await pollite.api.poll(id)).outcome).toBe("not-modified");
    expect([host.requests.length, (await pollite.api.polls(id)).length]).toEqual([3, 2]);
  });
});
