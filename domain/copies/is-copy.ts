import { STOP_WORDS } from "../digests/stop-words.ts";
import { countWords } from "../digests/words.ts";
import { plainAddress } from "../reading/address.ts";
import { fold } from "../search/fold.ts";
import { termsOf } from "../search/terms.ts";
import { isHidden } from "../secrets/hide.ts";
import { DAY_MS } from "../time.ts";
import { type Likeness, MIN_SHINGLES, MIN_TITLE_TERMS } from "./likeness.ts";

const SAME_TITLE_WITHIN_MS = 2 * DAY_MS;
/** A shorter headline, such as "Elevated error rates on the API", is written by many about different things. */
const SPECIFIC_HEADLINE_WORDS = 7;
/** A title and a text that are shorter together may both be stock phrases. */
const MIN_TITLE_AND_TEXT_TERMS = 12;
/** A text with fewer words besides its title's, such as "Read more", says nothing of the story. */
const MIN_OWN_TERMS = 3;

const SAME_TEXT_OVERLAP = 0.8;
const SIMILAR_TEXT_OVERLAP = 0.5;

/** A text of this length is less often a stock notice, so its headlines need fewer keywords in it. */
const LONG_TEXT_TERMS = 40;
const MIN_KEYWORDS_IN_TEXT = { short: 3, long: 2, share: 0.2 };
/** Cutting a word to this length stands in for stemming, since an article's language is not known. */
const KEYWORD_LENGTH = 5;
const ALL_STOP_WORDS = new Set([...STOP_WORDS.values()].flatMap((words) => [...words].map(fold)));

/**
 * The one test for a copy, which both a digest's stories and an article's `copyOf` go by. A false copy loses an
 * alert, so in doubt two articles are two stories. Articles of one source are never copies, since a series or a
 * page's versions look much alike.
 */
export function isCopy(one: Likeness, other: Likeness): boolean {
  if (one.sourceId === other.sourceId) return false;
  const isSameAddress = one.address !== null && one.address === other.address;
  if (isSameAddress && isSurelyOnePage(one, other)) return true;

  const isSameTitle = one.title !== null && one.title === other.title;
  const overlap = overlapOf(one.shingles, other.shingles);
  const isSameText = overlap >= SAME_TEXT_OVERLAP;
  if (isSameText && [one, other].every(({ shingles }) => (shingles?.length ?? 0) >= MIN_SHINGLES))
    return isSameTitle || headlinesFitText(one, other);
  if (!isSameTitle || Math.abs(+one.datedAt - +other.datedAt) > SAME_TITLE_WITHIN_MS) return false;

  const isSpecific = countWords(one.headline) >= SPECIFIC_HEADLINE_WORDS;
  const titleTerms = one.titleTerms.length;
  if (!hasOwnText(one) || !hasOwnText(other))
    return isSpecific || (isSameAddress && titleTerms >= MIN_TITLE_TERMS);
  if (isSpecific) return overlap >= SIMILAR_TEXT_OVERLAP;
  const sharedTerms = titleTerms + Math.min(one.terms.length, other.terms.length);
  return isSameText && (isSameAddress || sharedTerms >= MIN_TITLE_AND_TEXT_TERMS);
}

/**
 * For two links with the same `address`. A home page is no article's own, a hidden part may differ, and two values
 * of a tracking parameter may number two pages, as `/job?ref=101` and `/job?ref=102` do.
 */
function isSurelyOnePage(one: Likeness, other: Likeness): boolean {
  if (/^[^/]*\?#$/.test(one.address ?? "") || isHidden(one.url)) return false;
  const [first, second] = [one, other].map(({ url }) => plainAddress(url ?? ""));
  return first === second || first === one.address || second === one.address;
}

function hasOwnText({ shingles, terms, titleTerms }: Likeness): boolean {
  return shingles !== null && terms.filter((term) => !titleTerms.includes(term)).length >= MIN_OWN_TERMS;
}

/**
 * Tells a wire story under two headlines from a stock text under two subjects, such as a paywall's notice or a
 * template. Headlines are written from the story, so their keywords are in it, also some of those that differ.
 */
function headlinesFitText(one: Likeness, other: Likeness): boolean {
  const [first, second] = [
    keywordsOf(one.headline, one.titleTerms),
    keywordsOf(other.headline, other.titleTerms),
  ];
  if (first.size === 0 || second.size === 0) return true;
  const [firstText, secondText] = [
    keywordsOf(one.opening, one.terms),
    keywordsOf(other.opening, other.terms),
  ];
  const isInBothTexts = (keyword: string): boolean => firstText.has(keyword) && secondText.has(keyword);
  const onlyFirst = [...first].filter((keyword) => !second.has(keyword));
  const onlySecond = [...second].filter((keyword) => !first.has(keyword));

  // As in "Flood warning for Kent" and "Flood warning for Devon", whether or not each text names its place.
  const hasOwnSubjects =
    onlyFirst.some((keyword) => firstText.has(keyword) && !secondText.has(keyword)) &&
    onlySecond.some((keyword) => secondText.has(keyword) && !firstText.has(keyword));
  const differsOutsideText =
    onlyFirst.length > 0 && onlySecond.length > 0 && ![...onlyFirst, ...onlySecond].some(isInBothTexts);
  if (hasOwnSubjects || differsOutsideText) return false;

  const keywords = [...first, ...onlySecond];
  const { short, long, share } = MIN_KEYWORDS_IN_TEXT;
  const isLong = Math.min(one.terms.length, other.terms.length) >= LONG_TEXT_TERMS;
  return keywords.filter(isInBothTexts).length >= Math.max(isLong ? long : short, keywords.length * share);
}

/** By a text's `terms`. An article with a stock text is compared with several others, and they with it. */
const knownKeywords = new WeakMap<number[], Set<string>>();

function keywordsOf(text: string, terms: number[]): Set<string> {
  const known = knownKeywords.get(terms);
  if (known !== undefined) return known;
  const words = [...new Set([...termsOf(text)].flatMap((piece) => piece.words))];
  const keywords = new Set(
    words
      .filter((word) => /\d|../u.test(word) && !ALL_STOP_WORDS.has(word))
      .map((word) => (/\d/.test(word) ? word : word.replace(/s$/, "").slice(0, KEYWORD_LENGTH))),
  );
  knownKeywords.set(terms, keywords);
  return keywords;
}

/** The share of the shorter opening that is also in the longer, since one feed may carry only a teaser. */
function overlapOf(first: Int32Array | null, second: Int32Array | null): number {
  if (first === null || second === null) return 0;
  let shared = 0;
  let place = 0;
  for (const hash of first) {
    while ((second[place] ?? Infinity) < hash) place++;
    if (second[place] === hash) shared++;
  }
  return shared / Math.min(first.length, second.length);
}
