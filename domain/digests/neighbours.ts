import { DAY_MS } from "../time.ts";
import { dot, type Vector } from "./vectors.ts";

export interface Point {
  vector: Vector;
  headlineStems: string[];
  time: number;
  /** Its sources. Points of one origin are never paired: a source's articles share a style, and seldom an event. */
  origin: string;
}

export interface Pair<Item> {
  first: Item;
  second: Item;
  similarity: number;
}

interface Entry<Item> {
  point: Item;
  /** A running sum of its similarity to the point that is being looked up. Keeping these in a Map is far slower. */
  estimate: number;
}

/** By stem, the latest points that have it. */
type TermIndex<Item> = Map<string, { entry: Entry<Item>; weight: number }[]>;

export const SAME_EVENT_WITHIN_MS = 3 * DAY_MS;
const MIN_SIMILARITY = 0.15;
/** One shared word, however rare, is a coincidence. Each text that is longer than a headline needs one more. */
const MIN_SHARED_STEMS = 2;
const LONG_FROM_STEMS = 20;

/** These two bound the comparisons for each point, which keeps the work linear. */
const POINTS_PER_STEM = 30;
const CANDIDATES = 12;

/** The pairs that may be reports of one event, the most alike first. `points` are oldest first. */
export function similarPairs<Item extends Point>(points: Item[]): Pair<Item>[] {
  const index: TermIndex<Item> = new Map();
  const pairs: Pair<Item>[] = [];
  for (const second of points) {
    const entry: Entry<Item> = { point: second, estimate: 0 };
    for (const first of candidatesFor(second, index)) {
      const similarity = dot(first.vector, second.vector);
      if (similarity >= MIN_SIMILARITY && shareEnough(first, second))
        pairs.push({ first, second, similarity });
    }
    for (const [stem, weight] of second.vector) {
      const holders = index.get(stem) ?? [];
      if (holders.push({ entry, weight }) > POINTS_PER_STEM) holders.shift();
      index.set(stem, holders);
    }
  }
  return pairs.sort((a, b) => b.similarity - a.similarity);
}

function candidatesFor<Item extends Point>({ vector, origin, time }: Item, index: TermIndex<Item>): Item[] {
  const found: Entry<Item>[] = [];
  for (const [stem, weight] of vector) {
    for (const { entry, weight: other } of index.get(stem) ?? []) {
      if (entry.estimate === 0) found.push(entry);
      entry.estimate += weight * other;
    }
  }
  const candidates = found
    .filter(({ estimate }) => estimate >= MIN_SIMILARITY / 3)
    .filter(({ point }) => point.origin !== origin && time - point.time <= SAME_EVENT_WITHIN_MS)
    .sort((a, b) => b.estimate - a.estimate);
  for (const entry of found) entry.estimate = 0;
  return candidates.slice(0, CANDIDATES).map(({ point }) => point);
}

/** Each must also have a word of the other's headline, or the two share only their background. */
function shareEnough(first: Point, second: Point): boolean {
  const longTexts = [first, second].filter(({ vector }) => vector.size >= LONG_FROM_STEMS).length;
  const shared = [...first.vector.keys()].filter((stem) => second.vector.has(stem));
  const isInHeadline = ({ headlineStems }: Point): boolean =>
    headlineStems.length === 0 || headlineStems.some((stem) => shared.includes(stem));
  return shared.length >= MIN_SHARED_STEMS + longTexts && isInHeadline(first) && isInHeadline(second);
}
