import { link, plain, siteLinks } from "./markdown.ts";
import type { Material } from "./material.ts";
import { type Relevance, rankStories } from "./ranking.ts";
import { sentencesOf } from "./sentences.ts";
import type { Story } from "./stories.ts";
import { countWords, firstWords } from "./words.ts";

const MAX_WORDS = 50_000;
const MAX_TITLE_WORDS = 30;
const MAX_SENTENCE_WORDS = 60;
/** Shorter ones are mostly captions, bylines and "Read more". */
const MIN_SENTENCE_WORDS = 5;
const OPENING_WEIGHT = 0.2;

interface Sentence {
  text: string;
  place: number;
  words: number;
}

interface Section {
  story: Story;
  title: string;
  /** Best first. */
  unused: Sentence[];
  chosen: Sentence[];
}

/**
 * The best stories each get a heading and their best sentence. Words that are left then go round to
 * their next best sentences. The best story is there however low the target is.
 */
export function writeExtract(material: Material): string {
  const { stories, relevance } = rankStories(material);
  const sections: Section[] = [];
  const said = new Set<string>();
  let wordsLeft = Math.min(material.targetWords, MAX_WORDS) - countWords(material.name);

  const nextOf = ({ unused }: Section): Sentence | undefined => {
    while (unused[0] !== undefined && said.has(unused[0].text)) unused.shift();
    return unused.shift();
  };
  const choose = (section: Section, sentence: Sentence): void => {
    section.chosen.push(sentence);
    said.add(sentence.text);
    wordsLeft -= sentence.words;
  };

  for (const story of stories) {
    const section = sectionOf(story, relevance);
    const sentence = nextOf(section);
    const frameWords = countWords(section.title) + story.length - 1;
    // Passing the target is right where that comes closer to it than stopping would.
    if (sections.length > 0 && (frameWords + (sentence?.words ?? 0)) / 2 > wordsLeft) break;
    sections.push(section);
    wordsLeft -= frameWords;
    if (sentence !== undefined) choose(section, sentence);
  }
  for (let open = sections; open.length > 0; open = open.filter(({ unused }) => unused.length > 0)) {
    for (const section of open) {
      const sentence = nextOf(section);
      if (sentence !== undefined && sentence.words <= wordsLeft) choose(section, sentence);
    }
  }
  return `${[`# ${plain(material.name)}`, ...sections.flatMap(blocksOf)].join("\n\n")}\n`;
}

function sectionOf(story: Story, relevance: Relevance): Section {
  const [{ title, text, url, isCut }] = story;
  const all = sentencesOf(text);
  const whole = isCut && all.length > 1 ? all.slice(0, -1) : all;
  const heading = firstWords(title?.trim() || whole[0] || url || "Untitled", MAX_TITLE_WORDS);

  const sentences = whole
    .map((sentence) => firstWords(sentence, MAX_SENTENCE_WORDS))
    .map((sentence, place) => ({ text: sentence, place, words: countWords(sentence) }))
    .filter((sentence) => sentence.text !== heading);
  const full = sentences.filter(({ words }) => words >= MIN_SENTENCE_WORDS);
  const unused = (full.length > 0 ? full : sentences)
    .map((sentence) => ({
      ...sentence,
      score: relevance(sentence.text) + OPENING_WEIGHT / (sentence.place + 1),
    }))
    .sort((a, b) => b.score - a.score);
  return { story, title: heading, unused, chosen: [] };
}

function blocksOf({ story, title, chosen }: Section): string[] {
  const url = story.find((copy) => copy.url !== null)?.url ?? null;
  const sentences = chosen.toSorted((a, b) => a.place - b.place).map(({ text }) => text);
  const others = siteLinks(story.map((copy) => copy.url).filter((other) => other !== url));
  const body = `${plain(sentences.join(" ").replace(/(?<=[。！？]) /g, ""))} ${others}`.trim();
  return [`## ${link(title, url)}`, ...(body === "" ? [] : [body])];
}
