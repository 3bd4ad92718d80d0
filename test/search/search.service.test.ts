import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import type { Change } from "../../client/index.ts";
import { matcherOf, matches } from "../../domain/search/match.ts";
import { parseFilter } from "../../domain/search/parse.ts";
import { run } from "../cli/run.ts";
import { Api } from "../support/api.ts";
import { API_KEY, configured } from "../support/configured.ts";
import { eventually } from "../support/eventually.ts";
import { rss } from "../support/feeds.ts";
import { useService } from "../support/service.ts";
import { articles, queries } from "./arbitraries.ts";

const { pollite, publishers } = useService(configured);
const search = async (q: string, sourceId = library) =>
  (await pollite.api.all(`/articles?sourceId=${sourceId}&q=${encodeURIComponent(q)}`))
    .map(({ title }) => title)
    .sort();

let library: string;
beforeAll(async () => {
  const bodies = {
    A: "The night ferry leaves from the north quay.",
    B: "A ferry at night? Café ÜBERFAHRT opens; don't wait for e-mail.",
    C: "東京都の港でフェリーが出航しました",
    D: "北京港口新闻：Ferry 2026 停航",
    E: "Паром ушёл, Vitamin C",
    F: "⛴Ferries in C++, Wrocław",
  };
  const host = await publishers.host();
  library = (
    await pollite.api.addSource(
      host.feed(
        "a",
        Object.entries(bodies).map(([title, body]) => ({ title, body })),
      ),
    )
  ).id;
});

test.for([
  ["ferry", "ABD"],
  ["NIGHT ferry", "AB"],
  ['"night ferry"', "A"],
  ["“night ferry”", "A"],
  ['"night ferry', "A"],
  ["ferry -quay", "BD"],
  ['ferry -"night ferry"', "BD"],
  ["-ferry", "CEF"],
  ["quay OR паром", "AE"],
  ["cafe überfahrt", "B"],
  ["don't e-mail", "B"],
  ["東京", "C"],
  ["フェリー", "C"],
  ["港", "CD"],
  ["港口新闻", "D"],
  ['"港口新闻 ferry"', "D"],
  ["京都府", ""],
  ["ferry AND night NOT quay", "B"],
  ["night quay OR cafe", "AB"],
  ["(night quay) OR паром", "AE"],
  ["ferr*", "ABDF"],
  ["title:a", "A"],
  ["url:ORG/b", "B"],
  ["C++", "F"],
  ["night-ferry", "A"],
  ["⛴️ wroclaw", "F"],
  ["c", "CE"],
  ["'); drop table articles; --", ""],
  ["&|!:*()\\", ""],
])("a search for %s finds %j", async ([q, titles]) => {
  expect((await search(q)).join("")).toBe(titles);
});

test("any text is a valid query", async () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom(...`"'-:*&|!()<>\\ OR港a\0\f`) }),
  );
  await fc.assert(
    fc.asyncProperty(text, async (q) => void expect(await search(q)).toBeInstanceOf(Array)),
    { seed: 5, numRuns: 80 },
  );
});

test("a search follows an edit", async () => {
  const host = await publishers.host();
  const { id } = await pollite.api.addSource(host.feed("a", [{ title: "Notice", body: "cancelled" }]));
  expect(await search("cancelled", id)).toEqual(["Notice"]);
  host.feed("a", [{ title: "Notice", body: "running" }]);
  await pollite.api.poll(id);
  expect([await search("cancelled", id), await search("running", id)]).toEqual([[], ["Notice"]]);
});

test("an article of 200,000 different words is stored and indexed in the background, as its neighbours are", async () => {
  const host = await publishers.host();
  const body = Array.from({ length: 200_000 }, (_, index) => `word${index}`).join(" ");
  const source = await pollite.api.addSource(host.feed("a", ["Before", { title: "Huge", body }, "After"]));
  expect(source.firstPoll.newArticles).toBe(3);
  const indexed = "select from article_terms join articles on id = article_id where source_id = $1";
  await eventually(async () => expect(await pollite.sql(indexed, [source.id])).toHaveLength(3));
  expect([await search("word30000", source.id), await search("after", source.id)]).toEqual([
    ["Huge"],
    ["After"],
  ]);
});

