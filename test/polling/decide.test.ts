import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { movedUrl } from "../../activities/polling/jobs/moves.ts";
import { RANK } from "../../domain/polling/host-queue.ts";
import { planFor } from "./plan-for.ts";
import {
  aFullText,
  aHost,
  anEntry,
  aPoll,
  aPreview,
  aSource,
  body,
  chain,
  FEED_URL,
  failed,
  HOST,
  notModified,
  redirected,
  tooMany,
  unavailable,
} from "./rows.ts";
import { NOW, SEEDED, secondsAfterNow } from "./settings.ts";

const HOUR = 3600;
const unchanged = (move = null) => ({ response: notModified(), document: null, move, announcedUrl: null });
const refresh = (source = {}, entry = {}) => aPoll(source, { entry: anEntry(entry) });
const internal = {
  kind: "skipped",
  failure: { status: null, permanent: false, reason: "a bug", internal: true },
};

describe("a failed poll", () => {
  test.for([
    [
      "a first 500 doubles the wait",
      500,
      {},
      { consecutiveFailures: 1, lastFailureType: "transient" },
      2 * HOUR,
    ],
    [
      "a third 404 waits eight intervals",
      404,
      { consecutiveFailures: 2 },
      { lastFailureType: "permanent" },
      8 * HOUR,
    ],
    ["the wait stops at the cap", 500, { consecutiveFailures: 9, maxBackoffHours: 3 }, {}, 3 * HOUR],
    [
      "maxFailures disables until a probe",
      500,
      { maxFailures: 1 },
      { disabledBy: "failures" },
      7 * 24 * HOUR,
    ],
    ["a 410 disables for good", 410, {}, { enabled: false, disabledBy: "gone" }, null],
  ])("%s", async ([, status, source, changes, wait]) => {
    const { poll } = (await planFor(failed(status), { job: aPoll(source) })).job;
    expect(poll.record).toMatchObject({ outcome: "failed", httpStatus: status, trigger: "schedule" });
    expect(poll.changes).toMatchObject({ ...changes, lastPolled: NOW, pollCount: 5 });
    expect(secondsAfterNow(poll.changes.nextPollAt)).toBe(wait);
  });

  test("is cleared by a success, which enables a source that failures had disabled", async () => {
    const job = refresh({ enabled: false, disabledBy: "failures", consecutiveFailures: 15 });
    const plan = await planFor(notModified(), { job, content: unchanged() });
    expect(plan.job.poll.changes).toMatchObject({
      enabled: true,
      consecutiveFailures: 0,
      lastFetchedAt: NOW,
    });
    expect(plan.job.row).toEqual({ kind: "delete", id: "job" });
  });

  test("on a kept-alive connection that closed is sent once more before it counts", async () => {
    const stale = failed(null, { staleConnection: true });
    const first = await planFor(stale);
    expect([first.job.poll, first.host.changes.lastHttpStatus]).toEqual([undefined, undefined]);
    const job = refresh();
    const second = await planFor(stale, {
      job: { ...job, continuation: first.job.row.changes.continuation },
    });
    expect(second.job.poll.changes.consecutiveFailures).toBe(1);
  });

  test("for an internal error is recorded and put off, but never counted", () =>
    fc.assert(
      fc.asyncProperty(fc.integer(), fc.nat(20), async (maxFailures, consecutiveFailures) => {
        const { poll } = (await planFor(internal, { job: aPoll({ maxFailures, consecutiveFailures }) })).job;
        expect(poll.record).toMatchObject({ outcome: "failed", error: "a bug" });
        expect({ ...poll.source, ...poll.changes }).toMatchObject({ enabled: true, consecutiveFailures });
        expect(secondsAfterNow(poll.changes.nextPollAt)).toBeGreaterThanOrEqual(HOUR);
      }),
      SEEDED,
    ));

  test("that is the tenth source in a row pauses the host, and a success then queues the lost refreshes", async () => {
    const nine = Array.from({ length: 9 }, (_, index) => `other ${index}`);
    const blocked = (await planFor(failed(403), { host: aHost({ refusedSources: nine }) })).host;
    expect([blocked.pauses, secondsAfterNow(blocked.changes.pausedUntil)]).toEqual([true, 60]);
    const freed = await planFor(notModified(), { host: aHost(blocked.changes), content: unchanged() });
    expect(freed.host.unblockedSourceIds).toEqual([...nine, "source"]);
  });
});

