import { storable } from "../reading/text.ts";
import { isBoilerplate } from "./boilerplate.ts";
import { isCutShort } from "./headline.ts";
import type { Excerpt } from "./material.ts";
import { publisherOf, siteOf } from "./publisher.ts";
import type { RankedStory } from "./ranking.ts";
import { sentencesOf } from "./sentences.ts";
import { firstWords } from "./words.ts";

const MAX_TITLE_WORDS = 30;
const SEARCHED_CHARACTERS = 1000;

export type CitationTarget = Pick<Excerpt, "url" | "wholeUrl">;

/** What a digest shows of a story, besides its summary. */
export interface Citation extends CitationTarget {
  title: string;
  section: RankedStory["section"];
  publishers: (CitationTarget & { name: string })[];
  articleIds: string[];
}

export function citationOf({ reports, section }: RankedStory): Citation {
  const [{ article, sentences }] = reports;
  const headlines = reports.flatMap(({ headline }) => headline ?? []);
  const headline = headlines.find((candidate) => !isCutShort(candidate)) ?? headlines[0];
  const opening =
    sentences[0]?.text ??
    sentencesOf(article.text.slice(0, SEARCHED_CHARACTERS)).find((line) => !isBoilerplate(line));
  const publishers = reports.flatMap(({ article }) => {
    const name = publisherOf(article);
    return name === null ? [] : { name, url: article.url, wholeUrl: article.wholeUrl };
  });
  const linked = reports.find(({ article }) => article.url !== null)?.article;
  return {
    title: storable(firstWords(headline ?? opening ?? siteOf(article.url) ?? "Untitled", MAX_TITLE_WORDS)),
    section,
    url: linked?.url ?? null,
    wholeUrl: linked?.wholeUrl,
    publishers: distinctPublishers(publishers),
    articleIds: reports.map(({ article }) => article.id),
  };
}

/** Several stories that the LLM told as one. */
export function joinCitations([first, ...others]: [Citation, ...Citation[]]): Citation {
  const all = [first, ...others];
  return {
    ...first,
    publishers: distinctPublishers(all.flatMap(({ publishers }) => publishers)),
    articleIds: all.flatMap(({ articleIds }) => articleIds),
  };
}

function distinctPublishers(publishers: Citation["publishers"]): Citation["publishers"] {
  const firsts = new Map(publishers.toReversed().map((publisher) => [publisher.name, publisher]));
  return publishers.filter((publisher) => firsts.get(publisher.name) === publisher);
}
