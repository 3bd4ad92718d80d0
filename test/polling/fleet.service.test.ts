import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { runAtTerminal } from "../cli/at-terminal.ts";
import { run } from "../cli/run.ts";
import { daysAgo, rss } from "../support/feeds.ts";
import { useService } from "../support/service.ts";

const { pollite, publishers } = useService();

const cli = (...args: string[]) => run(args, pollite.cliEnv);
const idsOf = async (query: string) => (await pollite.api.all(`/sources?${query}`)).map(({ id }) => id);
const edit = (body: object) => pollite.api.request("PATCH", "/sources", body);
const remove = (body: object) => pollite.api.request("POST", "/sources/delete", body);

/** Sources that are never polled, with a tag of their own. */
async function tagged(count: number, fields: object = {}) {
  const host = await publishers.host();
  const tag = randomUUID();
  const urls = Array.from({ length: count }, (_, index) => host.url(`/${index}`));
  const ids = (await pollite.api.post("/opml?enabled=false", urls.join("\n"))).created.map(({ id }) => id);
  await pollite.api.patch("/sources", { ids, set: { tags: [tag], ...fields } });
  return { host, tag, ids: ids.sort() as string[] };
}

function storeArticles(sourceIds: string[], each: number) {
  return pollite.sql(
    `insert into articles (id, source_id, keys, dated_at, first_seen_at, updated_at)
     select gen_random_uuid(), source, '{}', now(), now(), now()
     from unnest($1::uuid[]) as source, generate_series(1, $2::int)`,
    [sourceIds, each],
  );
}

describe.concurrent("filters", () => {
  test("find sources by health and by cause, in lists, exports, refreshes and the command", async () => {
    const host = await publishers.host();
    const ok = await pollite.api.addSource(host.feed("ok"));
    const lost = await pollite.api.addSource(host.url("/lost"));
    const barred = await pollite.api.addSource(host.serve("/barred", { status: 403 }), { maxFailures: 1 });
    const unread = await pollite.api.addIdleSource(host.feed("unread"));
    const silent = await pollite.api.addSource(host.feed("silent", [{ title: "Old", date: daysAgo(90) }]));
    const here = `host=${host.address}`;

    expect(await idsOf(`${here}&health=silent,failing`)).toEqual([lost.id, silent.id]);
    expect(await idsOf(`${here}&health=new,ok`)).toEqual([ok.id, unread.id]);
    expect(await idsOf(`${here}&failureCause=forbidden&failureCause=dns`)).toEqual([barred.id]);
    expect((await pollite.api.get(`/opml?${here}&health=disabled`)).match(/xmlUrl="[^"]*"/g)).toEqual([
      `xmlUrl="${barred.url}"`,
    ]);
    const [, row, end] = (await cli("list", "--host", host.address, "--cause", "not-found")).stdout.split(
      "\n",
    );
    expect([row, end]).toEqual([expect.stringMatching(/ failing .*\/lost +not-found: .*404/), ""]);

    host.feed("lost");
    const filter = { host: host.address, health: "failing" };
    expect(await pollite.api.post("/sources/refresh", { filter, wait: true })).toMatchObject({
      results: [{ sourceId: lost.id, outcome: "ok" }],
    });
  });

  test("take text for text, in any case, and never look into a credential", async () => {
    const host = await publishers.host();
    const add = async (path: string, label: string | null) =>
      (await pollite.api.addIdleSource(host.url(path), { label })).id;
    const percent = await add("/a", "100% École [x] a\\d");
    const underscore = await add("/My_Feed?token=s3cret", null);
    await add("/myXfeed", "100 ecole x a1");
    const found = (q: string) => idsOf(`host=${host.address}&q=${encodeURIComponent(q)}`);

    for (const q of ["%", "éCOLE", "[X]", "\\d"]) expect(await found(q)).toEqual([percent]);
    expect(await found("my_feed")).toEqual([underscore]);
    for (const q of [".*", "(", "***=", "token=s3"]) expect(await found(q)).toEqual([]);
  });

  test("find text in a feed's title, and in a URL however it is encoded", async () => {
    const host = await publishers.host();
    const tag = host.address;
    const add = async (url: string) =>
      (await pollite.api.addIdleSource(url, { tags: [tag], enabled: false })).id;
    const titled = await pollite.api.addSource(
      host.serve("/t", { body: rss(["One"], "<title>Überseer Bote</title>") }),
      { tags: [tag] },
    );
    const cafe = await add(host.url("/Café/rss?s=green+tea"));
    const news = await add(
      host.url("/%d0%bd%d0%be%d0%b2%d0%be%d1%81%d1%82%d0%b8%20a%2Cb?token=%D0%B6%D1%83%D0%BA"),
    );
    const named = await add("http://пример.test/лента");
    const expected = {
      "überseer b": [titled.id],
      "CAFÉ/": [cafe],
      "caf%C3%A9": [cafe],
      "green tea": [cafe],
      "Новости a,b": [news],
      пример: [named],
      "http://пример.test/лента": [named],
      "пример.test/a": [],
      cafè: [],
      жук: [],
    };
    for (const [q, ids] of Object.entries(expected))
      expect(await idsOf(`tag=${tag}&q=${encodeURIComponent(q)}`), q).toEqual(ids);
  });
});

