export interface Score {
  precision: number;
  recall: number;
  f1: number;
}

/** The text that was extracted from a page, and the text that people marked as its article. */
export interface Comparison {
  extracted: string;
  expected: string;
}

const SHINGLE_WORDS = 4;

/**
 * The measure of Zyte's article extraction benchmark: precision and recall over runs of four words,
 * each averaged over the pages, and the F1 of the two averages.
 */
export function score(pages: Comparison[]): Score {
  const counts = pages.map(countShingles);
  // A page from which nothing was extracted has no precision. It costs recall only.
  const precision = mean(counts.filter((page) => page.extracted).map((page) => page.shared / page.extracted));
  const recall = mean(counts.filter((page) => page.expected).map((page) => page.shared / page.expected));
  return { precision, recall, f1: (2 * precision * recall) / (precision + recall) || 0 };
}

function countShingles(page: Comparison): { extracted: number; expected: number; shared: number } {
  const extracted = shingles(page.extracted);
  const expected = shingles(page.expected);
  const unmatched = new Map<string, number>();
  for (const shingle of expected) unmatched.set(shingle, (unmatched.get(shingle) ?? 0) + 1);
  let shared = 0;
  for (const shingle of extracted) {
    const left = unmatched.get(shingle) ?? 0;
    if (left > 0) shared++;
    unmatched.set(shingle, left - 1);
  }
  return { extracted: extracted.length, expected: expected.length, shared };
}

/** A text of fewer than four words is one shingle. */
function shingles(text: string): string[] {
  const words = text.match(/[\p{L}\p{N}_]+/gu) ?? [];
  return words
    .slice(0, Math.max(1, words.length - SHINGLE_WORDS + 1))
    .map((_, start) => words.slice(start, start + SHINGLE_WORDS).join(" "));
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}
