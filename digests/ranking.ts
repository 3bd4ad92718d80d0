import type { Material } from "./material.ts";
import { mergeCopies, type Story } from "./stories.ts";
import { termsOf } from "./words.ts";

/** How much of the topic a text has, from 0 to 1. */
export type Relevance = (text: string) => number;

export interface Ranking {
  /** Best first: by the topic, then by how many sources carry the story, then the newest. */
  stories: Story[];
  relevance: Relevance;
}

const TITLE_WEIGHT = 0.5;
const COVERAGE_WEIGHT = 0.05;

export function rankStories({ articles, topic }: Pick<Material, "articles" | "topic">): Ranking {
  const stories = mergeCopies(articles);
  const wanted = new Set(termsOf(topic ?? ""));
  const found = stories.map(([{ title, text }]) => topicTerms(`${title ?? ""}\n${text}`, wanted));
  const share = shareOfTopic(found);
  const relevance: Relevance = (text) => share(topicTerms(text, wanted));

  const scored = stories.map((story, place) => ({
    story,
    score:
      TITLE_WEIGHT * relevance(story[0].title ?? "") +
      share(found[place] ?? []) +
      COVERAGE_WEIGHT * Math.log2(story.length),
  }));
  scored.sort((a, b) => b.score - a.score || +b.story[0].datedAt - +a.story[0].datedAt);
  return { stories: scored.map(({ story }) => story), relevance };
}

function topicTerms(text: string, wanted: Set<string>): string[] {
  if (wanted.size === 0) return [];
  // A topic of one Chinese character is no pair, so it is looked for in each pair.
  const terms = termsOf(text).flatMap((term) => (/^\p{sc=Han}/u.test(term) ? [term, ...term] : term));
  return [...new Set(terms.filter((term) => wanted.has(term)))];
}

/** Weighs a term by how few stories have it, so that "the" and "and" need no list in each language. */
function shareOfTopic(termsByStory: string[][]): (terms: string[]) => number {
  const stories = new Map<string, number>();
  for (const term of termsByStory.flat()) stories.set(term, (stories.get(term) ?? 0) + 1);
  const weigh = (terms: string[]): number =>
    terms.reduce((sum, term) => sum + Math.log((termsByStory.length + 1) / (stories.get(term) ?? 1)), 0);
  const whole = weigh([...stories.keys()]);
  return (terms) => (whole === 0 ? 0 : weigh(terms) / whole);
}
