import { v7 as uuid } from "uuid";
import { DISABLED_BY_USER, ENABLED } from "../policy/failures.ts";
import { hostKey } from "../policy/host-key.ts";
import { headersAfterEdit } from "../policy/source-edit.ts";
import type { SourceSettings } from "../policy/source-settings.ts";
import { ensureHosts } from "./host.ts";
import { type Db, query } from "./query.ts";
import { insertRows } from "./rows.ts";
import { type Recipe, selectorsOf } from "./source.ts";
import type { SourceEdit } from "./source-edit.ts";
import { sql } from "./sql.ts";

export type SourceDraft = SourceEdit & { url: string };

export function recipeOf(draft: SourceDraft): Recipe {
  return {
    url: draft.url,
    type: draft.type ?? "rss",
    headers: headersAfterEdit({ url: draft.url, headers: null }, draft),
    ignoreRobots: draft.ignoreRobots ?? false,
    pollDelaySeconds: draft.pollDelaySeconds ?? null,
    ...selectorsOf(draft),
  };
}

/** Leaves out a draft whose URL its podcast already has, and gives back the others. */
export async function insertSources(
  tx: Db,
  drafts: SourceDraft[],
  settings: SourceSettings,
): Promise<{ id: string; url: string }[]> {
  if (drafts.length === 0) return [];
  const rows = drafts.map((draft) => ({
    id: uuid(),
    ...recipeOf(draft),
    host: hostKey(draft.url, settings.hostOverrides),
    podcastId: draft.podcastId ?? null,
    label: draft.label ?? null,
    tags: draft.tags ?? [],
    pollIntervalMinutes: draft.pollIntervalMinutes ?? null,
    maxFailures: draft.maxFailures ?? null,
    maxBackoffHours: draft.maxBackoffHours ?? null,
    fullText: draft.fullText ?? false,
    ...(draft.enabled === false ? DISABLED_BY_USER : ENABLED),
  }));
  const inserted = await query<{ id: string; url: string }>(
    tx,
    sql`${insertRows("sources", rows)} on conflict do nothing returning id, url`,
  );
  await ensureHosts(
    tx,
    rows.map(({ host }) => host),
  );
  return inserted;
}
