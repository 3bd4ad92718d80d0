import type { Excerpt } from "./material.ts";
import { termsOf } from "./words.ts";

const TRACKING = /^(utm_|at_|mc_|ns_)|^(fbclid|gclid|ref|cmpid|ocid)$/i;
const OPENING_LENGTH = 1000;
const SHINGLE_TERMS = 3;

/** Less than this, as in "Weekly update" or "Read more", is shared by unrelated articles. */
const MIN_TITLE_TERMS = 4;
const MIN_SHINGLES = 12;

/** What a copy of an article would share with it. A trait that says too little is null. */
export interface Likeness {
  address: string | null;
  title: string | null;
  /** Hashes of the opening's runs of terms, ascending. */
  shingles: number[] | null;
}

export function likenessOf({ url, title, text }: Excerpt): Likeness {
  const titleTerms = termsOf(title ?? "");
  const shingles = shinglesOf(termsOf(text.slice(0, OPENING_LENGTH)));
  return {
    address: addressOf(url),
    title: titleTerms.length >= MIN_TITLE_TERMS ? titleTerms.join(" ") : null,
    shingles: shingles.length >= MIN_SHINGLES ? shingles : null,
  };
}

/** The share of the shorter opening that is also in the longer, since one feed may carry only a teaser. */
export function overlap(first: number[], second: number[]): number {
  let shared = 0;
  let place = 0;
  for (const hash of first) {
    while ((second[place] ?? Infinity) < hash) place++;
    if (second[place] === hash) shared++;
  }
  return shared / Math.min(first.length, second.length);
}

function addressOf(given: string | null): string | null {
  const url = URL.parse(given ?? "");
  if (url === null) return null;
  const query = [...url.searchParams].filter(([name]) => !TRACKING.test(name)).sort();
  const place = url.hash.includes("=") ? "" : url.hash;
  return JSON.stringify([url.host.replace(/^www\./, ""), url.pathname.replace(/\/$/, ""), query, place]);
}

function shinglesOf(terms: string[]): number[] {
  const hashes = new Set<number>();
  for (let end = SHINGLE_TERMS; end <= terms.length; end++)
    hashes.add(fnv1a(terms.slice(end - SHINGLE_TERMS, end).join(" ")));
  return [...hashes].sort((a, b) => a - b);
}

function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (let place = 0; place < text.length; place++)
    hash = Math.imul(hash ^ text.charCodeAt(place), 0x01000193);
  return hash;
}
