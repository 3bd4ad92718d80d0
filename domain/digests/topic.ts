import { isNameOf } from "./beats.ts";
import { type Language, languageCache } from "./language.ts";
import { memoise } from "./memoise.ts";
import { foldersOf } from "./publisher.ts";
import type { Report } from "./report.ts";
import { sentencesOf } from "./sentences.ts";
import { tokensOf } from "./stems.ts";
import type { Story } from "./stories.ts";
import { type Part, type Subject, subjectsOf } from "./subjects.ts";

/** What a mention counts for, by where it is. */
const POINTS = { headline: 3, section: 2, lead: 2, body: 1 };
/** So a single mention far down a long article is not enough. */
const MIN_POINTS = 2;
/** More points than this make an article no more relevant. */
const MAX_POINTS = 5;
const LEAD_CHARACTERS = 600;
const MAX_SECTIONS = 20;
/** One report of many that has the subject only in its text does not make the story about it. */
const MIN_SHARE_OF_REPORTS = 0.2;

const OFFICE =
  "(?:minister|secretary|commissioner|spokes(?:man|woman|person)|correspondent|reporter|editor|advis[eo]r)";
/** "Health" in "the health minister" says who someone is, and not what the story is about. */
const JOB_TITLE = new RegExp(
  `\\b\\p{L}{1,30} ${OFFICE}\\b(?! (?:of|for) )|\\b${OFFICE} (?:of state )?(?:of|for) \\p{L}+`,
  "giu",
);
const IS_OFFICE = /^(?:minist|secretar|commission|spokes|correspond|report|editor|advis)/;
const FORMER = /\b(?:former|ex|then|one-time)[ -]$/i;

interface TopicPassage {
  text: string;
  points: number;
  /** Without the stop words. Punctuation stays, so that no phrase runs across it. */
  stems: string[];
  /** The same, without the job titles that count for nothing here. */
  stemsOutsideTitles: string[];
}

/** Gives how much a story is about the topic: 0 if it matches no subject. Without a subject, all stories match. */
export function relevanceTo(topic: string | null): (story: Story) => number {
  if (topic === null || subjectsOf(topic, languageCache()("en")).length === 0) return () => MAX_POINTS;
  const subjectsIn = memoise((language: Language) => subjectsOf(topic, language));
  const pointsOf = (report: Report): number => {
    const passages = passagesOf(report);
    const pointsFor = (subject: Subject): number =>
      Math.min(MAX_POINTS, ...subject.map((part) => pointsOfPart(part, passages)));
    return Math.max(0, ...subjectsIn(report.language).map(pointsFor));
  };
  return (story) => {
    const matches = story.map(pointsOf).filter((points) => points >= MIN_POINTS);
    const best = Math.max(0, ...matches);
    return best >= POINTS.headline || matches.length >= MIN_SHARE_OF_REPORTS * story.length ? best : 0;
  };
}

interface Passages {
  /** The feed's categories, and the folders of the article's URL. */
  sections: TopicPassage[];
  prose: TopicPassage[];
}

function passagesOf({ article, headline, sentences, language }: Report): Passages {
  const stemsOf = (text: string): string[] =>
    tokensOf(text, language).flatMap(({ kind, stem }) => (kind === "stop-word" ? [] : stem));
  const passage = (text: string, points: number): TopicPassage => {
    // A headline names a serving minister when the news is from their field.
    const untitled = text.replace(JOB_TITLE, (title, at: number) =>
      points === POINTS.headline && !FORMER.test(text.slice(0, at)) ? title : ",",
    );
    const stems = stemsOf(text);
    return { text, points, stems, stemsOutsideTitles: untitled === text ? stems : stemsOf(untitled) };
  };
  // A list or a fragment is no sentence to quote, but it may be all that the article has.
  const texts =
    sentences.length > 0
      ? sentences.map(({ text }) => text)
      : sentencesOf(article.text.slice(0, LEAD_CHARACTERS));
  let start = 0;
  const body = texts.map((text) => {
    const points = start < LEAD_CHARACTERS ? POINTS.lead : POINTS.body;
    start += text.length;
    return passage(text, points);
  });
  return {
    sections: [...foldersOf(article.url), ...article.categories]
      .slice(0, MAX_SECTIONS)
      .map((name) => passage(name, POINTS.section)),
    prose: [...sentencesOf(headline ?? "").map((text) => passage(text, POINTS.headline)), ...body],
  };
}

function pointsOfPart(part: Part, { sections, prose }: Passages): number {
  const { beat } = part;
  const isFiledUnder = ({ text, stems }: TopicPassage): boolean =>
    hasWords(part, stems) || (beat !== null && isNameOf(beat, text));
  let points = sections.some(isFiledUnder) ? POINTS.section : 0;
  const isField = (beat !== null || part.stems.length === 1) && !IS_OFFICE.test(part.stems.join(" "));
  const seen = new Set<string>();
  for (const passage of prose) {
    if (hasWords(part, isField ? passage.stemsOutsideTitles : passage.stems)) points += passage.points;
    else if (beat !== null && passage.points > POINTS.body) {
      // A keyword is weaker than the subject's own words: it takes one in the headline, or two in the lead.
      const keywords = passage.text.match(beat.keywords)?.map((keyword) => keyword.toLowerCase()) ?? [];
      for (const keyword of new Set(keywords)) if (!seen.has(keyword)) points += passage.points - 1;
      for (const keyword of keywords) seen.add(keyword);
    }
  }
  return points;
}

function hasWords({ stems: wanted, isLoose }: Part, stems: string[]): boolean {
  if (isLoose) return wanted.every((stem) => stems.includes(stem));
  return stems.some((_, start) => wanted.every((stem, offset) => stems[start + offset] === stem));
}
