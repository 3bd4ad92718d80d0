import { DAY_MS } from "../policy/time.ts";
import { type Likeness, likenessOf, overlap } from "./likeness.ts";
import type { Excerpt } from "./material.ts";

/** Copies of one story, at most one from each source. The first has the longest text. */
export type Story = [Excerpt, ...Excerpt[]];

const MIN_OVERLAP = 0.8;
const SAME_TITLE_WITHIN_MS = 2 * DAY_MS;

/** An article is compared only with the latest few that share a key with it, which keeps the work linear. */
const SHINGLE_KEYS = 24;
const CANDIDATES_PER_KEY = 4;

interface Copy extends Likeness {
  article: Excerpt;
}

export function mergeCopies(articles: Excerpt[]): Story[] {
  const oldestFirst = articles.toSorted((a, b) => +a.datedAt - +b.datedAt || (a.id < b.id ? -1 : 1));
  const stories: Map<string, Excerpt>[] = [];
  const index = new Map<string | number, { copy: Copy; story: Map<string, Excerpt> }[]>();

  for (const copy of withoutBoilerplate(oldestFirst)) {
    const { article, address, title, shingles } = copy;
    const keys = [address, title, ...(shingles?.slice(0, SHINGLE_KEYS) ?? [])].filter((key) => key !== null);
    const candidates = new Set(keys.flatMap((key) => index.get(key) ?? []));
    const match = [...candidates].find(
      (seen) => !seen.story.has(article.sourceId) && isCopy(seen.copy, copy),
    );

    const entry = { copy, story: match?.story ?? new Map<string, Excerpt>() };
    if (match === undefined) stories.push(entry.story);
    entry.story.set(article.sourceId, article);
    for (const key of keys)
      index.set(key, [entry, ...(index.get(key) ?? []).slice(0, CANDIDATES_PER_KEY - 1)]);
  }
  return stories.map((story) => [...story.values()].sort((a, b) => b.text.length - a.text.length) as Story);
}

function isCopy(earlier: Copy, later: Copy): boolean {
  const isRecent = +later.article.datedAt - +earlier.article.datedAt <= SAME_TITLE_WITHIN_MS;
  return (
    (earlier.address !== null && earlier.address === later.address) ||
    (earlier.title !== null && earlier.title === later.title && isRecent) ||
    (earlier.shingles !== null &&
      later.shingles !== null &&
      overlap(earlier.shingles, later.shingles) >= MIN_OVERLAP)
  );
}

/** What one source repeats, such as a link to its home page or a paywall's notice, marks no story. */
function withoutBoilerplate(articles: Excerpt[]): Copy[] {
  const copies = articles.map((article): Copy => ({ article, ...likenessOf(article) }));
  for (const trait of ["address", "title", "shingles"] as const) {
    const firsts = new Map<string, Copy>();
    for (const copy of copies) {
      const key = `${copy.article.sourceId} ${copy[trait]}`;
      const first = firsts.get(key);
      if (first === undefined) firsts.set(key, copy);
      else first[trait] = copy[trait] = null;
    }
  }
  return copies;
}
