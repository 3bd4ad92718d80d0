import { nextPollAt } from "../../domain/polling/due.ts";
import { hostKey } from "../../domain/polling/host-key.ts";
import {
  type AddressEdit,
  failureStateAfterEdit,
  headersAfterEdit,
} from "../../domain/polling/source-edit.ts";
import type { SourceSettings } from "../../domain/polling/source-settings.ts";
import { SELECTOR_NAMES } from "../../domain/reading/selector.ts";
import { secretsInUrl } from "../../domain/secrets/find.ts";
import { type KnownSecrets, secretsOfSource } from "../../domain/secrets/known.ts";
import { concealedChanges } from "../../domain/secrets/rows.ts";
import { bytesIn, MB } from "../../platform/db/batch.ts";
import { type Db, query, readClock, revive } from "../../platform/db/query.ts";
import { updateRows } from "../../platform/db/rows.ts";
import { allOf, json, type RowVersion, sql } from "../../platform/db/sql.ts";
import { moveArticles } from "../article/write.ts";
import { reviseLastVisits } from "../host/claim.ts";
import { ensureHosts } from "../host/entity.ts";
import { dropScheduledJobs, restartJobs } from "../job/write.ts";
import { loadSecrets, saveSecrets } from "../secret/entity.ts";
import { type FetchSpec, type Source, SourceEntity } from "./entity.ts";
import { matching, type SourceFilter } from "./filter.ts";
import { firstSourceIds, lockInBatches } from "./list.ts";

type OptionName = "podcastId" | "label" | "tags" | "enabled" | "fullText" | "fullTextSelector" | "filter";
type LimitName = "pollIntervalMinutes" | "maxFailures" | "maxBackoffHours";
export type SourceEdit = Partial<FetchSpec & Pick<Source, OptionName | LimitName | "urlIsPublic">> &
  AddressEdit;

/** The fields that decide what a poll gets or stores. */
const READING_FIELDS = [
  "url",
  "urlIsPublic",
  "type",
  "podcastId",
  "headers",
  "ignoreText",
  "allowEmpty",
  "render",
  "values",
  "fullTextSelector",
  "filter",
  ...SELECTOR_NAMES,
] as const;

/** A change of these also changes other tables. */
const FAR_REACHING = [
  "url",
  "headers",
  "urlIsPublic",
  "podcastId",
  "enabled",
  "host",
  "type",
  "pollDelaySeconds",
] as const;
const MAX_DRAFTED_BYTES = 32 * MB;

/** The new values of a batch of sources, which hold for as long as each row keeps its version. */
interface Draft {
  rows: { id: string }[];
  versions: RowVersion[];
}

/**
 * Works out ahead what `editSources` will write, and locks nothing. That is most of a large edit's time, during which
 * its transaction would have the embedded database to itself. It stops at the first change that is far-reaching.
 */
export async function draftEdits(
  db: Db,
  filter: SourceFilter,
  editOf: (source: Source) => SourceEdit,
  settings: SourceSettings,
): Promise<Draft[]> {
  const drafts: Draft[] = [];
  const known = await loadSecrets(db);
  for (let after = sql`true`, bytes = 0; bytes < MAX_DRAFTED_BYTES; ) {
    const { ids, more } = await firstSourceIds(db, allOf(matching(filter), after));
    // An edit of a single batch is short anyway.
    if (!more && drafts.length === 0) break;
    const found = await query<{ source: unknown; version: RowVersion }>(
      db,
      sql`select to_json(sources) as source, xmin as version from sources where id = any(${ids}) and ${matching(filter)}`,
    );
    const updatedAt = await readClock(db);
    const pairs = found.map(({ source }) => {
      const before = revive<Source>(db, SourceEntity, source);
      return { before, after: { ...edited(before, editOf(before), settings, known), updatedAt } };
    });
    if (pairs.some(({ before, after }) => differ(before, after, FAR_REACHING))) break;
    const rows = changedColumns(pairs);
    if (rows.length > 0) drafts.push({ rows, versions: found.map(({ version }) => version) });
    if (!more) break;
    bytes += bytesIn(rows);
    after = sql`id > ${ids.at(-1)}`;
  }
  return drafts;
}

/** Gives the ids of the sources that it wrote, which are those that have not changed since. */
async function writeDrafts(tx: Db, drafts: Draft[]): Promise<string[]> {
  const written: string[] = [];
  for (const { rows, versions } of drafts) {
    const versionOf = json(Object.fromEntries(rows.map(({ id }, index) => [id, versions[index]])));
    const updated = await query<{ id: string }>(
      tx,
      sql`${updateRows("sources", rows)} and sources.xmin::text = ${versionOf} ->> sources.id::text returning sources.id`,
    );
    written.push(...updated.map(({ id }) => id));
  }
  return written;
}