describe.concurrent("a bulk edit", () => {
  test("adds and removes tags and keeps the others, even when edits overlap", async () => {
    const { tag, ids } = await tagged(2);
    await pollite.api.patch(`/sources/${ids[0]}`, { tags: [tag, "old", "own"] });
    const added = ["a", "b", "c", "d"];
    await Promise.all(
      added.map((each) => edit({ filter: { tag }, set: { addTags: [each], removeTags: ["old"] } })),
    );
    const sources = await pollite.api.all(`/sources?tag=${tag}`);
    expect(sources.map(({ tags }) => new Set(tags))).toEqual([
      new Set([tag, "own", ...added]),
      new Set([tag, ...added]),
    ]);
  });

  test("changes nothing if one source would have too many tags, and a dry run says the same", async () => {
    const { tag, ids } = await tagged(2);
    await pollite.api.patch(`/sources/${ids[1]}`, {
      tags: [tag, ...Array.from({ length: 99 }, (_, n) => `t${n}`)],
    });
    for (const dryRun of [true, false]) {
      expect(await edit({ ids, set: { addTags: ["more"] }, dryRun })).toMatchObject({
        status: 400,
        text: expect.stringContaining(`${ids[1]} would have 101 tags`),
      });
    }
    expect((await edit({ ids, set: { addTags: ["more"], removeTags: ["t0"] }, dryRun: true })).body).toEqual({
      updated: 2,
    });
    expect((await pollite.api.source(ids[0])).tags).toEqual([tag]);
  });

  test("to a new host keeps the articles, clears the failures and drops the headers", async () => {
    const [old, next] = await publishers.hosts(2);
    const fields = { headers: { "X-Token": "secret" }, maxFailures: 1 };
    const { id } = await pollite.api.addSource(old.feed("a", ["One"]), fields);
    old.serve("/a", { status: 404 });
    await pollite.api.poll(id);
    next.serve("/a", { body: rss(["One", "Two"]) });

    const moved = await cli("edit", "--host", old.address, "--set-host", `${next.address}:${next.port}`);
    expect(moved).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("dropped the headers of 1 source"),
    });
    expect(await pollite.api.source(id)).toMatchObject({
      url: next.url("/a"),
      host: next.address,
      enabled: true,
      consecutiveFailures: 0,
      failureCause: null,
      headers: null,
    });
    expect(await pollite.api.poll(id)).toMatchObject({ newArticles: 1 });
    expect(next.requests[0].headers["x-token"]).toBeUndefined();
  });

  test("that would make duplicates names each of them, and changes nothing", async () => {
    const [first, second, target] = [await tagged(3), await tagged(2), await tagged(1)];
    const host = `${target.host.address}:${target.host.port}`;
    for (const dryRun of [true, false]) {
      const { status, body } = await edit({ ids: [...first.ids, ...second.ids], set: { host }, dryRun });
      expect([status, body.conflicts]).toEqual([
        409,
        [
          { id: first.ids[0], url: target.host.url("/0"), duplicateOf: target.ids[0] },
          { id: second.ids[0], url: target.host.url("/0"), duplicateOf: target.ids[0] },
          { id: second.ids[1], url: target.host.url("/1"), duplicateOf: first.ids[1] },
        ],
      ]);
    }
    expect(await idsOf(`host=${target.host.address}`)).toEqual(target.ids);
  });

  test("by the command sets, turns off and clears fields, and keeps other headers", async () => {
    const { tag, ids } = await tagged(2, { label: "Old", fullText: true, headers: { A: "1", B: "2" } });
    const flags = [
      "--add-tag",
      "seen",
      "--interval",
      "2h",
      "--no-full-text",
      "--clear",
      "label",
      "--header",
      "b: 3",
    ];
    const dry = await cli("edit", "--tag", tag, ...flags, "--dry-run", "--json");
    expect(dry.json()).toMatchObject(ids.map((id) => ({ id, label: "Old" })));

    expect(await cli("edit", "--tag", tag, ...flags)).toMatchObject({
      code: 0,
      stdout: "Edited 2 sources.\n",
    });
    const changed = {
      tags: [tag, "seen"],
      pollIntervalMinutes: 120,
      fullText: false,
      label: null,
      enabled: false,
    };
    expect(await pollite.api.all(`/sources?tag=${tag}`)).toMatchObject([changed, changed]);
    expect(await pollite.sql("select headers from sources where id = $1", [ids[0]])).toEqual([
      { headers: { A: "1", b: "3" } },
    ]);
  });
});

