import type { ManifestSettings } from "../../domain/manifest/compare.ts";
import { hostnameOf } from "../../domain/polling/host-key.ts";
import { secretsInUrl } from "../../domain/secrets/find.ts";
import { hiderOf, SecretIndex } from "../../domain/secrets/hide.ts";
import { formatOfUrl, isForPeople } from "../../domain/webhooks/formats.ts";
import { ArticleEntity } from "../../entities/article/entity.ts";
import { hideNewSecrets } from "../../entities/secret/stored-text.ts";
import { identityKey } from "../../entities/source/duplicates.ts";
import { editSources } from "../../entities/source/edit.ts";
import { insertSources } from "../../entities/source/insert.ts";
import { type Budget, inBatches, MB } from "../../platform/db/batch.ts";
import { transaction } from "../../platform/db/transaction.ts";
import { tryStartHidingSecrets } from "../../platform/temporal/signals.ts";
import type { ApiContext } from "../context.ts";
import { checkTiming } from "../digests/podcast-timing.ts";
import { createPodcast, deletePodcast, editPodcast } from "../digests/podcasts.ts";
import { invalid, MAX_ERRORS, Problem } from "../http/problem.ts";
import { wakeAfterEdit } from "../polling/hosts.ts";
import { deleteManySources } from "../polling/source-delete.ts";
import { createSearch, deleteSearch, editSearch } from "../search/searches.ts";
import { checkFormat, createWebhook, deleteWebhook, editWebhook } from "../webhooks/webhooks.ts";
import { loadInstallation } from "./installation.ts";
import { type Mistake, type Plan, planFor, type SectionPlan } from "./plan.ts";
import type { Applied, Manifest } from "./schemas.ts";

const BATCH: Budget = { rows: 1000, bytes: 4 * MB };

/** By the place of its entry in the manifest. */
type Created = Map<string, { id: string; secret?: string }>;

/** Checks the whole manifest first. It then works in many transactions, so one that was cut short is simply repeated. */
export async function applyManifest(
  context: ApiContext,
  manifest: Manifest,
  { prune = false, dryRun = false }: { prune?: boolean; dryRun?: boolean },
): Promise<Applied> {
  const installation = await loadInstallation(context.db);
  const plan = planFor(manifest, installation, prune);
  const mistakes = [...plan.mistakes, ...(await mistakesForThisServer(context, plan))];
  if (mistakes.length > 0) throw invalid(mistakes.slice(0, MAX_ERRORS));

  let deletedArticles = 0;
  for (const ids of inBatches(
    plan.sources.delete.map(({ id }) => id),
    BATCH,
  ))
    deletedArticles += await context.db.count(ArticleEntity, { sourceId: ids });
  const podcastIds = new Map(installation.podcasts.map(({ name, id }) => [name, id]));
  const created = dryRun ? new Map() : await carryOut(context, plan, podcastIds);
  return { changes: changesOf(plan, created), deletedArticles };
}

/** What no schema can know, such as Temporal's time zones and whether mail is set up. */
async function mistakesForThisServer(context: ApiContext, { podcasts, webhooks }: Plan): Promise<Mistake[]> {
  const mistakes: Mistake[] = [];
  async function check(place: string, step: () => unknown): Promise<void> {
    try {
      await step();
    } catch (error) {
      if (!(error instanceof Problem && error.status === 400)) throw error;
      for (const { field, message } of error.members.errors as Mistake[])
        mistakes.push({ field: `${place}.${field}`, message });
    }
  }
  for (const { entry, place } of [...podcasts.create, ...podcasts.update])
    await check(place, () => checkTiming(context, entry));
  for (const { entry, place } of [...webhooks.create, ...webhooks.update]) {
    const { url } = entry.url;
    await check(place, () => checkFormat(context, { format: formatOfUrl(url), ...entry, url }, true));
  }
  return mistakes;
}

