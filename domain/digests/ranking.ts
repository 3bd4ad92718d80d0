import { shorten } from "../reading/text.ts";
import type { Excerpt, Material } from "./material.ts";
import { isPromotion } from "./promotion.ts";
import { publisherKeys } from "./publisher.ts";
import { findRepeats, withoutRepeats } from "./repeats.ts";
import { type Report, readReports } from "./report.ts";
import { groupStories, type Story } from "./stories.ts";
import { MIN_SENTENCES, summarise } from "./summary.ts";
import { relevanceTo } from "./topic.ts";
import { meanOf, normalised, type Vector, type VectorOf, vectorsAmong } from "./vectors.ts";

export interface RankedStory {
  reports: Story;
  /** 0 for the biggest story. */
  rank: number;
  /** The first of the podcast's sections that it matches. Null if the podcast has none. */
  section: { title: string; place: number } | null;
  /** A key for each of its publishers. */
  sources: string[];
  isPromotion: boolean;
  isOnTopic: boolean;
  /** The mean of its reports' vectors, normalised. */
  centre: Vector;
}

export interface SkippedStory {
  kind: "skipped";
  reason: string;
}

const MAX_QUOTED_TOPIC = 200;

/**
 * The stories that no recent digest told, and that a section takes. They are sorted by the number of their publishers,
 * then by how much of a summary they have, then by relevance, and promotions come last. In a tie the sources take
 * turns, each with its newest story first.
 */
export function rankStories(material: Material): RankedStory[] {
  const { articles, topic, language, sections } = material;
  const reports = readReports(articles, language);
  const vectorOf = vectorsAmong(reports);
  const relevanceOf = relevanceTo(topic);
  const turns = new Map<string, number>();
  return newStories(reports, vectorOf, material)
    .sort(([{ article: a }], [{ article: b }]) => +b.datedAt - +a.datedAt || (a.id < b.id ? 1 : -1))
    .flatMap((group) => {
      const section = sectionOf(group, sections);
      if (sections?.length && section === null) return [];
      const news = group.filter((report) => !isPromotion(report));
      const story = withBestFirst(group, new Set(news), section);
      const scores = {
        isPromotion: news.length < group.length / 2,
        sources: publisherKeys((news.length > 0 ? news : group).map(({ article }) => article)),
        textScore: story[0].article.change ? MIN_SENTENCES : Math.min(summarise(story).length, MIN_SENTENCES),
        relevance: relevanceOf(story),
        feeds: [...new Set(story.map(({ article }) => article.sourceId))],
      };
      const tie = JSON.stringify(scores);
      const turn = turns.get(tie) ?? 0;
      turns.set(tie, turn + 1);
      return { story, section, turn, ...scores };
    })
    .sort(
      (a, b) =>
        +a.isPromotion - +b.isPromotion ||
        b.sources.length - a.sources.length ||
        b.textScore - a.textScore ||
        b.relevance - a.relevance ||
        b.feeds.length - a.feeds.length ||
        a.turn - b.turn,
    )
    .map(({ story, section, sources, isPromotion, relevance }, rank) => ({
      reports: story,
      rank,
      section,
      sources,
      isPromotion,
      isOnTopic: relevance > 0,
      centre: normalised(meanOf(story.map(vectorOf))),
    }));
}

/** A watched page's changes are one story, newest first. They share its title and address, yet none repeats another. */
function newStories(reports: Report[], vectorOf: VectorOf, { told, language }: Material): Story[] {
  const articles = reports.filter(({ article }) => !article.change);
  const pages = new Map<string, Story>();
  for (const report of reports.toSorted((a, b) => +b.article.datedAt - +a.article.datedAt)) {
    const { change, sourceId } = report.article;
    if (change && !pages.get(sourceId)?.push(report)) pages.set(sourceId, [report]);
  }
  const repeats = findRepeats(articles, readStories(told, language));
  return [...withoutRepeats(groupStories(articles, vectorOf), repeats), ...pages.values()];
}

function sectionOf(story: Story, sections: Material["sections"]): RankedStory["section"] {
  const place = story.reduce((first, { article }) => Math.min(first, article.section ?? Infinity), Infinity);
  const title = sections?.[place]?.title;
  return title === undefined ? null : { title, place };
}

/** A story is told from a report that shows why it is in its section, and from news rather than a press release. */
function withBestFirst(story: Story, news: Set<Report>, section: RankedStory["section"]): Story {
  const merit = (report: Report): number =>
    2 * +(report.article.section === section?.place) + +news.has(report);
  return story.toSorted((a, b) => merit(b) - merit(a)) as Story;
}

function readStories(stories: Excerpt[][], language: string | null): Report[][] {
  const reports = new Map(readReports(stories.flat(), language).map((report) => [report.article, report]));
  return stories.map((story) => story.flatMap((article) => reports.get(article) ?? []));
}

/** Why there is no digest, when none of the ranked stories is on topic. */
export function nothingToTell(stories: RankedStory[], { topic, sections, articles }: Material): SkippedStory {
  const skipped = (reason: string): SkippedStory => ({ kind: "skipped", reason });
  if (stories.length > 0) {
    const count =
      stories.length === 1
        ? "The one new story does not match"
        : `None of the ${stories.length} new stories matches`;
    return skipped(`${count} the topic "${shorten(topic ?? "", MAX_QUOTED_TOPIC)}".`);
  }
  if (sections?.length && articles.some(({ section }) => section === null))
    return skipped("No new story matches a section.");
  return skipped("Every new article repeats a story that a recent digest told.");
}