describe.concurrent("a bulk deletion", () => {
  test.each([
    [{}, /either ids or filter/],
    [{ filter: {} }, /^filter: is empty/],
    [{ filter: { q: " " } }, /^filter\.q/],
    [{ filter: { tag: "", health: [] } }, /^filter\.tag.*filter\.health/],
    [{ filter: { health: "sick" } }, /one or more of new, ok/],
  ])("refuses %j", async (body, detail) => {
    expect(await remove(body)).toMatchObject({
      status: 400,
      body: { detail: expect.stringMatching(detail) },
    });
  });

  test("announces each article once, in transactions of 1,000 at most, whatever a source's size", async () => {
    const [{ tag, ids }, spared] = [await tagged(105), await tagged(1)];
    await storeArticles([...ids, ...spared.ids], 12);
    await storeArticles([ids[3]], 1200);
    // Deleting part of a source disables it, and must not take it out of this filter.
    await pollite.sql("update sources set enabled = true, next_poll_at = '2999-01-01' where id = any($1)", [
      ids,
    ]);
    const filter = { tag, enabled: true };

    expect((await remove({ filter, dryRun: true })).body).toEqual({ deleted: 105 });
    expect((await remove({ filter })).body).toEqual({ deleted: 105 });
    expect(await idsOf(`tag=${tag}`)).toEqual([]);
    expect(await pollite.api.articles(spared.ids[0])).toHaveLength(12);
    const sizes = await transactionSizes(ids);
    expect([sizes.reduce((a, b) => a + b), Math.max(...sizes)]).toEqual([105 * 12 + 1200, 1000]);
  });

  test("bounds a transaction by bytes too", async () => {
    const { ids } = await tagged(1);
    await storeArticles(ids, 3);
    await pollite.sql("update articles set content_text = repeat('x', 6000000) where source_id = $1", ids);
    expect((await remove({ ids: [...ids, randomUUID()] })).body).toEqual({ deleted: 1 });
    expect(await transactionSizes(ids)).toEqual([2, 1]);
  });

  test("of a podcast works in batches too", async () => {
    const podcast = await pollite.api.addPodcast();
    const { ids } = await tagged(2, { podcastId: podcast.id });
    await storeArticles(ids, 600);
    await pollite.api.delete(`/podcasts/${podcast.id}`);
    expect(await transactionSizes(ids)).toEqual([600, 600]);
  });

  test("steps past a source that cannot be deleted, and says so", async () => {
    const { tag, ids } = await tagged(3);
    await pollite.sql(
      `create table holds (id uuid references sources); insert into holds values ('${ids[1]}')`,
    );
    expect(await remove({ ids })).toMatchObject({
      status: 500,
      body: { deleted: 2, detail: expect.stringContaining(ids[1]) },
    });
    expect(await idsOf(`tag=${tag}`)).toEqual([ids[1]]);
  });

  test("by the command needs --yes for a filter, but not for a name, where there is no terminal", async () => {
    const { tag, ids } = await tagged(3);
    expect(await cli("remove", "--tag", tag)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--yes"),
    });
    expect((await cli("remove", "--tag", tag, "--dry-run")).stderr).toContain("Would remove 3 sources");
    expect(await cli("remove", ids[0])).toMatchObject({ code: 0, stdout: "Removed 1 source.\n" });
    expect((await cli("remove", "--tag", tag, "--yes", "--json")).json()).toEqual({ deleted: 2 });
  });

  test("by the command asks at a terminal, and removes only what it asked about", async () => {
    const [{ tag, ids }, late] = [await tagged(2), await tagged(1)];
    const declined = await runAtTerminal(["remove", ids[0]], pollite.cliEnv, () => "\n");
    expect(declined).toMatchObject({ code: 1, shown: expect.stringContaining("Nothing was removed") });

    const { code, shown } = await runAtTerminal(["remove", "--tag", tag], pollite.cliEnv, async () => {
      await edit({ ids: late.ids, set: { addTags: [tag] } });
      return "y\n";
    });
    expect([code, shown]).toEqual([
      0,
      expect.stringMatching(`${ids[1].slice(-8)}[^]*Remove 2 sources[^]*Removed 2`),
    ]);
    expect(await idsOf(`tag=${tag}`)).toEqual(late.ids);
  });
});