async function carryOut(context: ApiContext, plan: Plan, podcastIds: Map<string, string>): Promise<Created> {
  const created: Created = new Map();
  const withPodcastId = <Fields extends ManifestSettings>({
    podcast,
    ...fields
  }: Fields): Omit<Fields, "podcast"> => ({
    ...fields,
    ...(podcast !== undefined && { podcastId: podcastIds.get(podcast as string) ?? null }),
  });

  for (const { entry, place } of plan.podcasts.create) {
    const { id } = await createPodcast(context, entry);
    created.set(place, { id });
    podcastIds.set(entry.name, id);
  }
  for (const { stored, edit } of plan.podcasts.update) await editPodcast(context, stored.id, edit);

  // Before the sources, so that no new source's first poll goes unheard.
  for (const { id } of plan.webhooks.delete) await deleteWebhook(context, id);
  for (const { stored, edit, entry } of plan.webhooks.update) {
    // A move to another host drops the headers unless they are given again, and may change the format.
    const moved = "url" in edit && {
      headers: entry.headers ?? null,
      format: entry.format ?? formatOfUrl(entry.url.url),
    };
    await editWebhook(context, stored.id, withPodcastId({ ...edit, ...moved }));
  }
  for (const { entry, place } of plan.webhooks.create) {
    const { id, secret, format } = await createWebhook(context, withPodcastId(entry));
    created.set(place, isForPeople(format) ? { id } : { id, secret });
  }

  const { db, settings } = context;
  for (const { id } of plan.searches.delete) await deleteSearch(db, id);
  for (const { stored, edit } of plan.searches.update) await editSearch(db, stored.id, withPodcastId(edit));
  for (const { entry, place } of plan.searches.create)
    created.set(place, { id: (await createSearch(db, withPodcastId(entry))).id });

  for (const batch of inBatches(
    plan.sources.delete.map(({ id }) => id),
    BATCH,
  ))
    await deleteManySources(context, { ids: batch });
  for (const batch of inBatches(plan.sources.update, BATCH)) {
    const edits = new Map(batch.map(({ stored, edit }) => [stored.id, edit]));
    const { hosts } = await transaction(db, (tx) =>
      editSources(tx, { ids: [...edits.keys()] }, ({ id }) => edits.get(id) ?? {}, settings.source),
    );
    await wakeAfterEdit(context, hosts);
  }
  for (const batch of inBatches(plan.sources.create, BATCH)) {
    const drafts = batch.map(({ entry }) => withPodcastId(entry));
    const inserted = await transaction(db, (tx) => insertSources(tx, drafts, settings.source));
    // They are in the drafts' order, without any that another request has created meanwhile.
    for (const { entry, place } of batch) {
      const [next] = inserted;
      if (next === undefined || identityKey(next) !== identityKey(entry)) continue;
      created.set(place, { id: next.id });
      inserted.shift();
    }
  }
  if (await hideNewSecrets(db)) await tryStartHidingSecrets(context);

  // Last, since a webhook or search that moves to another podcast would be deleted with its old one.
  for (const { id } of plan.podcasts.delete) await deletePodcast(context, id);
  return created;
}

/** The list is meant for a deployment's log, so it has no secret of a URL. */
function changesOf({ podcasts, sources, webhooks, searches }: Plan, created: Created): Applied["changes"] {
  function listed<Entry, Stored extends { id: string }>(
    kind: Applied["changes"][number]["kind"],
    plan: SectionPlan<Entry, Stored>,
    nameOf: (thing: Entry | Stored) => string,
  ): Applied["changes"] {
    const change = { kind, fields: [] };
    return [
      ...plan.create.map(({ entry, place }) => ({
        ...change,
        action: "create" as const,
        id: null,
        name: nameOf(entry),
        ...created.get(place),
      })),
      ...plan.update.map(({ entry, stored, edit }) => ({
        kind,
        action: "update" as const,
        id: stored.id,
        name: nameOf(entry),
        fields: Object.keys(edit),
      })),
      ...plan.delete.map((stored) => ({
        ...change,
        action: "delete" as const,
        id: stored.id,
        name: nameOf(stored),
      })),
    ];
  }
  return [
    ...listed("podcast", podcasts, ({ name }) => name),
    ...listed("search", searches, ({ name }) => name),
    ...listed("source", sources, ({ url }) => hiderOf([new SecretIndex(secretsInUrl(url))])(url)),
    ...listed("webhook", webhooks, ({ name, url }) => {
      const address = typeof url === "string" ? url : url.url;
      return name ?? hostnameOf(address) ?? address;
    }),
  ];
}