let stored = 0;

/** Straight into the table, so that they can hold what a feed would be cleaned of. Each is newer than the last. */
async function store<Row extends object>(sourceId: string, rows: Row[]) {
  const numbered = rows.map((row) => ({ ...row, number: ++stored }));
  await pollite.sql(
    `insert into articles (id, source_id, podcast_id, keys, guid, url, title, author, categories, content_text, summary,
       dated_at, first_seen_at, updated_at, created_position)
     select gen_random_uuid(), $1, (select podcast_id from sources where id = $1), '{}', number, url, title, author,
       coalesce(categories, '[]'), "contentText", summary, now() + number * interval '1 ms', now(), now(),
       (select pg_current_xact_id()::text::bigint + position_offset from service_state)
     from json_to_recordset($2) as given (number int, url text, title text, author text, categories jsonb, "contentText" text, summary text)`,
    [sourceId, JSON.stringify(numbered)],
  );
  return numbered;
}

const addIdleSource = async (fields: object = {}) =>
  (await pollite.api.addIdleSource((await publishers.host()).feed("a"), fields)).id;

const indexed = () =>
  eventually(async () =>
    expect(
      await pollite.sql(
        "select id from articles left join article_terms on article_id = id where terms is null or outdated is not null",
      ),
    ).toEqual([]),
  );

/** Makes the database refuse to index this source's articles, until the returned function is called. */
async function stallIndex(sourceId: string, write = "insert") {
  const refuse = (condition: string) => `create or replace trigger stall before ${write} on article_terms
    for each row when (is_stalled(new.article_id) and ${condition}) execute function stall()`;
  await pollite.sql(`
    create or replace function stall() returns trigger language plpgsql as $$ begin raise 'stalled'; end $$;
    create or replace function is_stalled(uuid) returns boolean
      return (select source_id = '${sourceId}' from articles where id = $1);
    ${refuse("true")}`);
  // An indexer that has just been refused may be about to give the article up, with no terms.
  return () => pollite.sql(refuse("new.terms = ''"));
}

test("the SQL and the in-memory evaluator agree, whichever plan a search takes", async () => {
  const [sourceId, emptyId] = [
    await addIdleSource({ tags: ["agree"] }),
    await addIdleSource({ tags: ["agree"] }),
  ];
  const rows = await store(sourceId, fc.sample(articles, { seed: 14, numRuns: 120 }));
  // Behind a thousand newer articles that have no words, matches are looked up in the index.
  await store(emptyId, Array(1000).fill({}));
  await indexed();

  const matchers = rows.map((row) => ({ guid: `${row.number}`, isMatch: matcherOf(row) }));
  const isMatchOfEmpty = matcherOf({
    url: null,
    title: null,
    author: null,
    categories: [],
    contentText: null,
    summary: null,
  });
  const found = async (filter: string, q: string) =>
    (await pollite.api.all(`/articles?${filter}&q=${encodeURIComponent(q)}`))
      .map(({ guid }) => guid)
      .reverse();
  let telling = 0;
  await fc.assert(
    fc.asyncProperty(queries, async (q) => {
      const query = parseFilter(q);
      const expected = matchers.filter(({ isMatch }) => isMatch(query)).map(({ guid }) => guid);
      expect(await found(`sourceId=${sourceId}`, q)).toEqual(expected);
      if (!isMatchOfEmpty(query)) expect(await found("tag=agree", q)).toEqual(expected);
      if (expected.length > 0 && expected.length < rows.length) telling += 1;
    }),
    { seed: 14, numRuns: 100 },
  );
  expect(telling).toBeGreaterThan(50);
});

