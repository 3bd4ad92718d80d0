import { SELECTOR_NAMES } from "../parse/selector.ts";
import { nextPollAt } from "../policy/due.ts";
import { hostKey } from "../policy/host-key.ts";
import { type AddressEdit, headersAfterEdit, healthAfterEdit } from "../policy/source-edit.ts";
import type { SourceSettings } from "../policy/source-settings.ts";
import { moveArticles } from "./article-write.ts";
import { dropScheduledErrands, restartErrands } from "./errand.ts";
import { ensureHosts, reviseLastVisits } from "./host.ts";
import { type Db, query } from "./query.ts";
import { updateRows } from "./rows.ts";
import { lockInBatches, matching, type Recipe, type Source, type SourceFilter } from "./source.ts";

type Options = "podcastId" | "label" | "tags" | "enabled" | "fullText";
type Limits = "pollIntervalMinutes" | "maxFailures" | "maxBackoffHours";
export type SourceEdit = Partial<Recipe & Pick<Source, Options | Limits>> & AddressEdit;

/** The fields that decide what a poll gets or stores. */
const READING_FIELDS = ["url", "type", "podcastId", "headers", ...SELECTOR_NAMES] as const;

/** `hosts` are those whose actors may now be waiting for the wrong time. */
export async function editSources(
  tx: Db,
  filter: SourceFilter,
  edit: SourceEdit,
  settings: SourceSettings,
): Promise<{ updated: number; hosts: string[] }> {
  let updated = 0;
  const hosts = new Set<string>();

  for await (const batch of lockInBatches(tx, matching(filter))) {
    const pairs = batch.map((before) => ({ before, after: edited(before, edit, settings) }));
    const changed = (...fields: (keyof Source)[]): Source[] =>
      pairs.filter(({ before, after }) => differ(before, after, fields)).map(({ after }) => after);

    await query(
      tx,
      updateRows(
        "sources",
        pairs.map(({ after }) => after),
      ),
    );
    await moveArticles(tx, changed("podcastId"));
    await dropScheduledErrands(
      tx,
      changed("enabled").filter(({ enabled }) => !enabled),
    );
    await ensureHosts(
      tx,
      changed("host").flatMap(({ host }) => host ?? []),
    );
    const toWake = [
      ...(await restartErrands(tx, changed("url", "type"))),
      ...(await reviseLastVisits(tx, changed("pollDelaySeconds", "type"))),
    ];
    for (const host of toWake) hosts.add(host);
    updated += batch.length;
  }
  return { updated, hosts: [...hosts] };
}

function edited(source: Source, edit: SourceEdit, settings: SourceSettings): Source {
  const { authorization: _, ...fields } = edit;
  const next: Source = {
    ...source,
    ...fields,
    headers: headersAfterEdit(source, edit),
    updatedAt: new Date(),
  };
  const newUrl = next.url !== source.url;

  Object.assign(next, healthAfterEdit(source, { enabled: edit.enabled, newUrl }));
  if (newUrl) {
    const host = hostKey(next.url, settings.hostOverrides);
    Object.assign(next, { host, discoverable: true, hints: null, unchangedPolls: 0 });
  }
  if (differ(source, next, READING_FIELDS)) {
    Object.assign(next, { revision: source.revision + 1, validators: null, bodyHash: null });
  }
  return { ...next, nextPollAt: nextPollAt(next, settings) };
}

function differ(before: Source, after: Source, fields: readonly (keyof Source)[]): boolean {
  return fields.some((field) => JSON.stringify(before[field]) !== JSON.stringify(after[field]));
}