describe("a request that gets no answer", () => {
  const down = { rows: { network: "down" } };

  test("counts, but is noted so that it can be taken back", async () => {
    const { poll, unanswered } = (await planFor(failed(null), { job: aPoll({ maxFailures: 1 }) })).job;
    expect(poll.changes.enabled).toBe(false);
    expect(unanswered).toMatchObject({
      wasHealthy: true,
      earlierHealth: { enabled: true, consecutiveFailures: 0 },
    });
  });

  test.for([
    ["a source that was failing", { job: aPoll({ consecutiveFailures: 1 }) }],
    ["a source that was never read", { job: aPoll({ lastFetchedAt: null }) }],
    ["a host that gave no answer before", { host: aHost({ lastHttpStatus: null }) }],
  ])("from %s is no sign of an outage", async ([, given]) => {
    expect((await planFor(failed(null), given)).job.unanswered.wasHealthy).toBe(false);
  });

  test.for([
    ["a poll", aPoll({ maxFailures: 0 })],
    ["a refresh", refresh()],
    ["a full text", aFullText()],
  ])(
    "in an outage of our network leaves %s in the queue, and blames neither source nor host",
    async ([, job]) => {
      const plan = await planFor(failed(null), { ...down, job });
      expect(secondsAfterNow(plan.job.row.changes.notBefore)).toBe(5);
      expect([plan.job.poll?.changes ?? { pollCount: 5 }, plan.job.fullText]).toEqual([
        { pollCount: 5 },
        undefined,
      ]);
      expect(plan.host).toMatchObject({
        answered: false,
        changes: expect.not.objectContaining({ refusedSources: ["source"] }),
      });
    },
  );

  test("differs from a 500, which counts even then and shows that the network works", async () => {
    const plan = await planFor(failed(500), down);
    expect([plan.job.poll.changes.consecutiveFailures, plan.job.unanswered, plan.host.answered]).toEqual([
      1,
      undefined,
      true,
    ]);
  });
});

describe("a throttled job", () => {
  const servedOthers = aHost({ lastSuccessAt: NOW });
  const repeat = refresh({}, { throttles: 2, throttledSince: new Date(0) });

  test.for([
    ["429 with Retry-After pauses the host", tooMany(30), {}, 30, null],
    ["429 without it pauses the host for a minute", tooMany(null), {}, 60, null],
    ["429 after two pauses waits four minutes", tooMany(null), { host: aHost({ pauses: 2 }) }, 240, null],
    [
      "429 from one URL alone defers only that URL",
      tooMany(30),
      { host: servedOthers, job: repeat },
      undefined,
      120,
    ],
    ["503 with Retry-After defers only that URL", unavailable(30), {}, undefined, 30],
  ])("%s", async ([, response, given, hostWait, jobWait]) => {
    const { host, job } = await planFor(response, given);
    expect(secondsAfterNow(host.changes.pausedUntil)).toBe(hostWait);
    expect(secondsAfterNow(job.row.changes.notBefore)).toBe(jobWait);
    expect(job.row.changes.rank).toBe(RANK.background);
  });

  test("stays in the queue, and only marks its source as throttled and counts the poll", () =>
    fc.assert(
      fc.asyncProperty(fc.option(fc.nat()), fc.nat(100), fc.boolean(), async (seconds, throttles, isDue) => {
        const job = isDue ? aPoll({ maxFailures: 0 }) : refresh({ maxFailures: 0 }, { throttles });
        const plan = await planFor(tooMany(seconds), { job });
        expect(plan.job.poll.changes).toEqual({ throttled: true, pollCount: 5 });
        expect(plan.job.row.kind).toBe(isDue ? "add" : "update");
        expect(secondsAfterNow(plan.host.changes.pausedUntil)).toBeGreaterThanOrEqual(
          Math.min(seconds ?? 60, 24 * HOUR),
        );
      }),
      SEEDED,
    ));

  test("fails at once if it is a preview, and after eight tries if it is a full text", async () => {
    const jobAfter = async (job) => (await planFor(tooMany(5), { job })).job;
    expect((await jobAfter(aPreview())).preview.result).toMatchObject({
      reason: expect.stringContaining("429"),
    });
    expect((await jobAfter(aFullText({ throttles: 7 }))).fullText).toBeUndefined();
    expect((await jobAfter(aFullText({ throttles: 8 }))).fullText.update.fullTextStatus).toBe("failed");
  });
});