test("both evaluators find a phrase among an article's first 100,000 words, and a word beyond them", async () => {
  const sourceId = await addIdleSource();
  const contentText = `${"of ".repeat(99_995)} bank of england, far away`;
  const article = { url: null, title: "Long", author: null, categories: [], contentText, summary: null };
  await store(sourceId, [article]);
  for (const [q, isFound] of [
    ['"bank of england"', true],
    ['"far away"', false],
    ["far away", true],
  ] as const) {
    expect([q, matches(parseFilter(q), article)]).toEqual([q, isFound]);
    expect([q, await search(q, sourceId)]).toEqual([q, isFound ? ["Long"] : []]);
  }
});

test("long articles that wait to be indexed hide no other article, and the change feed passes none of them", async () => {
  const [longId, shortId] = [await addIdleSource(), await addIdleSource()];
  const resume = await stallIndex(longId, "update");
  await store(longId, [{ title: "Long", contentText: `${"tide ".repeat(20_000)} pontoon` }]);
  await store(shortId, [{ title: "Short", contentText: "pontoon" }]);
  const changes = (sourceId: string, cursor = "") =>
    pollite.api.get(`/changes?sourceId=${sourceId}&q=pontoon${cursor}`);
  await eventually(async () => expect((await changes(shortId)).items).toHaveLength(1));
  const waiting = await changes(longId);
  expect([await search("pontoon", shortId), await search("-pontoon", longId), waiting.items]).toEqual([
    ["Short"],
    [],
    [],
  ]);

  await resume();
  await eventually(async () =>
    expect((await changes(longId, `&cursor=${waiting.nextCursor}`)).items).toHaveLength(1),
  );
});

test("url: follows a link that changed without an edit", async () => {
  const host = await publishers.host();
  const { id } = await pollite.api.addSource(
    host.feed("a", [{ title: "Moved", link: "https://x.org/drafts/1" }]),
  );
  await store(id, Array(1000).fill({}));
  await indexed();
  host.feed("a", [{ title: "Moved", link: "https://x.org/shorts/1" }]);
  await pollite.api.poll(id);
  const results = async () => [await search("url:/drafts/", id), await search("url:/shorts/", id)];
  expect(await results()).toEqual([[], ["Moved"]]);
  await indexed();
  expect(await results()).toEqual([[], ["Moved"]]);
});

test("the change feed with q passes no article that is not indexed yet, and leaves out no deletion", async () => {
  const sourceId = await addIdleSource({ tags: ["followed"] });
  const seen: string[] = [];
  let cursor = "now";
  async function read() {
    const page = await pollite.api.get(`/changes?tag=followed&q=acme&limit=1&cursor=${cursor}`);
    cursor = page.nextCursor;
    seen.push(...page.items.map(({ type, article }: Change) => article?.title ?? type));
    return seen;
  }
  await read();
  await store(sourceId, [{ title: "Acme 1" }, { title: "Other" }]);
  await eventually(async () => expect(await read()).toEqual(["Acme 1"]));

  const resume = await stallIndex(sourceId);
  await store(sourceId, [{ title: "Acme 2" }]);
  await eventually(async () =>
    expect((await pollite.api.get("/changes?tag=followed")).items).toHaveLength(3),
  );
  expect(await read()).toEqual(["Acme 1"]);
  await resume();
  await eventually(async () => expect(await read()).toEqual(["Acme 1", "Acme 2"]));

  await pollite.api.delete(`/sources/${sourceId}`);
  await eventually(async () => expect((await read()).slice(2)).toEqual(["deleted", "deleted", "deleted"]));
});

test("a podcast's output feeds take q, and their ETag changes only with a match", async () => {
  const podcast = await pollite.api.addPodcast();
  const sourceId = await addIdleSource({ podcastId: podcast.id });
  await store(sourceId, [{ title: "Acme 1" }, { title: "Other" }]);
  const feed = (file: string, headers = {}) =>
    pollite.api.request("GET", `/podcasts/${podcast.id}/${file}?q=title:acme&limit=1`, undefined, headers);
  expect((await feed("feed.json")).body.items).toMatchObject([{ title: "Acme 1" }]);
  const atom = await feed("feed.atom");
  expect(atom.text.match(/Acme 1|Other/g)).toEqual(["Acme 1"]);

  const again = async () => (await feed("feed.atom", { "If-None-Match": atom.headers.get("ETag") })).status;
  await store(sourceId, [{ title: "Another" }]);
  expect(await again()).toBe(304);
  await store(sourceId, [{ title: "Acme 2" }]);
  expect(await again()).toBe(200);
});

