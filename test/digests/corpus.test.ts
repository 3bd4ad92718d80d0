import { describe, expect, test } from "vitest";
import { markedPages } from "../../bench/extraction/corpus.ts";
import { asArticles, corpusHeadlines, measureGrouping } from "../../bench/stories/headlines.ts";
import { Random } from "../faults/random.ts";
import { needingShared, sharedDir } from "../support/shared.ts";
import { digestOf } from "./material.ts";

describe.skipIf(!sharedDir)(needingShared("digests of real news"), () => {
  test.each(["as listed", "shuffled", "shuffled again"])(
    "a day's headlines, %s, make at most 150 stories at a purity of 0.93",
    (order) => {
      const headlines =
        order === "as listed" ? corpusHeadlines() : new Random(order).shuffled(corpusHeadlines());
      const { stories, purity } = measureGrouping(headlines);
      expect(stories).toBeLessThanOrEqual(150);
      expect(purity).toBeGreaterThanOrEqual(0.93);
    },
  );

  test("a short digest has each subject's big stories, and no other's", () => {
    const topic = "stock markets, central banks, bitcoin";
    const { titles } = digestOf(asArticles(corpusHeadlines()), { topic, targetWords: 300 });
    expect(titles[0]).toMatch(/Gox.*bankruptcy/i);
    for (const subject of [/stocks/i, /Fed|ECB/]) expect(titles.join("\n")).toMatch(subject);
    expect(titles.join("\n")).not.toMatch(/McDonald|Metro-North|JetBlue|transit/i);
  });

  test("whole articles without titles are grouped by event, and their datelines are dropped", () => {
    const articles = markedPages().map(({ url, articleBody }) => ({
      id: url,
      url,
      title: null,
      text: articleBody,
    }));
    const { stories, script } = digestOf(articles, { targetWords: 20_000 });
    const tour = stories.find(({ articleIds }) => articleIds.some((url) => url.includes("doobie")));
    expect(tour?.articleIds.map((url) => new URL(url).hostname).sort()).toEqual([
      "www.billboard.com",
      "www.cleveland.com",
      "www.rollingstone.com",
    ]);
    expect(stories.length).toBeGreaterThan(70);
    expect(script).not.toMatch(/\(AP\)|\(Reuters\)|^Published /m);
  });
});
