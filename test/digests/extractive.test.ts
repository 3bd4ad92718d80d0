import fc from "fast-check";
import { expect, test } from "vitest";
import { writeExtract } from "../../digests/extractive.ts";
import { sentencesOf } from "../../digests/sentences.ts";
import { countWords } from "../../digests/words.ts";
import { excerpt, material, prose, rendered, SEEDED } from "./material.ts";

test.each([
  [["Dr. Lee of the U.S. Navy paid $3.50.", "“Why?” she asked.", "Nobody knew"], " "],
  [["大桥封闭了。", "他说：「太好了！」然后走了。", "为什么？"], ""],
  [["A heading", "Its text."], "\n\n"],
])("splits into %j", (sentences, gap) => {
  expect(sentencesOf(sentences.join(gap))).toEqual(sentences);
});

test("counts two Chinese or Japanese characters as a word", () => {
  expect(["It's a well-known fact.", "港口大桥，封闭。", "新しいiPhoneです"].map(countWords)).toEqual([
    4, 3, 4,
  ]);
});

test("comes within a sentence and a heading of the target, if the articles have that much", () => {
  fc.assert(
    fc.property(fc.integer({ min: 20, max: 600 }), fc.integer({ min: 1, max: 40 }), (targetWords, count) => {
      const articles = Array.from({ length: count }, (_, n) =>
        excerpt({ text: prose(`${n}`, Math.ceil(70 / count)) }),
      );
      const { text } = rendered(writeExtract(material(articles, { targetWords })));
      expect(Math.abs(text.split(/\s+/).length - targetWords)).toBeLessThanOrEqual(11);
    }),
    { ...SEEDED, numRuns: 50 },
  );
});

test("picks the story and the sentence that are about the topic", () => {
  const wanted = "The new solar panels cover the whole roof of the school.";
  const articles = [
    excerpt({ title: "The cup final", text: "The match of the year ended in a draw." }),
    excerpt({ title: "School news", text: `The term begins on the first of the month. ${wanted}` }),
  ];
  expect(writeExtract(material(articles, { topic: "the solar panel", targetWords: 15 }))).toBe(
    `# Daily\n\n## [School news](${articles[1].url})\n\n${wanted}\n`,
  );
});

test.each(["太阳能", "阳"])("ranks and measures Chinese text, for the topic %s", (topic) => {
  const articles = [
    excerpt({ title: "足球", text: "昨晚的比赛以平局结束了。" }),
    excerpt({
      title: "学校",
      text: "新学期将在下个月一日开始。学校屋顶装满了太阳能电池板。食堂也已经重新装修完毕。",
    }),
  ];
  const { text } = rendered(writeExtract(material(articles, { topic, targetWords: 10 })));
  expect(text).toBe("Daily\n学校\n学校屋顶装满了太阳能电池板。");
});

test("tells a story once, first if most sources carry it, and links to each copy", () => {
  const articles = [prose("solo", 3), prose("wire", 3), prose("wire", 3)].map((text) => excerpt({ text }));
  const { text, links } = rendered(writeExtract(material(articles)));
  expect(text.split(prose("wire", 3))).toHaveLength(2);
  expect(links).toEqual([articles[2].url, articles[1].url, articles[0].url]);
});

test("leaves out the sentence in which an excerpt was cut", () => {
  const article = excerpt({ text: `${prose("a", 1)} This one breaks off in the mid`, isCut: true });
  expect(rendered(writeExtract(material([article]))).text).toBe(`Daily\n${article.title}\n${prose("a", 1)}`);
});

test("writes a story for any 32-bit target and any text", () => {
  const text = fc.string({ unit: "binary" });
  const article = fc.record({ title: fc.option(text), text });
  fc.assert(
    fc.property(
      fc.integer(),
      fc.option(text),
      fc.array(article, { minLength: 1 }),
      (targetWords, topic, fields) => {
        const digest = writeExtract(material(fields.map(excerpt), { targetWords, topic }));
        expect(rendered(digest).links.length).toBeGreaterThan(0);
        expect(digest.isWellFormed() && !digest.includes("\0")).toBe(true);
      },
    ),
    SEEDED,
  );
});

test("a story with all of the topic goes before one with a word of it in its title", () => {
  const articles = [excerpt({ title: "Shelf life" }), excerpt({ text: "The phone has poor battery life." })];
  const [first] = rendered(
    writeExtract(
      material([...articles, excerpt({ text: "Phone" }), excerpt({ text: "Battery" })], {
        topic: "battery life",
      }),
    ),
  ).links;
  expect(first).toBe(articles[1].url);
});
