import { type Citation, citationOf } from "./citation.ts";
import { citationWords, compose, mastheadWords, type Written } from "./layout.ts";
import type { Material } from "./material.ts";
import { nothingToTell, type RankedStory, rankStories, type SkippedStory } from "./ranking.ts";
import { MIN_SENTENCES, summarise } from "./summary.ts";
import { inOrderOfAdmission } from "./variety.ts";
import { countWords } from "./words.ts";

const MAX_WORDS = 50_000;

interface AdmittedStory {
  rank: number;
  citation: Citation;
  summary: string[];
  /** How many of the summary's sentences have room. */
  length: number;
}

/**
 * Stories get a heading, two sentences and their publishers until `targetWords` is reached. Words that are left go to
 * third and fourth sentences. The best story is there however low the target is.
 */
export function writeExtract(material: Material): Written | SkippedStory {
  const ranked = rankStories(material);
  const onTopic = ranked.filter(({ isOnTopic }) => isOnTopic);
  if (onTopic.length === 0) return nothingToTell(ranked, material);

  const admitted: AdmittedStory[] = [];
  let wordsLeft = Math.min(material.targetWords, MAX_WORDS) - mastheadWords(material);
  for (const story of inOrderOfAdmission(onTopic)) {
    const entry = withSummary(story);
    const words = citationWords(entry.citation) + countWords(entry.summary.slice(0, entry.length).join(" "));
    // Passing the target is right where that comes closer to it than stopping would.
    if (admitted.length > 0 && words / 2 > wordsLeft) break;
    admitted.push(entry);
    wordsLeft -= words;
  }
  admitted.sort((a, b) => a.rank - b.rank);
  lengthen(admitted, wordsLeft);

  const stories = admitted.map(({ citation, summary, length }) => ({
    ...citation,
    summary: summary
      .slice(0, length)
      .join(" ")
      .replace(/(?<=[。！？]) /g, ""),
  }));
  return compose(material, stories);
}

function withSummary(story: RankedStory): AdmittedStory {
  const { reports, rank } = story;
  const citation = citationOf(story);
  const summary = summarise(reports).filter((sentence) => sentence !== citation.title);
  return { rank, citation, summary, length: MIN_SENTENCES };
}

function lengthen(admitted: AdmittedStory[], words: number): void {
  let wordsLeft = words;
  for (let open = admitted; open.length > 0; ) {
    open = open.filter((entry) => {
      const next = entry.summary[entry.length];
      if (next === undefined || countWords(next) > wordsLeft) return false;
      wordsLeft -= countWords(next);
      entry.length++;
      return true;
    });
  }
}
