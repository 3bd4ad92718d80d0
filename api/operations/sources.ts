import { requestPolls } from "../../entities/poll-request.ts";
import {
  findSourceId,
  matching,
  type Source,
  type SourceFilter,
  selectSources,
} from "../../entities/source.ts";
import { deleteSources } from "../../entities/source-delete.ts";
import { editSources, type SourceEdit } from "../../entities/source-edit.ts";
import { insertSources, type SourceDraft } from "../../entities/source-insert.ts";
import { allOf, sql } from "../../entities/sql.ts";
import { transaction } from "../../entities/transaction.ts";
import type { SourceType } from "../../policy/source-settings.ts";
import type { ApiContext } from "../context.ts";
import { requireTemporal } from "../http/availability.ts";
import type { Page, Paging } from "../http/cursors.ts";
import { notFound, Problem } from "../http/problem.ts";
import { hostOf, wakeAfterEdit } from "./hosts.ts";
import { requirePodcast } from "./podcasts.ts";
import { awaitPolls, type PollResult } from "./polls.ts";
import { signalRequest } from "./requests.ts";

const UNIQUE_VIOLATION = "23505";

/** With `type`, a source of another type is not found. */
export async function findSource({ db }: ApiContext, id: string, type?: SourceType): Promise<Source> {
  const [source] = await selectSources(db, matching({ ids: [id], type }));
  if (source === undefined) throw notFound(type === "rss" ? "feed" : "source", id);
  return source;
}

/** Oldest first. */
export function listSources(
  context: ApiContext,
  filter: SourceFilter,
  paging: Paging,
): Promise<Page<Source>> {
  const condition = matching(grouped(context, filter));
  return context.cursors.page(
    "sources",
    paging,
    ({ id }: Source) => id,
    (after, limit) =>
      selectSources(
        context.db,
        sql`${allOf(condition, after !== null && sql`id > ${after}`)} order by id limit ${limit}`,
      ),
  );
}

export async function createSource(
  context: ApiContext,
  { fetchNow, ...draft }: SourceDraft & { fetchNow: boolean },
): Promise<{ source: Source; firstPoll: PollResult | null }> {
  const { db, settings } = context;
  const fetches = fetchNow && draft.enabled !== false;
  if (fetches) await requireTemporal(context);

  const { id, request } = await transaction(db, async (tx) => {
    await requirePodcast(tx, draft.podcastId);
    const [inserted] = await insertSources(tx, [draft], settings.source);
    if (inserted === undefined) throw duplicate(await findSourceId(tx, draft.url, draft.podcastId ?? null));
    const { id } = inserted;
    return {
      id,
      request:
        fetches &&
        (await requestPolls(tx, { id, trigger: "create", sources: { ids: [id] } }, settings.source)),
    };
  });
  if (request === false) return { source: await findSource(context, id), firstPoll: null };

  await signalRequest(context, "create", id, `First fetch of source ${id}`);
  const [firstPoll = null] = await awaitPolls(context, "create", [id], request.at);
  return { source: await findSource(context, id), firstPoll };
}

export async function editSource(context: ApiContext, source: Source, edit: SourceEdit): Promise<Source> {
  const podcastId = edit.podcastId === undefined ? source.podcastId : edit.podcastId;
  const owner = await findSourceId(context.db, edit.url ?? source.url, podcastId);
  if (owner !== null && owner !== source.id) throw duplicate(owner);
  await editManySources(context, { ids: [source.id] }, edit);
  return findSource(context, source.id);
}

/** All of them or none. Gives their number. */
export async function editManySources(
  context: ApiContext,
  filter: SourceFilter,
  edit: SourceEdit,
): Promise<number> {
  const { updated, hosts } = await transaction(context.db, async (tx) => {
    await requirePodcast(tx, edit.podcastId);
    return editSources(tx, grouped(context, filter), edit, context.settings.source);
  }).catch((error) => {
    if (error.code !== UNIQUE_VIOLATION) throw error;
    throw new Problem(409, "url: the edit would put one URL twice in a podcast, or twice in none.");
  });
  await wakeAfterEdit(context, hosts);
  return updated;
}

export async function deleteSource(context: ApiContext, { id }: Source): Promise<void> {
  const { hosts } = await transaction(context.db, (tx) => deleteSources(tx, { ids: [id] }));
  await wakeAfterEdit(context, hosts);
}

function grouped(context: ApiContext, filter: SourceFilter): SourceFilter {
  return { ...filter, host: filter.host && hostOf(context, filter.host) };
}

function duplicate(id: string | null): Problem {
  return new Problem(409, `url: source ${id} already has this URL.`, { id });
}
