const IDEOGRAPHIC = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー";
/** Scripts that put no space between words. */
const UNSPACED = `${IDEOGRAPHIC}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}`;

const RUNS = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
const PIECES = new RegExp(
  `([${IDEOGRAPHIC}])|([${UNSPACED}])|[^\\s\\u3000-\\u303f，！？${UNSPACED}]{1,40}`,
  "gu",
);

/** Takes a word to be two characters of Chinese or Japanese, or four of Thai and its neighbours. */
function weightOf([, ideograph, letter]: RegExpMatchArray): number {
  if (ideograph !== undefined) return 1 / 2;
  return letter === undefined ? 1 : 1 / 4;
}

export function countWords(text: string): number {
  let words = 0;
  for (const piece of text.matchAll(PIECES)) words += weightOf(piece);
  return Math.ceil(words);
}

/** The text, or its first `limit` words and an ellipsis. */
export function firstWords(text: string, limit: number): string {
  let words = 0;
  for (const piece of text.matchAll(PIECES)) {
    words += weightOf(piece);
    if (words > limit) return `${text.slice(0, piece.index).trimEnd()}…`;
  }
  return text;
}

/** What texts are compared by: words without case or a plural s, and pairs of unspaced characters. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const [run, unspaced] of text.normalize("NFKC").toLowerCase().matchAll(RUNS)) {
    if (unspaced === undefined) {
      terms.push(run.length > 3 && run.endsWith("s") ? run.slice(0, -1) : run);
      continue;
    }
    const characters = [...run];
    if (characters.length === 1) terms.push(run);
    for (let next = 1; next < characters.length; next++)
      terms.push(`${characters[next - 1]}${characters[next]}`);
  }
  return terms;
}
