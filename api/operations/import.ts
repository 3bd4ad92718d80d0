import { setImmediate as yieldToOthers } from "node:timers/promises";
import { ReadingLimitError } from "../../activities/reader.ts";
import { findSourcesByUrl } from "../../entities/source.ts";
import { insertSources, type SourceDraft } from "../../entities/source-insert.ts";
import { transaction } from "../../entities/transaction.ts";
import type { InvalidOutline, Outline } from "../../parse/opml/outline.ts";
import { withoutUserInfo } from "../../policy/typed-url.ts";
import type { ApiContext } from "../context.ts";
import { Problem } from "../http/problem.ts";
import { validationProblem } from "../http/validation.ts";
import { MAX_TAGS, newSourceSchema } from "../schemas/source.ts";
import { requirePodcast } from "./podcasts.ts";

const BATCH = 1000;

export interface Import {
  created: { id: string; url: string }[];
  existing: { id: string; url: string }[];
  invalid: InvalidOutline[];
  warning: string | null;
}

/** Commits in batches, so that polls go on meanwhile. An import that was cut short can simply be repeated. */
export async function importSources(
  context: ApiContext,
  bytes: Uint8Array,
  options: { podcastId?: string; enabled?: boolean },
): Promise<Import> {
  const { db, reader, settings } = context;
  await requirePodcast(db, options.podcastId);
  const reading = await reader.run("readOpml", bytes).catch((error) => {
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
    warning: reading.warning,
  };
  for (let start = 0; start < drafts.length; start += BATCH) {
    const batch = drafts.slice(start, start + BATCH).map((draft) => ({ ...draft, ...options }));
    const created = await transaction(db, async (tx) => {
      await requirePodcast(tx, options.podcastId);
      return insertSources(tx, batch, settings.source);
    });
    const isNew = new Set(created.map(({ url }) => url));
    const others = batch.map(({ url }) => url).filter((url) => !isNew.has(url) || respelled.has(url));
    result.created.push(...created);
    result.existing.push(...(await findSourcesByUrl(db, others, options.podcastId ?? null)));
  }
  return result;
}

interface Drafts {
  /** One for each URL, with the tags of all its outlines. */
  drafts: SourceDraft[];
  invalid: InvalidOutline[];
  /** URLs that the file spells in two ways. The second is reported as existing, or it would seem lost. */
  respelled: Set<string>;
}

async function draftsOf(outlines: Outline[]): Promise<Drafts> {
  const spellings = new Map<string, string>();
  const respelled = new Set<string>();
  const drafts = new Map<string, SourceDraft>();
  const invalid: InvalidOutline[] = [];

  for (const [index, { url, title, tags, type, selectors }] of outlines.entries()) {
    if (index % BATCH === 0) await yieldToOthers();
    const parsed = newSourceSchema.safeParse({ url, label: title, tags, type, ...selectors });
    if (!parsed.success) {
      invalid.push({ url, reason: validationProblem(parsed.error).message });
      continue;
    }
    const first = drafts.get(parsed.data.url) ?? parsed.data;
    if ((spellings.get(first.url) ?? url) !== url) respelled.add(first.url);
    spellings.set(first.url, url);
    const merged = [...new Set([...(first.tags ?? []), ...(parsed.data.tags ?? [])])];
    if (merged.length > MAX_TAGS)
      invalid.push({ url, reason: `tags: a source can be in ${MAX_TAGS} folders at most` });
    else drafts.set(first.url, { ...first, label: first.label ?? parsed.data.label, tags: merged });
  }
  return { drafts: [...drafts.values()], invalid, respelled };
}
