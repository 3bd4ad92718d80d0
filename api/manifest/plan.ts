import {
  differences,
  type ManifestSettings,
  type PairingRule,
  pairUp,
} from "../../domain/manifest/compare.ts";
import { hostnameOf } from "../../domain/polling/host-key.ts";
import { headersAfterEdit } from "../../domain/polling/source-edit.ts";
import { HIDDEN } from "../../domain/secrets/hide.ts";
import { formatOfUrl } from "../../domain/webhooks/formats.ts";
import type { Podcast } from "../../entities/podcast/entity.ts";
import type { SavedSearch } from "../../entities/saved-search/entity.ts";
import { identityKey } from "../../entities/source/duplicates.ts";
import type { Webhook } from "../../entities/webhook/entity.ts";
import { defaultsOfFormat } from "../webhooks/webhooks.ts";
import { type Installation, type StoredSource, settingsOf } from "./installation.ts";
import { DEFAULTS, type EntryOf, type Manifest, type ManifestSection } from "./schemas.ts";

export interface Mistake {
  /** Such as `sources.3.url`. */
  field: string;
  message: string;
}

export interface SectionPlan<Entry, Stored> {
  create: { entry: Entry; place: string }[];
  update: { entry: Entry; place: string; stored: Stored; edit: ManifestSettings }[];
  delete: Stored[];
}

export interface Plan {
  podcasts: SectionPlan<EntryOf<"podcasts">, Podcast>;
  sources: SectionPlan<EntryOf<"sources">, StoredSource>;
  webhooks: SectionPlan<EntryOf<"webhooks">, Webhook>;
  searches: SectionPlan<EntryOf<"searches">, SavedSearch>;
  mistakes: Mistake[];
}

interface Rules<Entry, Stored> {
  /** No two entries may have the same. Null is free for any number. */
  uniqueKey(entry: Entry): string | null;
  identities: PairingRule<Entry, Stored>[];
  /** What has to change, where `stored` is null for a new thing. It also reports the entry's mistakes. */
  edit(entry: Entry, stored: Stored | null, report: ReportMistake): ManifestSettings;
}

type ReportMistake = (field: string, message: string) => void;

/** What it takes to make the installation match the manifest. */
export function planFor(manifest: Manifest, installation: Installation, prune: boolean): Plan {
  const mistakes: Mistake[] = [];
  const podcasts = new PodcastNames(manifest, installation, prune);

  function plan<Entry, Stored>(
    section: ManifestSection,
    entries: Entry[],
    stored: Stored[],
    rules: Rules<Entry, Stored>,
  ): SectionPlan<Entry, Stored> {
    const pairs = pairUp(entries, stored, rules.identities);
    const kept = new Set(pairs.values());
    const result: SectionPlan<Entry, Stored> = {
      create: [],
      update: [],
      delete: prune ? stored.filter((each) => !kept.has(each)) : [],
    };
    const keys = new Set<string>();
    for (const [index, entry] of entries.entries()) {
      const place = `${section}.${index}`;
      const key = rules.uniqueKey(entry);
      if (key !== null && keys.has(key)) mistakes.push({ field: place, message: "repeats an earlier entry" });
      if (key !== null) keys.add(key);

      const paired = pairs.get(entry) ?? null;
      const edit = rules.edit(entry, paired, (field, message) =>
        mistakes.push({ field: `${place}.${field}`, message }),
      );
      if (paired === null) result.create.push({ entry, place });
      else if (Object.keys(edit).length > 0) result.update.push({ entry, place, stored: paired, edit });
    }
    return result;
  }

  return {
    podcasts: plan("podcasts", manifest.podcasts ?? [], installation.podcasts, podcastRules(podcasts)),
    sources: plan(
      "sources",
      manifest.sources ?? [],
      installation.sources,
      sourceRules(podcasts, installation),
    ),
    webhooks: plan("webhooks", manifest.webhooks ?? [], installation.webhooks, webhookRules(podcasts)),
    searches: plan("searches", manifest.searches ?? [], installation.searches, searchRules(podcasts)),
    mistakes,
  };
}

/** A manifest refers to podcasts by name. */
class PodcastNames {
  private readonly nameById: Map<string, string>;
  private readonly storedCounts = new Map<string, number>();
  private readonly listed: Set<string>;

  constructor(
    manifest: Manifest,
    { podcasts }: Installation,
    private readonly prune: boolean,
  ) {
    this.nameById = new Map(podcasts.map(({ id, name }) => [id, name]));
    for (const { name } of podcasts) this.storedCounts.set(name, (this.storedCounts.get(name) ?? 0) + 1);
    this.listed = new Set(manifest.podcasts?.map(({ name }) => name));
  }

  of({ podcastId }: { podcastId: string | null }): string | null {
    return this.nameById.get(podcastId ?? "") ?? null;
  }

  check(name: string | null | undefined, field: string, report: ReportMistake): void {
    if (!name) return;
    const stored = this.storedCounts.get(name) ?? 0;
    const quoted = JSON.stringify(name);
    if (stored > 1) report(field, `${stored} podcasts are named ${quoted}. Rename or remove all but one`);
    else if (this.listed.has(name)) return;
    else if (stored === 0) report(field, `no podcast is named ${quoted}`);
    else if (this.prune) report(field, `pruning would remove the podcast ${quoted}. List it under podcasts`);
  }
}

