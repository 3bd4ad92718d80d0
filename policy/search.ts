/**
 * Text is split into terms here rather than by PostgreSQL, whose parser depends on the server's
 * locale, finds no words in scripts without spaces, and throws on a text that is too long.
 */

const UNSPACED =
  "\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const LETTER = "\\p{L}\\p{N}\\p{M}";
const RUN = new RegExp(`([[${LETTER}]&&[${UNSPACED}]]+)|[[${LETTER}]--[${UNSPACED}]]+|\\f`, "gv");

/** PostgreSQL's limits on a `tsvector`: under 1 MB, and so many positions in all and for one term. */
const MAX_BYTES = 1_000_000;
const MAX_POSITION = 16_383;
const MAX_POSITIONS_OF_A_TERM = 255;
const MAX_TERM_LENGTH = 100;
const MAX_QUERY_TERMS = 200;

/** A `tsvector` literal. A form feed parts two fields, so that no phrase spans them. */
export function documentTerms(text: string): string {
  const positions = new Map<string, number[]>();
  let position = 0;
  let bytes = 0;

  for (const [run, unspaced] of fold(text).matchAll(RUN)) {
    for (const term of unspaced === undefined ? [run.slice(0, MAX_TERM_LENGTH)] : pairs(run)) {
      position += 1;
      if (term === "\f") continue;
      let places = positions.get(term);
      if (places === undefined) {
        // A term costs its bytes, an entry, padding and a count.
        bytes += Buffer.byteLength(term) + 7;
        if (bytes > MAX_BYTES) return literal(positions);
        places = [];
        positions.set(term, places);
      }
      if (position <= MAX_POSITION && places.length < MAX_POSITIONS_OF_A_TERM) {
        places.push(position);
        bytes += 2;
      }
    }
  }
  return literal(positions);
}

/**
 * A `tsquery` literal for words, "quoted phrases", -exclusions and OR, or null for a text with no
 * word in it. Terms hold only letters and digits, so no text can be read as an operator.
 */
export function queryTerms(text: string): string | null {
  const groups: string[][] = [];
  let afterOr = false;
  const parts = text.replace(/[“”„＂]/g, '"').matchAll(/(-?)(?:"([^"]*)"?|([^\s"]+))/g);

  let budget = MAX_QUERY_TERMS;
  for (const [, minus, phrase, word] of parts) {
    if (word === "OR" && minus === "" && groups.length > 0) {
      afterOr = true;
      continue;
    }
    const terms = sequence(phrase ?? word ?? "").slice(0, budget);
    budget -= terms.length;
    if (terms.length === 0) continue;
    const clause = `${minus === "" ? "" : "!"}(${terms.join(phrase === undefined ? " & " : " <-> ")})`;
    if (afterOr) groups.at(-1)?.push(clause);
    else groups.push([clause]);
    afterOr = false;
  }
  return groups.length === 0 ? null : groups.map((group) => `(${group.join(" | ")})`).join(" & ");
}

/** The last character of an unspaced run may be followed by anything in the text, so it is a prefix. */
function sequence(text: string): string[] {
  const runs = [...fold(text).matchAll(RUN)].filter(([run]) => run !== "\f");
  return runs.flatMap(([run, unspaced], index) => {
    if (unspaced === undefined) return [quoted(run.slice(0, MAX_TERM_LENGTH))];
    const terms = pairs(run).map(quoted);
    const last = `${terms.pop()}:*`;
    return terms.length > 0 && index === runs.length - 1 ? terms : [...terms, last];
  });
}

/** Each character with the next, and the last by itself. */
function pairs(run: string): string[] {
  const characters = [...run];
  return characters.map((character, index) => character + (characters[index + 1] ?? ""));
}

/** Lower case, without the accents of Latin, Greek and Cyrillic. */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\u00ad]/g, "")
    .toLowerCase()
    .replaceAll("ς", "σ")
    .normalize("NFC");
}

function quoted(term: string): string {
  return `'${term.toWellFormed()}'`;
}

function literal(positions: Map<string, number[]>): string {
  return [...positions]
    .map(([term, places]) => quoted(term) + (places.length > 0 ? `:${places}` : ""))
    .join(" ");
}
