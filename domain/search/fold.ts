/**
 * What NFKC would join to the word beside it: symbols such as ™ and ㎏, fractions, circled numbers, a keycap's
 * frame, and a footnote's number. The 2 of km² and CO₂ is part of its word.
 */
const SET_APART =
  /[[\p{So}\p{Sc}\p{No}\u20e3]--[♯⁰¹²³⁴-⁹₀-₉ⓐ-ⓩⒶ-Ⓩ🄰-🅉\u2e80-\u2fd5]]|[⁰¹²³⁴-⁹](?<=\p{L}{4}.)[⁰¹²³⁴-⁹]*/gv;
/** NFKC would turn these into letters that nobody reads as such. */
const LETTER_LIKE_EMOJI = /[™℠ℹ]|Ⓜ\ufe0f/g;

const CATALAN_DOT = "·(?<=l·)(?=l)";
/** A zero-width space separates words. People type none in Thai and its neighbours, or in Chinese and Japanese. */
const INVISIBLE_BREAK = "\\u200b(?<=[\\u0e00-\\u109f\\u1780-\\u17ff\\u3040-\\u9fff].)";

/**
 * Marks that people leave out when they type. The vowel signs of Indic scripts and Thai, and the voicing marks of
 * Japanese, make another word, so they stay.
 */
const OPTIONAL_MARKS = new RegExp(
  `[${[
    "\\u0300-\\u036f\\u0483-\\u0489\\u1ab0-\\u1aff\\u1dc0-\\u1dff\\u20d0-\\u20ff\\ufe20-\\ufe2f", // accents and stress
    "[\\p{Mn}&&[\\p{scx=Hebrew}\\p{scx=Arabic}\\p{scx=Syriac}]]\\u0640", // vowel points, and the tatweel
    "\\u093c\\u0a3c\\u0951-\\u0954", // the nukta, and Vedic accents
    "ʻʾʿ", // as in Hawaiʻi
    "[\\p{Default_Ignorable_Code_Point}--\\u200b]", // soft hyphens, joiners and direction marks
  ].join("")}]|${CATALAN_DOT}|${INVISIBLE_BREAK}`,
  "gv",
);

/** Only these lose their marks by decomposition. In other scripts a composed letter, such as й, is one of its own. */
const DECOMPOSED = /[[\p{sc=Latin}\p{sc=Greek}ёѐѝآأإۀۂऩऱऴ]--[\0-\x7f]]+/gv;

/** Letters that Unicode does not decompose, and what people type for them. */
const TYPED_AS: Record<string, string> = {
  ...{ ß: "ss", æ: "ae", œ: "oe", þ: "th", ð: "d", đ: "d", ħ: "h", ı: "i", ł: "l", ø: "o", ŧ: "t", ŋ: "n" },
  ...{ ƀ: "b", ɓ: "b", ɖ: "d", ɗ: "d", ǥ: "g", ɨ: "i", ƙ: "k", ʉ: "u", ƴ: "y", ƶ: "z" },
  ...{ ə: "e", ǝ: "e", ɛ: "e", ɔ: "o" },
  ...{ ς: "σ", ٱ: "ا", ة: "ه", ە: "ه", ی: "ي", ک: "ك", ʼ: "'", ʹ: "'", "♯": "#" },
};
const TYPED_OTHERWISE = new RegExp(`[${Object.keys(TYPED_AS).join("")}]`, "g");

const NEEDS_FOLDING = /[^\0-\x7f\u2010-\u2027]/;

/** The text as a person would type it: in lower case, and without the marks that people leave out. */
export function fold(text: string): string {
  if (!NEEDS_FOLDING.test(text)) return text.toLowerCase();
  return text
    .replace(LETTER_LIKE_EMOJI, " ")
    .replace(SET_APART, " $& ")
    .normalize("NFKC")
    .toLowerCase()
    .replace(DECOMPOSED, (letters) => letters.normalize("NFD"))
    .replace(OPTIONAL_MARKS, "")
    .replace(TYPED_OTHERWISE, (letter) => TYPED_AS[letter] as string);
}
