import { LockMode } from "@mikro-orm/core";
import { v7 as uuid } from "uuid";
import { holdPodcast, type Podcast, PodcastEntity, replaceFeedToken } from "../../entities/podcast.ts";
import { type Db, queryOne } from "../../entities/query.ts";
import { insertRows } from "../../entities/rows.ts";
import { forgetWhatWasRead, matching } from "../../entities/source.ts";
import { deleteSources } from "../../entities/source-delete.ts";
import { sql } from "../../entities/sql.ts";
import { transaction } from "../../entities/transaction.ts";
import type { ApiContext } from "../context.ts";
import { invalid, notFound } from "../http/problem.ts";
import { wakeAfterEdit } from "./hosts.ts";
import { checkTiming, followTiming } from "./podcast-timing.ts";

type PodcastEdit = Partial<Omit<Podcast, "id" | "feedToken" | "createdAt" | "updatedAt">>;

export async function findPodcast(db: Db, id: string, lockMode?: LockMode): Promise<Podcast> {
  const podcast = await (db.isInTransaction() ? db : db.fork()).findOne(PodcastEntity, id, { lockMode });
  if (podcast === null) throw notFound("podcast", id);
  return podcast as Podcast;
}

/** For a `podcastId` in a body or a query. */
export async function requirePodcast(tx: Db, id: string | null | undefined): Promise<void> {
  if (id && !(await holdPodcast(tx, id)))
    throw invalid([{ field: "podcastId", message: `there is no podcast ${id}` }]);
}

export async function createPodcast(
  context: ApiContext,
  fields: PodcastEdit & { name: string },
): Promise<Podcast> {
  await checkTiming(context, fields);
  const insert = insertRows("podcasts", [{ id: uuid(), ...fields }]);
  const podcast = await queryOne<Podcast>(context.db, sql`${insert} returning *`);
  await followTiming(context, null, podcast);
  return podcast;
}

export async function editPodcast(context: ApiContext, id: string, edit: PodcastEdit): Promise<Podcast> {
  await checkTiming(context, edit);
  const { before, after } = await transaction(context.db, async (tx) => {
    const podcast = await findPodcast(tx, id, LockMode.PESSIMISTIC_WRITE);
    if (edit.maxArticleAgeDays !== undefined && edit.maxArticleAgeDays !== podcast.maxArticleAgeDays) {
      await forgetWhatWasRead(tx, matching({ podcastId: id }));
    }
    return { before: { ...podcast }, after: Object.assign(podcast, edit, { updatedAt: new Date() }) };
  });
  await followTiming(context, before, after);
  return after;
}

export async function rotateFeedToken({ db }: ApiContext, id: string): Promise<Podcast> {
  const podcast = await replaceFeedToken(db, id);
  if (podcast === null) throw notFound("podcast", id);
  return podcast;
}

export async function deletePodcast(context: ApiContext, id: string): Promise<void> {
  const { podcast, hosts } = await transaction(context.db, async (tx) => {
    const podcast = await findPodcast(tx, id, LockMode.PESSIMISTIC_WRITE);
    const { hosts } = await deleteSources(tx, { podcastId: id });
    await tx.nativeDelete(PodcastEntity, { id });
    return { podcast, hosts };
  });
  await Promise.all([wakeAfterEdit(context, hosts), followTiming(context, podcast, null)]);
}