function podcastRules(podcasts: PodcastNames): Rules<EntryOf<"podcasts">, Podcast> {
  return {
    uniqueKey: ({ name }) => name,
    identities: [{ ofEntry: ({ name }) => name, ofStored: ({ name }) => [name] }],
    edit(entry, stored, report) {
      podcasts.check(entry.name, "name", report);
      return differences({ ...DEFAULTS.podcasts, ...entry }, settingsOf("podcasts", stored ?? {}));
    },
  };
}

function sourceRules(
  podcasts: PodcastNames,
  { sources }: Installation,
): Rules<EntryOf<"sources">, StoredSource> {
  const key = (podcast: string | null | undefined, identity: string): string =>
    JSON.stringify([podcast ?? null, identity]);
  const uniqueKey = (entry: EntryOf<"sources">): string => key(entry.podcast, identityKey(entry));
  const keysUnder = (stored: StoredSource, urls: string[]): string[] =>
    urls.map((url) => key(podcasts.of(stored), identityKey({ ...stored.settings, url })));
  const movedFrom = new Set(sources.flatMap((stored) => keysUnder(stored, stored.previousUrls)));

  return {
    uniqueKey,
    identities: [
      { ofEntry: uniqueKey, ofStored: (stored) => keysUnder(stored, [stored.url]) },
      { ofEntry: uniqueKey, ofStored: (stored) => keysUnder(stored, stored.previousUrls) },
      // The one source of a URL that is left has had its selectors changed.
      {
        ofEntry: ({ podcast, url }) => key(podcast, url),
        ofStored: (stored) =>
          [stored.url, ...stored.previousUrls].map((url) => key(podcasts.of(stored), url)),
        onlyIfAlone: true,
      },
    ],
    edit(entry, stored, report) {
      podcasts.check(entry.podcast, "podcast", report);
      if (stored === null && movedFrom.has(uniqueKey(entry)))
        report("url", "has moved to the URL of another entry. Remove one of the two");
      const headers = headersOf(entry, stored, report);
      // A source that has moved stays at its new URL.
      const { url, podcast, authorization, ...wanted } = { ...DEFAULTS.sources, ...entry, headers };
      if (stored !== null && headers !== null && hostnameOf(stored.url) !== hostnameOf(url))
        report("url", `has moved to ${hostnameOf(stored.url)}. Give the new URL if the headers may go there`);
      return differences(wanted, stored?.settings ?? {});
    },
  };
}

function webhookRules(podcasts: PodcastNames): Rules<EntryOf<"webhooks">, Webhook> {
  const nameKey = ({ name }: { name?: string | null }): string | null => name?.toLowerCase() ?? null;
  const ifUnnamed = ({ name, url }: Webhook): string[] => (name === null ? [url] : []);
  return {
    uniqueKey: nameKey,
    identities: [
      { ofEntry: nameKey, ofStored: (stored) => [nameKey(stored) ?? []].flat() },
      { ofEntry: ({ name, url }) => (name ? null : url.url), ofStored: ifUnnamed },
      // A webhook has been given a name, or has lost it.
      { ofEntry: ({ url }) => url.url, ofStored: ifUnnamed, onlyIfAlone: true },
      {
        ofEntry: ({ name, url }) => (name ? null : url.url),
        ofStored: ({ url }) => [url],
        onlyIfAlone: true,
      },
    ],
    edit({ url: address, ...entry }, stored, report) {
      podcasts.check(entry.podcast, "podcast", report);
      const headers = headersOf({ url: address.url, headers: entry.headers }, stored, report);
      const format = entry.format ?? formatOfUrl(address.url);
      const wanted = { ...DEFAULTS.webhooks, ...defaultsOfFormat(format), ...entry, headers, url: address };
      if (stored === null) return wanted;
      // An export cannot show the URL's user and password, so a URL without them keeps them.
      const url = { url: stored.url, authorization: address.authorization && stored.authorization };
      return differences(wanted, { ...settingsOf("webhooks", stored), url, podcast: podcasts.of(stored) });
    },
  };
}

function searchRules(podcasts: PodcastNames): Rules<EntryOf<"searches">, SavedSearch> {
  const nameKey = ({ name }: { name: string }): string => name.toLowerCase();
  return {
    uniqueKey: nameKey,
    identities: [{ ofEntry: nameKey, ofStored: (stored) => [nameKey(stored)] }],
    edit(entry, stored, report) {
      podcasts.check(entry.podcast, "podcast", report);
      const present = stored && { ...settingsOf("searches", stored), podcast: podcasts.of(stored) };
      return differences({ ...DEFAULTS.searches, ...entry }, present ?? {});
    },
  };
}

type UrlWithHeaders = Parameters<typeof headersAfterEdit>[0];

/** The headers that the entry asks for, where `[hidden]` stands for the stored value. */
function headersOf(
  entry: Pick<UrlWithHeaders, "url"> & Parameters<typeof headersAfterEdit>[1],
  stored: UrlWithHeaders | null,
  report: ReportMistake,
): UrlWithHeaders["headers"] {
  const before = stored ?? { url: entry.url, headers: null };
  const headers = headersAfterEdit(before, { ...entry, headers: entry.headers ?? null });
  for (const [name, value] of Object.entries(entry.headers ?? {}))
    if (value === HIDDEN && headers?.[name] === undefined)
      report(`headers.${name}`, "has no stored value to keep");
  return headers;
}