describe("a redirect", () => {
  const NEW = "https://other.example/feed";

  test.for([
    ["a due source", aPoll(), "add", "scheduled"],
    ["a refresh", refresh(), "update", "requested"],
  ])("to another host moves %s to that host's queue, and records no poll", async ([, job, kind, lane]) => {
    expect((await planFor(redirected(NEW), { job })).job).toEqual({
      row: expect.objectContaining({
        kind,
        changes: { host: "other.example", continuation: expect.objectContaining({ url: NEW }) },
      }),
      wake: [{ host: "other.example", lane }],
    });
  });

  test("that used up the timeout on one worker's bad link leaves the whole timeout to the next worker", async () => {
    const job = refresh();
    job.continuation = { url: NEW, redirectChain: { ...chain(), spentMs: 29_000 } };
    const plan = await planFor(failed(null), { job, result: { kind: "hand-over", worker: "worker 1" } });
    expect(plan.job.row.changes.continuation).toEqual({
      url: NEW,
      redirectChain: chain(),
      handedOverBy: "worker 1",
    });
  });

  test.for([
    ["301 is a move", chain([FEED_URL, NEW]), false, NEW],
    ["302 is no move", chain([FEED_URL, NEW], false), false, null],
    ["301 to a feed that is cut off is no move", chain([FEED_URL, NEW]), true, null],
    ["no redirect is no move", chain(), false, null],
  ])("%s", ([, redirectChain, cutOff, url]) => {
    expect(movedUrl(aPoll(), notModified(redirectChain), cutOff)).toBe(url);
  });

  test.for([
    ["is saved", {}, null, NEW, /has moved from/],
    ["is not saved if another source has the URL", {}, "twin", undefined, /source twin/],
    [
      "is not saved if headers would follow it",
      { headers: { "X-Key": "secret" } },
      null,
      undefined,
      /headers/,
    ],
  ])("that is permanent %s", async ([, source, ownerId, url, warning]) => {
    const { poll } = (
      await planFor(notModified(), { job: aPoll(source), content: unchanged({ url: NEW, ownerId }) })
    ).job;
    expect(poll.changes.url).toBe(url);
    expect(poll.record.warning).toEqual(warning && expect.stringMatching(warning));
  });

  test("leaves a job at the wrong host to move on, without starting a cooldown", async () => {
    const host = aHost({ host: "other.example", cooldownSince: new Date(5) });
    const plan = await planFor({ kind: "wrong-host" }, { job: refresh(), host });
    expect(plan.host.changes).toEqual({ cooldownSince: new Date(5), lastVisit: null, nextPageAt: null });
    expect(plan.job.row.changes.host).toBe(HOST);
  });
});

