import fc from "fast-check";
import { expect, test } from "vitest";
import { link, plain } from "../../digests/markdown.ts";
import { linkReply } from "../../digests/reply.ts";
import { rendered, SEEDED } from "./material.ts";

const MARKUP = [
  ..."\\`*_[]()<>#|~!&;:-+=. \n\"'",
  ...[
    "word",
    "1",
    "12.",
    "    ",
    "```",
    "---",
    "&amp;",
    "&#60;",
    "<b>",
    "<script>",
    "<!--",
    "[1]",
    "[2]",
    "[x]: ",
  ],
  ...[
    "![i](https://other.test/i.png)",
    "[a](javascript:x)",
    "https://other.test",
    "www.other.test",
    "me@other.test",
  ],
];
const markup = fc.array(fc.constantFrom(...MARKUP), { maxLength: 12 }).map((pieces) => pieces.join(""));
const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();
const RUNS = { ...SEEDED, numRuns: 600 };

test("any text is rendered as itself, in one paragraph", () => {
  fc.assert(
    fc.property(markup.filter(oneLine), (text) => {
      expect(rendered(plain(text))).toEqual({ tags: ["p"], links: [], text: oneLine(text) });
    }),
    RUNS,
  );
});

test("no title or address breaks out of its link", () => {
  fc.assert(
    fc.property(markup.filter(oneLine), markup, (title, tail) => {
      const url = new URL(`https://example.org/?${tail}`).href;
      const page = rendered(`## ${link(title, url)}`);
      expect(page).toMatchObject({ tags: ["h2", "a"], text: oneLine(title) });
      expect(page.links.map(decodeURIComponent)).toEqual([decodeURIComponent(url)]);
    }),
    RUNS,
  );
});

test("only a web address becomes a link", () => {
  expect([link("a", "javascript:alert(1)"), link("a", null)]).toEqual(["a", "a"]);
});

const citations = [
  { title: "One", urls: ["https://a.test/1", "https://www.b.test/1"] },
  { title: "Two", urls: [null] },
];

test("a model's citation links to every copy of the story, and its formatting stays", () => {
  expect(linkReply({ reply: "## News\n\n**Big** day![1] In [2026] too.", citations })).toBe(
    "## News\n\n**Big** day! ([a.test](https://a.test/1), [b.test](https://www.b.test/1)) In \\[2026\\] too.\n",
  );
});

test("a reply that cites nothing is followed by its stories", () => {
  const page = rendered(linkReply({ reply: "Quiet day.", citations }));
  expect(page.links).toEqual(citations[0].urls);
  expect(page.text).toContain("Two");
});

test("a model's reply links only to articles, and holds no image or HTML", () => {
  fc.assert(
    fc.property(markup, (reply) => {
      const { tags, links } = rendered(linkReply({ reply, citations }));
      expect(links.filter((url) => !citations[0].urls.includes(url))).toEqual([]);
      expect(tags.filter((tag) => ["img", "script", "b"].includes(tag))).toEqual([]);
    }),
    RUNS,
  );
});
