import { diffArrays } from "diff";
import { MAX_DIFF_STEPS } from "../reading/limits.ts";

export interface KeyedLine {
  text: string;
  /** Lines with the same key say the same. */
  key: string;
  under: string[];
}

/** A line that was edited has both sides. */
export interface Difference<Line> {
  before?: Line;
  after?: Line;
}

/** A run of a line's words. */
export interface DiffPart {
  kind: "same" | "added" | "removed";
  text: string;
}

/** How far ahead an edited line's new version is looked for, and what share of their words the two must have in common. */
const PAIRING_WINDOW = 30;
const MIN_LIKENESS = 0.5;
/** An address or a code, a number, a letter of a script without spaces, a word, or any other character. */
const TOKEN =
  /[!-~]{24,}|\d+(?:[.,:]\d+)*(?!\p{L})|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}])+|\s+|./gsu;

/** The lines that differ, in the page's order. */
export function diffLines<Line extends KeyedLine>(before: Line[], after: Line[]): Difference<Line>[] {
  // "In stock" under one product is not the line under another, so lines are first matched with their place.
  // Those that are left are matched without it, because an edited heading changes no line below it.
  return hunks(before, after, ({ key, under }) => `${under.at(-1)}\n${key}`)
    .flatMap(([removed, added]) => hunks(removed, added, ({ key }) => key))
    .flatMap(([removed, added]) => pair(removed, added));
}

/** Two versions of a line as the runs of words that stayed, went and came. */
export function diffWords(before: string, after: string): DiffPart[] {
  const tokensOf = (text: string): { text: string; at: number }[] =>
    [...text.matchAll(TOKEN)].map(({ 0: token, index }) => ({ text: token, at: index }));
  const textOf = (tokens: { text: string }[]): string => tokens.map(({ text }) => text).join("");
  const runs: { same: string; removed: string; added: string }[] = [];
  let done = 0;
  for (const [removed, added, nextAfter] of hunks(tokensOf(before), tokensOf(after), ({ text }) => text)) {
    const start = added[0]?.at ?? nextAfter?.at ?? after.length;
    const run = { same: after.slice(done, start), removed: textOf(removed), added: textOf(added) };
    const last = runs.at(-1);
    // "In stock" and "Sold out" have only a space in common.
    if (last && !/[\p{L}\p{N}]/u.test(run.same)) {
      last.removed += run.same + run.removed;
      last.added += run.same + run.added;
    } else runs.push(run);
    done = start + run.added.length;
  }
  return [...runs, { same: after.slice(done), removed: "", added: "" }].flatMap((run) =>
    (["same", "removed", "added"] as const).flatMap((kind) => (run[kind] ? { kind, text: run[kind] } : [])),
  );
}

type Hunk<Item> = [removed: Item[], added: Item[], nextAfter: Item | undefined];

/** What lies between the items that both sides have in the same order. */
function hunks<Item>(before: Item[], after: Item[], keyOf: (item: Item) => string): Hunk<Item>[] {
  const found: Hunk<Item>[] = [];
  let [from, to] = [0, 0];
  const ends: [number, number] = [before.length, after.length];
  for (const [left, right] of [...commonItems(before.map(keyOf), after.map(keyOf)), ends]) {
    if (left > from || right > to)
      found.push([before.slice(from, left), after.slice(to, right), after[right]]);
    [from, to] = [left + 1, right + 1];
  }
  return found;
}

/** The positions of a longest common subsequence, or of only the common start and end if that costs too much. */
function commonItems(before: string[], after: string[]): [number, number][] {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  // The library's time is the number of items times the number of differences, so it gets none that are obvious.
  const candidates = (keys: string[], others: string[]): { key: string; at: number }[] => {
    const shared = new Set(others.slice(head, others.length - tail));
    return keys.flatMap((key, at) =>
      at >= head && at < keys.length - tail && shared.has(key) ? { key, at } : [],
    );
  };
  const [left, right] = [candidates(before, after), candidates(after, before)];
  const maxEditLength = Math.ceil(MAX_DIFF_STEPS / (left.length + right.length + 1));
  const parts = diffArrays(left, right, { comparator: (a, b) => a.key === b.key, maxEditLength }) ?? [];

  const common = Array.from({ length: head }, (_, at): [number, number] => [at, at]);
  let [from, to] = [0, 0];
  for (const { added, removed, count } of parts) {
    for (let step = 0; step < count && !added && !removed; step++)
      common.push([left[from + step]?.at ?? 0, right[to + step]?.at ?? 0]);
    if (!added) from += count;
    if (!removed) to += count;
  }
  for (let back = tail; back > 0; back--) common.push([before.length - back, after.length - back]);
  return common;
}

/** Pairs each removed line with the added line that is its new version, in order. */
function pair<Line extends KeyedLine>(removed: Line[], added: Line[]): Difference<Line>[] {
  const addedWords = added.map(wordsOf);
  const differences: Difference<Line>[] = [];
  let [from, to] = [0, 0];
  // As many unlike lines as went have come in their place, or else some only went and some only came.
  const passTo = (left: number, right: number): void => {
    const [went, came] = [removed.slice(from, left), added.slice(to, right)];
    if (went.length === came.length)
      for (const [at, before] of went.entries()) differences.push({ before, after: came[at] });
    else {
      for (const before of went) differences.push({ before });
      for (const after of came) differences.push({ after });
    }
    [from, to] = [left, right];
  };
  for (const [at, line] of removed.entries()) {
    const words = wordsOf(line);
    const scores = addedWords.slice(to, to + PAIRING_WINDOW).map((other) => likeness(words, other));
    const best = Math.max(...scores);
    if (best < MIN_LIKENESS) continue;
    passTo(at, to + scores.indexOf(best));
    passTo(from + 1, to + 1);
  }
  passTo(removed.length, added.length);
  return differences;
}

function wordsOf({ text, under }: KeyedLine): Set<string> {
  const words = text.toLowerCase().match(TOKEN) ?? [];
  return new Set([
    ...words.filter((word) => /[\p{L}\p{N}]/u.test(word)),
    ...(words.length < 8 ? under.slice(-1) : []),
  ]);
}

function likeness(words: Set<string>, others: Set<string>): number {
  let shared = 0;
  for (const word of words) shared += Number(others.has(word));
  return (2 * shared) / (words.size + others.size || 1);
}