/** How many articles of these sources each transaction deleted, by the change feed's positions. */
async function transactionSizes(sourceIds: string[]): Promise<number[]> {
  const rows = await pollite.sql(
    "select count(*) from deletions where source_id = any($1) group by position order by position",
    [sourceIds],
  );
  return rows.map(({ count }) => Number(count));
}

test("the status, its command and the metrics count the sources as their own health and cause say", async () => {
  await pollite.api.addSource((await publishers.host()).url("/lost"));
  const sources = await pollite.api.all("/sources");
  const count = (field: string, value: string) => sources.filter((source) => source[field] === value).length;
  const [disabled, lost] = [count("health", "disabled"), count("failureCause", "not-found")];

  expect(await pollite.api.get("/status")).toMatchObject({
    health: {
      new: count("health", "new"),
      ok: count("health", "ok"),
      silent: count("health", "silent"),
      failing: count("health", "failing"),
      throttled: 0,
      disabled,
    },
    failureCauses: { "not-found": lost },
  });
  expect((await cli("status")).stdout).toMatch(/^Sources .* \d+ failing.*\nFailures .*\d+ not-found/m);
  expect((await pollite.api.get("/metrics")).split("\n")).toEqual(
    expect.arrayContaining([
      `pollite_sources{health="disabled"} ${disabled}`,
      `pollite_failed_sources{cause="not-found"} ${lost}`,
      'pollite_failed_sources{cause="tls"} 0',
    ]),
  );
});
