import type { ManifestSettings } from "../../domain/manifest/compare.ts";
import { type Podcast, PodcastEntity } from "../../entities/podcast/entity.ts";
import { type SavedSearch, SavedSearchEntity } from "../../entities/saved-search/entity.ts";
import type { Source } from "../../entities/source/entity.ts";
import { matching } from "../../entities/source/filter.ts";
import { readInBatches } from "../../entities/source/list.ts";
import { type Webhook, WebhookEntity } from "../../entities/webhook/entity.ts";
import { bytesIn, MB } from "../../platform/db/batch.ts";
import type { Db } from "../../platform/db/query.ts";
import { Problem } from "../http/problem.ts";
import { sourcesSeenBy } from "../views/source.ts";
import { DEFAULTS, type ManifestSection } from "./schemas.ts";

const MAX_SOURCE_BYTES = 128 * MB;

export interface StoredSource extends Pick<Source, "id" | "url" | "previousUrls" | "podcastId" | "headers"> {
  settings: ManifestSettings;
  /** As a read-only key sees them. */
  shown: Pick<Source, "url" | "label">;
}

/** All that a manifest describes, oldest first. */
export interface Installation {
  podcasts: Podcast[];
  sources: StoredSource[];
  webhooks: Webhook[];
  searches: SavedSearch[];
}

export async function loadInstallation(db: Db): Promise<Installation> {
  const oldestFirst = { orderBy: { id: "asc" } } as const;
  const podcasts = (await db.findAll(PodcastEntity, oldestFirst)) as Podcast[];
  return {
    // As in a manifest, an accent is the same whether it was saved with its letter or after it.
    podcasts: podcasts.map((podcast) => ({ ...podcast, name: podcast.name.normalize() })),
    sources: await loadSources(db),
    webhooks: (await db.findAll(WebhookEntity, oldestFirst)) as Webhook[],
    searches: (await db.findAll(SavedSearchEntity, oldestFirst)) as SavedSearch[],
  };
}

async function loadSources(db: Db): Promise<StoredSource[]> {
  const sources: StoredSource[] = [];
  let bytes = 0;
  for await (const batch of readInBatches(db, matching({}))) {
    const shown = await sourcesSeenBy(db, batch, false);
    for (const [index, source] of (await sourcesSeenBy(db, batch, true)).entries()) {
      const { id, url, previousUrls, podcastId, disabledBy } = source;
      const { headers } = batch[index] as Source;
      // A source that its failures have disabled is still wanted, and a manifest must not enable it again and again.
      const settings = { ...settingsOf("sources", source), headers, enabled: disabledBy !== "user" };
      const { url: shownUrl, label } = shown[index] as Source;
      sources.push({ id, url, previousUrls, podcastId, headers, settings, shown: { url: shownUrl, label } });
      bytes += bytesIn(sources.at(-1));
    }
    if (bytes > MAX_SOURCE_BYTES)
      throw new Problem(
        413,
        `The stored sources have over ${MAX_SOURCE_BYTES / MB} MB of settings, too much for one manifest.`,
      );
  }
  return sources;
}

/** The fields of a stored thing that a manifest can set. */
export function settingsOf(section: ManifestSection, stored: object): ManifestSettings {
  return Object.fromEntries(Object.entries(stored).filter(([field]) => field in DEFAULTS[section]));
}