test("url: does not show a read-only key the credential in a link", async () => {
  const items = [{ title: "Paid", link: "https://x.org/private?token=s3cret" }];
  const { id: sourceId } = await pollite.api.addSource(
    (await publishers.host()).feed("a?token=s3cret", items),
  );
  const reader = new Api(pollite.api.url, (await pollite.api.post("/keys", { name: "Reader" })).key);
  const counts = (api: Api) =>
    Promise.all(
      ["url:/private", "url:token=s3", "-url:token=s3"].map(
        async (q) => (await api.all(`/articles?sourceId=${sourceId}&q=${encodeURIComponent(q)}`)).length,
      ),
    );
  expect([await counts(pollite.api), await counts(reader)]).toEqual([
    [1, 1, 0],
    [1, 0, 1],
  ]);
});

test("every list names an article's source, and leaves copies out if asked to", async () => {
  const { api } = pollite;
  const { id: podcastId } = await api.addPodcast();
  const story = { title: "Zenith recalls its anvils", link: "https://x.org/anvils" };
  const [first, second] = await publishers.hosts(2);
  await api.addSource(first.serve("/a", { body: rss([story], "<title>The Wire</title>") }), { podcastId });
  const copier = await api.addSource(second.feed("a", [story]), { podcastId, label: "Echo" });

  const [copy, original] = await api.all(`/articles?podcastId=${podcastId}`);
  expect([original, copy]).toMatchObject([
    { sourceLabel: "The Wire", copyOf: null },
    { sourceLabel: "Echo", copyOf: original.id },
  ]);
  for (const list of [
    `/articles?podcastId=${podcastId}`,
    `/changes?podcastId=${podcastId}`,
    `/podcasts/${podcastId}/feed.json?limit=9`,
  ]) {
    const count = async (query: string) => (await api.get(list + query)).items.length;
    await eventually(async () =>
      expect(
        await Promise.all(["&q=zenith", "&includeCopies=false", "&q=zenith&includeCopies=false"].map(count)),
      ).toEqual([2, 1, 1]),
    );
  }

  for (const list of ["/articles", "/changes"]) {
    const { items } = await api.get(`${list}?sourceId=${copier.id}&includeCopies=false`);
    expect(items).toMatchObject([{ id: copy.id }]);
  }

  const listItems = async (request: object) =>
    (await api.post("/feed.v1.FeedService/ListItems", request)).items;
  expect(await listItems({ feedUuid: copier.id })).toMatchObject([
    { sourceLabel: "Echo", copyOf: original.id },
  ]);
  expect(await listItems({ query: "title:zenith", includeCopies: false })).toMatchObject([
    { uuid: original.id },
  ]);
  const { stdout } = await run(["articles", "--search", "zenith", "--no-copies"], {
    POLLITE_URL: api.url,
    API_KEY,
  });
  expect(stdout).toMatch(/^WHEN .*\n.* The Wire +Zenith recalls its anvils .*\n$/);
});

test("without copies, a list shows each story's earliest article among those that match", async () => {
  const { api } = pollite;
  const { id: podcastId } = await api.addPodcast();
  const titles = ["Bridge closes", "Harbour bridge shuts", "Harbour crossing shuts"];
  for (const [at, host] of (await publishers.hosts(3)).entries())
    await api.addSource(host.feed("a", [{ title: titles[at], link: "https://x.org/bridge" }]), { podcastId });
  const listed = async (q: string) =>
    (await api.get(`/podcasts/${podcastId}/feed.json?includeCopies=false&q=${q}`)).items.map(
      ({ title }) => title,
    );
  expect(await Promise.all(["bridge", "harbour", "crossing"].map(listed))).toEqual(
    titles.map((title) => [title]),
  );
});
