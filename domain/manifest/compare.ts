import { isDeepStrictEqual } from "node:util";

/** A podcast's, source's, webhook's or saved search's fields, under the API's names. */
export type ManifestSettings = Record<string, unknown>;

/** One way of telling that an entry of the manifest describes a stored thing. */
export interface PairingRule<Entry, Stored> {
  ofEntry(entry: Entry): string | null;
  ofStored(stored: Stored): string[];
  /** Pairs nothing under a key that several of the entries, or of the stored things, still share. */
  onlyIfAlone?: boolean;
}

/** Tries each identity in turn on what is still unpaired. Entries that share a key are paired in order. */
export function pairUp<Entry, Stored>(
  entries: Entry[],
  stored: Stored[],
  identities: PairingRule<Entry, Stored>[],
): Map<Entry, Stored> {
  const pairs = new Map<Entry, Stored>();
  const unpaired = new Set(stored);
  for (const { ofEntry, ofStored, onlyIfAlone } of identities) {
    const storedByKey = groupByKeys(unpaired, ofStored);
    const waiting = entries.filter((entry) => !pairs.has(entry));
    for (const [key, sameEntries] of groupByKeys(waiting, (entry) => [ofEntry(entry) ?? []].flat())) {
      const candidates = (storedByKey.get(key) ?? []).filter((each) => unpaired.has(each));
      if (onlyIfAlone && (sameEntries.length > 1 || candidates.length > 1)) continue;
      for (const [index, entry] of sameEntries.slice(0, candidates.length).entries()) {
        pairs.set(entry, candidates[index] as Stored);
        unpaired.delete(candidates[index] as Stored);
      }
    }
  }
  return pairs;
}

function groupByKeys<Item>(items: Iterable<Item>, keysOf: (item: Item) => string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)?.push(item);
    }
  }
  return groups;
}

/** The fields of `wanted` that have another value in `present`. An empty list or mapping is the same as null. */
export function differences(wanted: ManifestSettings, present: ManifestSettings): ManifestSettings {
  return Object.fromEntries(
    Object.entries(wanted).filter(
      ([field, value]) => !isDeepStrictEqual(orNull(value), orNull(present[field])),
    ),
  );
}

function orNull(value: unknown): unknown {
  return value === undefined || (typeof value === "object" && Object.keys(value ?? {}).length === 0)
    ? null
    : value;
}
