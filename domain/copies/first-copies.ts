import { isCopy } from "./is-copy.ts";
import { type Likeness, type Trait, withoutBoilerplate } from "./likeness.ts";

/** An article is compared only with the latest few under each of its keys, however many share one. */
export const CANDIDATES_PER_KEY = 4;

/** An article and its copies. As in a digest, it takes at most one article from each source. */
export interface CopyGroup {
  firstId: string;
  sourceIds: Set<string>;
}

/** An article that later ones are compared with. */
interface CopyCandidate extends Likeness {
  group: CopyGroup;
}

/** The articles that are listed under one key. */
export interface KeyList {
  /** The newest article's position. Positions count from 1. */
  lastPosition: number;
  /** Newest first. */
  latest: CopyCandidate[];
}

/** A new article, which is to be compared with the earlier ones. */
export interface Arrival {
  id: string;
  likeness: Likeness;
  keys: number[];
  /** The traits that its source is known to repeat. */
  boilerplate: Trait[];
}

interface Placement {
  copyOf: string | null;
  /** The keys under which it is listed, and its position in each list. */
  keys: number[];
  positions: number[];
}

/**
 * Says whose copy a new article is, and adds it to `lists` so that the next one is compared with it too. A copy is
 * listed only under the keys that do not lead to its group yet, so a story that many feeds carry costs no more.
 */
export function placeArrival(arrival: Arrival, lists: Map<number, KeyList>): Placement {
  const { id, likeness } = arrival;
  const latestUnder = (key: number): CopyCandidate[] => lists.get(key)?.latest ?? [];
  const joined = groupOf(arrival, [...new Set(arrival.keys.flatMap(latestUnder))]);
  const group = joined ?? { firstId: id, sourceIds: new Set() };
  group.sourceIds.add(likeness.sourceId);

  const candidate = { group, ...likeness };
  const keys = arrival.keys.filter((key) => latestUnder(key).every((each) => each.group !== group));
  const positions = keys.map((key) => {
    const lastPosition = (lists.get(key)?.lastPosition ?? 0) + 1;
    lists.set(key, {
      lastPosition,
      latest: [candidate, ...latestUnder(key).slice(0, CANDIDATES_PER_KEY - 1)],
    });
    return lastPosition;
  });
  return { copyOf: joined?.firstId ?? null, keys, positions };
}

function groupOf({ likeness, boilerplate }: Arrival, candidates: CopyCandidate[]): CopyGroup | undefined {
  const lacksThisSource = ({ group }: CopyCandidate): boolean => !group.sourceIds.has(likeness.sourceId);
  if (!candidates.some(lacksThisSource)) return undefined;
  const [own, ...others] = withoutBoilerplate([likeness, ...candidates]) as [Likeness, ...CopyCandidate[]];
  for (const trait of boilerplate) own[trait] = null;
  return others.find((each) => lacksThisSource(each) && isCopy(each, own))?.group;
}
