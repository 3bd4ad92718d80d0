import type { Values } from "../reading/article.ts";
import { type Change, changedLines } from "../watching/change.ts";
import { fold } from "./fold.ts";
import { type Phrase, type Scope, TEXT_FIELDS } from "./query.ts";
import { piecesOf, termsOf } from "./terms.ts";
import { comparableUrl, trigrams } from "./url.ts";
import { valueTerms } from "./values.ts";

/**
 * A query looks at an article's terms, written in order with a space on each side, and finds a phrase as a
 * substring of them. Two spaces stand between two fields, so no phrase spans them. The index stores this text, and
 * a filter makes it in memory, so the two agree.
 */

export interface Searchable {
  url: string | null;
  title: string | null;
  author: string | null;
  categories: string[];
  contentText: string | null;
  summary: string | null;
  change?: Change | null;
  values?: Values | null;
}

/** A field's terms are written a second time, each with a prefix, so that the index can look them up by field. */
const PREFIXES: Record<Scope | "url", string> = {
  any: "",
  title: "=",
  author: "@",
  category: "%",
  added: "+",
  removed: "~",
  url: "/",
};

/** Later terms are written once each and apart, so they are found only singly. */
const MAX_PHRASE_TERMS = 100_000;
/** Bytes of different terms. Together they stay under PostgreSQL's limit of 1 MB for a `tsvector`. */
const MAX_BYTES = {
  any: 800_000,
  added: 60_000,
  removed: 60_000,
  title: 20_000,
  author: 20_000,
  category: 20_000,
};
/** Later lines of a change are read as one text, which is quicker. */
const MAX_SEPARATE_LINES = 1_000;
/** What a term costs in a `tsvector` besides its own bytes. */
const TERM_OVERHEAD = 5;
const MAX_BYTES_PER_CHARACTER = 20;

const NON_JOINER = "\u200c";

export function prefixed(scope: Scope | "url", term: string): string {
  return PREFIXES[scope] + term;
}

/** What the terms of an article hold if it has the phrase. */
export function phraseText({ scope, terms, isPrefix }: Phrase): string {
  return ` ${terms.map((term) => prefixed(scope, term)).join(" ")}${isPrefix ? "" : " "}`;
}

/** What the search index stores of an article. */
export function indexedTerms(article: Searchable): string {
  const scopes = [...TEXT_FIELDS, "any" as const].map((scope) => termsIn(article, scope));
  const ofUrl = new Set(trigrams(comparableUrl(article.url ?? "")).map((piece) => prefixed("url", piece)));
  const values = valueTerms(article.values).map((term) => ` ${term} `);
  return [...scopes, ...values].join("") + [...ofUrl].join(" ");
}

export function termsIn(article: Searchable, scope: Scope): string {
  const texts = textsIn(article, scope);
  const writer = new TermWriter(scope, texts);
  let all = "";
  for (const text of texts) {
    let words = "";
    let symbols = "";
    for (const terms of termsOf(text)) {
      words += writer.write(terms.words);
      symbols += writer.write(terms.symbols);
      if (writer.isFull) break;
    }
    // A summary is often the content again, which need not be stored twice.
    for (const field of [words, symbols]) if (field !== "" && !all.includes(`${field} `)) all += `${field} `;
  }
  return all;
}

/**
 * The texts of `termsIn`, folded but not split, which is quicker. A term of ASCII letters and digits
 * is part of this, if the article has it.
 */
export function foldedIn(article: Searchable, scope: Scope): string {
  return textsIn(article, scope).flatMap(piecesOf).map(fold).join(" ");
}

/** Puts a space and the scope's prefix before each term, and keeps to the limits. */
class TermWriter {
  private readonly start: string;
  private readonly distinct = new Set<string>();
  /** Most texts are too short to reach a limit, and are written without counting. */
  private readonly isShort: boolean;
  private bytesLeft: number;
  private count = 0;

  constructor(scope: Scope, texts: string[]) {
    this.start = ` ${PREFIXES[scope]}`;
    this.bytesLeft = MAX_BYTES[scope];
    this.isShort =
      texts.reduce((sum, text) => sum + text.length, 0) * MAX_BYTES_PER_CHARACTER < this.bytesLeft;
  }

  get isFull(): boolean {
    return this.bytesLeft < 0;
  }

  write(terms: string[]): string {
    if (this.isShort) return terms.length === 0 ? "" : this.start + terms.join(this.start);
    let written = "";
    for (const term of terms) {
      const isNew = !this.distinct.has(term);
      if (isNew) this.bytesLeft -= Buffer.byteLength(term) + TERM_OVERHEAD;
      if (this.isFull) break;
      if (isNew) this.distinct.add(term);
      if (this.count++ < MAX_PHRASE_TERMS) written += this.start + term;
      else if (isNew) written += ` ${this.start}${term}`;
    }
    return written;
  }
}

function textsIn(article: Searchable, scope: Scope): string[] {
  const { title, author, categories, contentText, summary, change } = article;
  if (scope === "added" || scope === "removed") {
    const lines = change ? changedLines(change, scope) : [];
    return [...lines.slice(0, MAX_SEPARATE_LINES), lines.slice(MAX_SEPARATE_LINES).join("\n")].filter(
      Boolean,
    );
  }
  const texts = {
    title: [title],
    author: [author],
    category: categories,
    any: [title, author, ...categories, contentText, summary],
  }[scope];
  // Persian words are typed with a space for a non-joiner, or with nothing.
  return texts.flatMap((text) =>
    text?.includes(NON_JOINER) ? [text, text.replaceAll(NON_JOINER, " ")] : (text ?? []),
  );
}
