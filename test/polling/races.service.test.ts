import pg from "pg";
import { describe, expect, test } from "vitest";
import { configured, DELAYED_HOST } from "../support/configured.ts";
import { postgresUrl } from "../support/database.ts";
import { eventually } from "../support/eventually.ts";
import { page } from "../support/feeds.ts";
import { ON_POSTGRES, useService } from "../support/service.ts";

const { pollite, publishers } = useService(configured);
const website = { type: "website" };
const FOR_EVER = "2999-01-01T00:00:00Z";

test.concurrent("pages whose robots.txt redirects to a slow host are fetched under their own host's lease", async () => {
  const [site, slow] = [await publishers.host(DELAYED_HOST), await publishers.host()];
  const rules = slow.serve("/rules", { body: "User-agent: *\nAllow: /", delayMs: 4000 });
  site.serve("/robots.txt", { status: 301, headers: { Location: rules } });
  const urls = ["/a", "/b"].map((path) => site.serve(path, { body: page(path), delayMs: 300 }));

  const sources = await Promise.all(urls.map((url) => pollite.api.addSource(url, website)));
  for (const { id } of sources)
    await eventually(async () => expect(await pollite.api.titles(id)).toHaveLength(1));
  expect(site.shortestGapMs()).toBeGreaterThanOrEqual(2000);
});

describe.concurrent("when a feed changes an article's link, the full text comes from the new page", () => {
  const edits = [
    ["with its text", { body: "Another excerpt" }],
    ["alone", {}],
  ] as const;

  async function linked() {
    const [feeds, site] = await publishers.hosts(2);
    const item = { title: "Ferry", guid: "1", body: "An excerpt", link: site.url("/old") };
    const link = site.serve("/new", { body: page("An excerpt. Another excerpt. The new page") });
    const expectNewPage = (id: string) =>
      eventually(
        async () =>
          expect(await pollite.api.articles(id)).toMatchObject([
            { url: link, fullTextStatus: "done", contentText: expect.stringContaining("The new page") },
          ]),
        30_000,
      );
    return { feeds, site, item, link, expectNewPage };
  }

  test.for(edits)("if the link changes %s while the full text is queued", async ([, edit]) => {
    const { feeds, site, item, link, expectNewPage } = await linked();
    site.serve("/old", { body: page("An excerpt. The old page") });
    await pollite.api.addIdleSource(site.feed("own"));
    await pollite.api.patch(`/hosts/${site.address}`, { pausedUntil: FOR_EVER });
    const { id } = await pollite.api.addSource(feeds.feed("a", [item]), { fullText: true });

    feeds.feed("a", [{ ...item, ...edit, link }]);
    await pollite.api.poll(id);
    await pollite.api.patch(`/hosts/${site.address}`, { pausedUntil: null });
    await expectNewPage(id);
    expect(site.requestsFor("/old")).toEqual([]);
  });

  test.for(edits)("if the link changes %s while the old page is being fetched", async ([, edit]) => {
    const { feeds, site, item, link, expectNewPage } = await linked();
    const { id } = await pollite.api.addIdleSource(feeds.feed("a", [item]), { fullText: true });
    site.serve("/old", async () => {
      feeds.feed("a", [{ ...item, ...edit, link }]);
      await pollite.api.poll(id);
      return { body: page("An excerpt. The old page") };
    });
    await pollite.api.poll(id);
    await expectNewPage(id);
  });
});

test.skipIf(!postgresUrl)(
  `a delay that is edited just before a new workflow goes to sleep is not slept out, ${ON_POSTGRES}`,
  async ({ onTestFinished }) => {
    const host = await publishers.host();
    const mistyped = await pollite.api.addSource(host.feed("a"), { pollDelaySeconds: 86_400 });
    const waiting = await pollite.api.addIdleSource(host.serve("/b", { body: page("b") }), website);
    await pollite.temporal.workflow.getHandle(`host/${host.address}`).result();

    // A page's job reads robots_files after it has loaded the host and before it claims the host.
    const blocker = new pg.Client({ connectionString: pollite.databaseUrl });
    await blocker.connect();
    onTestFinished(() => blocker.end());
    await blocker.query("begin; lock table robots_files");
    const scheduler = pollite.temporal.schedule.getHandle("scheduler");
    await scheduler.pause();
    onTestFinished(() => scheduler.unpause());
    await eventually(async () => expect((await scheduler.describe()).info.runningActions).toEqual([]));
    await pollite.api.refresh([waiting.id]);
    await eventually(async () =>
      expect(
        await pollite.sql("select from pg_locks where not granted and relation = 'robots_files'::regclass"),
      ).not.toEqual([]),
    );

    await pollite.api.patch(`/sources/${mistyped.id}`, { pollDelaySeconds: 0 });
    await blocker.query("rollback");
    await eventually(() => expect(host.requestsFor("/b")).toHaveLength(1), 30_000);
  },
);

describe("a bug of Pollite's own", () => {
  const internalErrors = async () =>
    Number(/^pollite_internal_errors_total (\d+)/m.exec(await pollite.api.get("/metrics"))?.[1]);

  async function expectNotCounted(id: string) {
    const source = await pollite.api.source(id);
    expect(source).toMatchObject({ enabled: true, consecutiveFailures: 0, queued: null });
    expect(source.lastError).toMatch(/^Not the source's fault: an internal error/);
    expect(Date.parse(source.nextPollAt) - Date.parse(source.lastPolled)).toBeGreaterThanOrEqual(3_600_000);
    expect(await pollite.api.polls(id)).toMatchObject([
      { outcome: "failed", error: expect.stringContaining("internal error") },
    ]);
  }

  test("in a commit is recorded and counted, and puts the source off without disabling it", async () => {
    const host = await publishers.host();
    const before = await internalErrors();
    await pollite.sql("alter table articles add constraint poison check (title <> 'Poison')");
    await expectNotCounted((await pollite.api.addSource(host.feed("a", ["Poison"]), { maxFailures: 0 })).id);
    expect(await internalErrors()).toBe(before + 1);
  });

  test("before the request does not block the host's other sources", async ({ onTestFinished }) => {
    const host = await publishers.host();
    await pollite.sql("alter table robots_files rename body to lost");
    onTestFinished(async () => void (await pollite.sql("alter table robots_files rename lost to body")));
    const broken = await pollite.api.addSource(host.serve("/", { body: page("a") }), {
      ...website,
      maxFailures: 0,
    });
    expect((await pollite.api.addSource(host.feed("a"))).firstPoll.outcome).toBe("ok");
    await expectNotCounted(broken.id);
  });
});