describe("robots.txt", () => {
  const RULES = "User-agent: *\nDisallow: /";
  const forRobots = async (response, job = refresh({ type: "website" })) =>
    (await planFor(response, { job, request: "robots" })).job;

  test.for([
    ["that is served is stored", body(RULES), RULES],
    ["that is missing allows everything", failed(404), ""],
    ["that is forbidden allows everything", failed(403), ""],
    ["whose redirects loop allows everything", failed(302), ""],
  ])("%s, and its page stays in the queue", async ([, response, text]) => {
    expect(await forRobots(response)).toEqual({ robotsFile: { pageUrl: FEED_URL, body: text } });
  });

  test.for([
    ["gives a 500", failed(500)],
    ["gives no answer", failed(null)],
    ["breaks off", body("User-agent: *\nDisal", { cutOff: true })],
    ["times out in its body", failed(200)],
  ])("that %s allows nothing, and is not stored", async ([, response]) => {
    const plan = await forRobots(response);
    expect([plan.robotsFile, plan.poll.record.error]).toEqual([
      undefined,
      expect.stringContaining("robots.txt"),
    ]);
  });

  test.for([
    ["starts its crawl delay", body("User-agent: *\nCrawl-delay: 30"), { request: "robots" }, 30],
    [
      "cannot ask for more than an hour",
      body("User-agent: *\nCrawl-delay: 1e9"),
      { request: "robots" },
      HOUR,
    ],
    ["has each page start the crawl delay again", failed(404), { crawlDelaySeconds: 30 }, 30],
    ["has a feed leave the crawl delay alone", failed(404), {}, undefined],
  ])("%s", async ([, response, given, seconds]) => {
    expect(secondsAfterNow((await planFor(response, given)).host.changes.nextPageAt)).toBe(seconds);
  });

  test("is followed to another host, from which the job returns to its page's host", async () => {
    const there = (await forRobots(redirected("https://cdn.example/robots.txt"))).row.changes;
    expect(there.host).toBe("cdn.example");
    const back = await forRobots(body(RULES), { ...refresh(), continuation: there.continuation });
    expect(back.robotsFile.pageUrl).toBe(FEED_URL);
    expect(back.row.changes).toEqual({ host: HOST, continuation: { url: FEED_URL, redirectChain: null } });
  });
});

describe("an edit in mid-fetch", () => {
  const anyResponse = fc.constantFrom(
    failed(500),
    failed(410),
    tooMany(5),
    unavailable(5),
    redirected("https://b.example/"),
  );

  test("that deletes the source or changes what it reads drops any result, but the host's answer counts", () =>
    fc.assert(
      fc.asyncProperty(
        anyResponse,
        fc.constantFrom(null, aSource({ revision: 2 })),
        async (response, source) => {
          const plan = await planFor(response, { job: refresh(), rows: { source } });
          expect(plan.job).toEqual({});
          expect(plan.host.changes.lastHttpStatus).toBe(response.status);
        },
      ),
      SEEDED,
    ));

  test("of the interval or the delay applies to this very poll", async () => {
    const source = aSource({ pollIntervalMinutes: 600, pollDelaySeconds: 2 });
    const plan = await planFor(notModified(), {
      job: aPoll({ pollDelaySeconds: 900 }),
      rows: { source },
      content: unchanged(),
    });
    expect(secondsAfterNow(plan.job.poll.changes.nextPollAt)).toBe(10 * HOUR);
    expect(plan.host.changes.lastVisit.pollDelaySeconds).toBe(2);
  });

  test("that disables the source ends a scheduled poll that would have gone on", async () => {
    const source = aSource({ enabled: false, nextPollAt: null });
    expect((await planFor(tooMany(5), { rows: { source } })).job.row).toBeUndefined();
  });

  test("that asks for another refresh keeps the job, which starts again", async () => {
    const { job } = await planFor(notModified(), {
      job: refresh(),
      rows: { timesRequested: 2 },
      content: unchanged(),
    });
    expect(job.poll.record.outcome).toBe("not-modified");
    expect(job.row).toMatchObject({ kind: "update", changes: { rank: RANK.refresh, continuation: null } });
  });

  test("that cancels a full text drops the page", async () => {
    const given = { job: aFullText(), content: { contentHtml: "<p>Old</p>", contentText: "Old" } };
    expect((await planFor(body(""), given)).job.fullText.update).toMatchObject({ fullTextStatus: "done" });
    expect((await planFor(body(""), { ...given, rows: { timesRequested: null } })).job).toEqual({});
  });

  test("leaves every plan plain data", () =>
    fc.assert(
      fc.asyncProperty(
        anyResponse,
        fc.constantFrom(aPoll(), refresh(), aFullText(), aPreview()),
        async (response, job) => {
          const plan = await planFor(response, { job });
          expect(structuredClone(plan)).toEqual(await planFor(response, { job }));
        },
      ),
      SEEDED,
    ));
});