/** Returns the number of sources, and the hosts whose workflows have to be woken because their wait has changed. */
export async function editSources(
  tx: Db,
  filter: SourceFilter,
  editOf: (source: Source) => SourceEdit,
  settings: SourceSettings,
  drafts: Draft[] = [],
): Promise<{ updated: number; hosts: string[] }> {
  const written = await writeDrafts(tx, drafts);
  let updated = written.length;
  const hosts = new Set<string>();
  const known = await loadSecrets(tx);
  const updatedAt = await readClock(tx);

  for await (const batch of lockInBatches(tx, allOf(matching(filter), sql`id <> all(${written})`))) {
    const pairs = batch.map((before) => ({
      before,
      after: { ...edited(before, editOf(before), settings, known), updatedAt },
    }));
    const changed = (...fields: (keyof Source)[]): Source[] =>
      pairs.filter(({ before, after }) => differ(before, after, fields)).map(({ after }) => after);

    await query(tx, updateRows("sources", changedColumns(pairs)));
    const readdressed = changed("url", "headers", "urlIsPublic");
    await saveSecrets(
      tx,
      readdressed.flatMap((source) => secretsOfSource(source)),
      readdressed.filter(({ urlIsPublic }) => !urlIsPublic).map(({ id }) => id),
    );
    await moveArticles(tx, changed("podcastId"));
    await dropScheduledJobs(
      tx,
      changed("enabled").filter(({ enabled }) => !enabled),
    );
    await ensureHosts(
      tx,
      changed("host").flatMap(({ host }) => host ?? []),
    );
    const toWake = [
      ...(await restartJobs(tx, changed("url", "type"))),
      ...(await reviseLastVisits(tx, changed("pollDelaySeconds", "type"))),
    ];
    for (const host of toWake) hosts.add(host);
    updated += batch.length;
  }
  return { updated, hosts: [...hosts] };
}

function edited(source: Source, edit: SourceEdit, settings: SourceSettings, known: KnownSecrets): Source {
  const { authorization: _, ...fields } = edit;
  const next: Source = {
    ...source,
    ...fields,
    urlIsPublic: edit.urlIsPublic ?? (source.urlIsPublic && !bringsSecret(source.url, edit.url)),
    headers: headersAfterEdit(source, edit),
  };
  const newUrl = next.url !== source.url;

  Object.assign(next, failureStateAfterEdit(source, { enabled: edit.enabled, newUrl }));
  if (newUrl) {
    const host = hostKey(next.url, settings.hostOverrides);
    const previousUrls = source.previousUrls.filter((url) => url !== next.url);
    Object.assign(next, {
      host,
      previousUrls,
      announcedMove: null,
      discoverable: true,
      hints: null,
      unchangedPolls: 0,
    });
  }
  if (differ(source, next, ["url", "urlIsPublic", "type", "headers"]))
    Object.assign(next, { subscriptionId: null, hubTrust: null });
  if (differ(source, next, READING_FIELDS)) {
    Object.assign(next, { revision: source.revision + 1, validators: null, bodyHash: null });
  }
  const text = {
    ...(next.urlIsPublic && !source.urlIsPublic && source.originals),
    ...((newUrl || next.urlIsPublic) && { url: next.url }),
    ...(edit.label !== undefined && { label: edit.label }),
  };
  const hide = known.hiderFor([source.id], secretsOfSource(next));
  return { ...next, ...concealedChanges(next, text, hide), nextPollAt: nextPollAt(next, settings) };
}

/** That one URL is public says nothing of another's secret. */
function bringsSecret(before: string, after = before): boolean {
  return secretsInUrl(after).some(({ value }) => !secretsInUrl(before).some((had) => had.value === value));
}

/** Leaves out the columns that no source has a new value in, which in a bulk edit are nearly all. */
function changedColumns(pairs: { before: Source; after: Source }[]): { id: string }[] {
  const fields = (Object.keys(pairs[0]?.after ?? {}) as (keyof Source)[]).filter((field) =>
    pairs.some(({ before, after }) => before[field] !== after[field]),
  );
  return pairs.map(({ after }) => ({
    ...Object.fromEntries(fields.map((field) => [field, after[field]])),
    id: after.id,
  }));
}

function differ(before: Source, after: Source, fields: readonly (keyof Source)[]): boolean {
  return fields.some(
    (field) =>
      before[field] !== after[field] && JSON.stringify(before[field]) !== JSON.stringify(after[field]),
  );
}
