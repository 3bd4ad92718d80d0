import { sentencesOf } from "../digests/sentences.ts";
import { UNSPACED } from "../digests/words.ts";
import { type Line, line, type Mark } from "../line.ts";
import type { Searchable } from "./document.ts";
import { matcherOf } from "./match.ts";
import type { Phrase, Query } from "./query.ts";

const MAX_QUOTE_LENGTH = 400;
/** A text is searched in blocks, which overlap so that one of them holds the whole of a phrase. */
const BLOCK_LENGTH = 2500;
const OVERLAP = 300;
const LETTER = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]`;
/** The places at which a mark may start and end. Only the query's own evaluator says what matches. */
const WORD = new RegExp(`[${UNSPACED}]\\p{M}*|${LETTER}+(?:\\u00ad${LETTER}+)*[+#]*`, "gv");

/**
 * The sentence in which an article matches a query, with the words marked: of the first to have any, the one with the most.
 * Null if they are only in its title or its other fields.
 */
export function quoteOf(query: Query, article: Pick<Searchable, "contentText" | "summary">): Line | null {
  const text = `${article.contentText ?? ""}\n${article.summary ?? ""}`;
  const wanted = wantedWords(query, true);
  for (let start = 0; start < text.length && wanted.length > 0; start += BLOCK_LENGTH) {
    const end = start + BLOCK_LENGTH;
    if (!wanted.some(matcherOfText(wholeWords(text, start - OVERLAP, end)))) continue;
    const block = wholeWords(text, start - OVERLAP - MAX_QUOTE_LENGTH, end + MAX_QUOTE_LENGTH);
    const found = wanted.filter(matcherOfText(block));
    const sentences = sentencesOf(block);
    const counts = sentences.map((sentence) => found.filter(matcherOfText(sentence)).length);
    // A phrase may span two sentences.
    const { text: best } = line(sentences[counts.indexOf(Math.max(1, ...counts))] ?? block);
    const [first] = found.filter(matcherOfText(best));
    if (first !== undefined) return marked(around(first, best), found);
  }
  return null;
}

/** The words and phrases that count towards a match anywhere in the text. Exclusions do not. */
function wantedWords(query: Query, isWanted: boolean): Phrase[] {
  if (query.kind === "not") return wantedWords(query.operand, !isWanted);
  if ("operands" in query) return query.operands.flatMap((operand) => wantedWords(operand, isWanted));
  return isWanted && query.kind === "phrase" && query.scope === "any" ? [query] : [];
}

function matcherOfText(contentText: string): (query: Query) => boolean {
  return matcherOf({ url: null, title: null, author: null, categories: [], summary: null, contentText });
}

/** A part of the text, less the halves of words at its ends. */
function wholeWords(text: string, start: number, end: number): string {
  const part = text.slice(Math.max(0, start), end);
  const from = start > 0 ? part.search(/(?<=^\S{0,40}\s)/) : 0;
  const to = end < text.length ? part.search(/\s\S{0,40}$/) : -1;
  return part.slice(Math.max(0, from), to < 0 ? undefined : to).toWellFormed();
}

/** A sentence that is too long is cut on both sides of the words, never before them. */
function around(words: Phrase, sentence: string): string {
  if (sentence.length <= MAX_QUOTE_LENGTH) return sentence;
  const [[first, last] = [0, 0]] = marksOf(words, sentence);
  const [start, end] = [first - MAX_QUOTE_LENGTH / 2, last + MAX_QUOTE_LENGTH / 2];
  return `${start > 0 ? "… " : ""}${wholeWords(sentence, start, end)}${end < sentence.length ? " …" : ""}`;
}

function marked(text: string, wanted: Phrase[]): Line {
  const all = wanted.filter(matcherOfText(text)).flatMap((words) => [...marksOf(words, text)]);
  const marks: Mark[] = [];
  for (const [start, end] of all.sort(([a], [b]) => a - b)) {
    const last = marks.at(-1);
    if (last !== undefined && start <= last[1]) last[1] = Math.max(last[1], end);
    else marks.push([start, end]);
  }
  return { text, marks };
}

/** The shortest runs of words that match, from left to right. */
function* marksOf(query: Phrase, text: string): Generator<Mark> {
  const words = [...text.matchAll(WORD)];
  const span = (first: number, last: number): Mark => {
    const lastWord = words[last] as RegExpExecArray;
    return [(words[first] as RegExpExecArray).index, lastWord.index + lastWord[0].length];
  };
  const isMatch = (first: number, last: number): boolean =>
    matcherOfText(text.slice(...span(first, last)))(query);
  for (let from = 0; from < words.length && isMatch(from, words.length - 1); ) {
    const last = firstWhere(from, words.length - 1, (index) => isMatch(from, index));
    const first = firstWhere(from, last, (index) => index === last || !isMatch(index + 1, last));
    yield span(first, last);
    from = last + 1;
  }
}

/** A binary search. `holds` must be true at `high`. */
function firstWhere(low: number, high: number, holds: (index: number) => boolean): number {
  if (low === high) return low;
  const middle = (low + high) >> 1;
  return holds(middle) ? firstWhere(low, middle, holds) : firstWhere(middle + 1, high, holds);
}
