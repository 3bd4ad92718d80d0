import { setImmediate as yieldToOthers } from "node:timers/promises";
import { withoutUserInfo } from "../../domain/polling/typed-url.ts";
import type { InvalidOutline, Outline } from "../../domain/reading/opml/outline.ts";
import { findExistingSources, identityKey } from "../../entities/source/duplicates.ts";
import { insertSources, type SourceDraft } from "../../entities/source/insert.ts";
import { type Budget, inBatches, MB } from "../../platform/db/batch.ts";
import { transaction } from "../../platform/db/transaction.ts";
import { ReadingLimitError } from "../../platform/threads/pool.ts";
import type { ApiContext } from "../context.ts";
import { requirePodcast } from "../digests/podcasts.ts";
import { Problem, validationProblem } from "../http/problem.ts";
import { MAX_TAGS, newSourceSchema } from "./source-schemas.ts";

const BATCH: Budget = { rows: 1000, bytes: 4 * MB };

export interface Import {
  created: { id: string; url: string }[];
  existing: { id: string; url: string }[];
  invalid: InvalidOutline[];
  unmapped: { url: string; attributes: string[] }[];
  warning: string | null;
}

/** Commits in batches, so that polls go on meanwhile. An import that was cut short can simply be repeated. */
export async function importSources(
  context: ApiContext,
  bytes: Uint8Array,
  options: { podcastId?: string; enabled?: boolean },
): Promise<Import> {
  const { db, threads, settings } = context;
  await requirePodcast(db, options.podcastId);
  const reading = await threads.run("readOpml", bytes).catch((error) => {
    throw error instanceof ReadingLimitError ? new Problem(413, error.message) : error;
  });
  if (reading.kind === "failed") throw new Problem(400, reading.reason);

  const { drafts, invalid, respelled } = await draftsOf(reading.outlines);
  const result: Import = {
    created: [],
    existing: [],
    invalid: [...reading.invalid, ...invalid].map(({ url, reason }) => ({
      url: url && withoutUserInfo(url),
      reason,
    })),
    unmapped: reading.outlines.flatMap(({ url, unmapped }) =>
      unmapped ? { url: withoutUserInfo(url), attributes: unmapped } : [],
    ),
    warning: reading.warning,
  };
  for (const part of inBatches(drafts, BATCH)) {
    const batch = part.map((draft) => ({ ...draft, ...options }));
    const find = (among: SourceDraft[]): ReturnType<typeof findExistingSources> =>
      findExistingSources(
        db,
        among.map(({ url }) => url),
        options.podcastId ?? null,
      );
    // The unique index knows only present URLs, so sources that have moved are looked up first.
    const existing = await find(batch);
    const created = await transaction(db, async (tx) => {
      await requirePodcast(tx, options.podcastId);
      return insertSources(
        tx,
        batch.filter((draft) => !existing.has(identityKey(draft))),
        settings.source,
      );
    });
    result.created.push(...created.map(({ id, url }) => ({ id, url })));

    const isNew = new Set(created.map(identityKey));
    const others = batch.filter(
      (draft) => !isNew.has(identityKey(draft)) || respelled.has(identityKey(draft)),
    );
    // These were added since the look-up, by this import or by another request.
    const added = await find(others.filter((draft) => !existing.has(identityKey(draft))));
    for (const key of others.map(identityKey)) {
      const source = existing.get(key) ?? added.get(key);
      if (source) result.existing.push({ id: source.id, url: source.url });
    }
  }
  return result;
}

interface Drafts {
  /** One for each URL and set of selectors, with the tags of all its outlines. */
  drafts: SourceDraft[];
  invalid: InvalidOutline[];
  /** The `identityKey` of each source whose URL the file spells in two ways. The second is reported as existing, or it would seem lost. */
  respelled: Set<string>;
}

async function draftsOf(outlines: Outline[]): Promise<Drafts> {
  const spellings = new Map<string, string>();
  const respelled = new Set<string>();
  const drafts = new Map<string, SourceDraft>();
  const invalid: InvalidOutline[] = [];

  for (const [index, { url, title, selectors, unmapped, ...fields }] of outlines.entries()) {
    if (index % BATCH.rows === 0) await yieldToOthers();
    const parsed = newSourceSchema.safeParse({ url, label: title, ...fields, ...selectors });
    if (!parsed.success) {
      invalid.push({ url, reason: validationProblem(parsed.error).message });
      continue;
    }
    const key = identityKey(parsed.data);
    const first = drafts.get(key) ?? parsed.data;
    if ((spellings.get(key) ?? url) !== url) respelled.add(key);
    spellings.set(key, url);
    const merged = [...new Set([...(first.tags ?? []), ...(parsed.data.tags ?? [])])];
    if (merged.length > MAX_TAGS)
      invalid.push({ url, reason: `tags: a source can be in ${MAX_TAGS} folders at most` });
    else drafts.set(key, { ...first, label: first.label ?? parsed.data.label, tags: merged });
  }
  return { drafts: [...drafts.values()], invalid, respelled };
}
