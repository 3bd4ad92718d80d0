import { fold } from "./fold.ts";
import type { Phrase } from "./query.ts";

/**
 * Text is split into terms here rather than by PostgreSQL, whose parser depends on the server's
 * locale, finds no words in scripts without spaces, and throws on a text that is too long.
 */

const SOUTHEAST_ASIAN = "\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const UNSPACED = `[[\\p{L}\\p{N}]&&[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Hangul}${SOUTHEAST_ASIAN}]]`;
const SPACED = `[[\\p{L}\\p{N}]--${UNSPACED}]`;
/** C++, C# and F#, but not the p of `/p#comments`. */
const LANGUAGE_NAME = "[a-z](?:\\+\\+|#(?![a-z]))";
const WORD = new RegExp(`${LANGUAGE_NAME}|${SPACED}[${SPACED}\\p{M}]*|${UNSPACED}[${UNSPACED}\\p{M}]*`, "gv");
/** The same words, several times faster, in a text of ASCII and common punctuation. */
const ASCII_WORD = new RegExp(`${LANGUAGE_NAME}|[a-z0-9]+`, "g");
const BEYOND_ASCII_WORDS = /[^\0-\x7f\u2010-\u2027]/;
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, "v");
const GAP_IN_UNSPACED = new RegExp(`(?<=${UNSPACED}\\p{M}*) (?=${UNSPACED})`, "gv");
const CHARACTER_WITH_MARKS = /.\p{M}{0,8}/gu;
const SOUTHEAST_ASIAN_LETTER = new RegExp(`^[${SOUTHEAST_ASIAN}]`, "u");

/** A flag, a joined emoji such as 🧑‍🚒, or one symbol. A minus sign and a fraction's slash are punctuation. */
const SYMBOL =
  /\p{RI}{2}|\p{ExtPict}(?:[\u{e0020}-\u{e007f}]{1,8}|(?:\u200d\p{ExtPict}){0,8})|[[\p{So}\p{Sc}\p{Sm}]--[+<=>\|~−⁄♯\ufffc\ufffd]]/gv;
/** Colour and skin tone make no other emoji. */
const EMOJI_STYLE = /[\ufe0e\ufe0f\p{Emoji_Modifier}]/gu;
const MAY_HAVE_SYMBOLS = /[^\0-#%-\x7f\u2010-\u2027]/;

/**
 * Up to 10,000 characters, ending between two words unless one word fills them all. A text is read in
 * such pieces because a run of millions of letters overflows the stack of `WORD`, and normalising a run of
 * accents takes quadratic time.
 */
const PIECE = /.{1,10000}$|.{0,9999}[[\s\p{P}]--[#·]]|.{1,10000}/gsv;
const PIECE_LENGTH = 10_000;

const MAX_TERM_LENGTH = 100;

/** Symbols are kept apart from words, so that the phrase "night ferry" finds "Night ⛴️ ferry". */
interface Terms {
  words: string[];
  symbols: string[];
}

type Spelling = Pick<Phrase, "terms" | "isPrefix">;

/** A text's terms in order, a piece of the text at a time. No term holds a space. */
export function* termsOf(text: string): Generator<Terms> {
  for (const piece of piecesOf(text)) yield termsOfPiece(piece);
}

export function piecesOf(text: string): string[] {
  return text.length <= PIECE_LENGTH ? [text] : (text.match(PIECE) ?? []);
}

function termsOfPiece(piece: string): Terms {
  const folded = fold(piece);
  const words = BEYOND_ASCII_WORDS.test(folded)
    ? (folded.match(WORD) ?? []).flatMap(splitWord)
    : (folded.match(ASCII_WORD) ?? []).map(shortened);
  return { words, symbols: MAY_HAVE_SYMBOLS.test(piece) ? symbolsOf(piece) : [] };
}

/** The ways in which an article may spell the words of a query, and the symbols that it must have too. */
export function termsOfQuery(text: string): { spellings: Spelling[]; symbols: string[] } {
  const runs = fold(text).match(WORD) ?? [];
  if (runs.length === 0) return { spellings: [], symbols: symbolsOf(text) };
  // Korean and Japanese writers differ on where a space or a dot goes, so "한국 경제" also finds "한국경제".
  const joined = runs.join(" ").replace(GAP_IN_UNSPACED, "").split(" ");
  return {
    spellings: (joined.length < runs.length ? [runs, joined] : [runs]).map(spellingOf),
    // People write a name with or without its ™.
    symbols: symbolsOf(text.replace(/[™®©℠]/g, "")),
  };
}

/** In an article an unspaced run may go on, so the query's last character is only the start of a pair. */
function spellingOf(runs: string[]): Spelling {
  const terms = runs.flatMap(splitWord);
  const lastRun = runs.at(-1) ?? "";
  if (!STARTS_UNSPACED.test(lastRun)) return { terms, isPrefix: false };
  const isOneCharacter = splitWord(lastRun).length === 1;
  return { terms: isOneCharacter ? terms : terms.slice(0, -1), isPrefix: isOneCharacter };
}

/** A symbol that only spells letters, as ㎏ does, is read as those letters. */
function symbolsOf(text: string): string[] {
  const symbols = text.normalize("NFC").replace(EMOJI_STYLE, "").match(SYMBOL) ?? [];
  return symbols.flatMap((symbol) =>
    /\p{ExtPict}|℠/u.test(symbol) ? symbol : (symbol.normalize("NFKC").match(SYMBOL) ?? []),
  );
}

/** A script without spaces gives each character with the next, and the last by itself. */
function splitWord(run: string): string | string[] {
  if (run < "\u0e00" || !STARTS_UNSPACED.test(run)) return shortened(run);
  // A vowel or tone mark makes another word, so the dot keeps a bare letter from being the start of a marked one.
  const characters = (run.match(CHARACTER_WITH_MARKS) ?? []).map((character) =>
    SOUTHEAST_ASIAN_LETTER.test(character) ? `${character}.` : character,
  );
  return characters.map((character, index) => character + (characters[index + 1] ?? ""));
}

function shortened(word: string): string {
  return word.length > MAX_TERM_LENGTH ? word.slice(0, MAX_TERM_LENGTH).toWellFormed() : word;
}
