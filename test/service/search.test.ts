import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { eventually } from "../support/eventually.ts";
import { useService } from "../support/service.ts";

const { pollite, publishers } = useService();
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
    E: "Паром ушёл",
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
  ["-ferry", "CE"],
  ["quay OR паром", "AE"],
  ["cafe überfahrt", "B"],
  ["don't e-mail", "B"],
  ["東京", "C"],
  ["フェリー", "C"],
  ["港", "CD"],
  ["港口新闻", "D"],
  ['"港口新闻 ferry"', "D"],
  ["京都府", ""],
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
