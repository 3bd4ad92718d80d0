import { LockMode } from "@mikro-orm/core";
import { v7 as uuid } from "uuid";
import { holdPodcast, type Podcast, PodcastEntity } from "../../entities/podcast.ts";
import { forgetWhatWasRead, matching } from "../../entities/source.ts";
import { deleteSources } from "../../entities/source-delete.ts";
import type { Db } from "../../entities/sql.ts";
import { transaction } from "../../entities/transaction.ts";
import type { ApiContext } from "../context.ts";
import { invalid, notFound } from "../http/problem.ts";
import { wakeAfterEdit } from "./hosts.ts";

type PodcastEdit = Partial<Omit<Podcast, "id" | "createdAt" | "updatedAt">>;

const UNSET = {
  topic: null,
  language: null,
  instructions: null,
  maxArticleAgeDays: null,
  targetWords: null,
  maxLlmCostCents: null,
};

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
  { db }: ApiContext,
  fields: PodcastEdit & { name: string },
): Promise<Podcast> {
  const now = new Date();
  const podcast = { id: uuid(), ...UNSET, ...fields, createdAt: now, updatedAt: now };
  await db.fork().insert(PodcastEntity, podcast);
  return podcast;
}

export function editPodcast({ db }: ApiContext, id: string, edit: PodcastEdit): Promise<Podcast> {
  return transaction(db, async (tx) => {
    const podcast = await findPodcast(tx, id, LockMode.PESSIMISTIC_WRITE);
    if (edit.maxArticleAgeDays !== undefined && edit.maxArticleAgeDays !== podcast.maxArticleAgeDays) {
      await forgetWhatWasRead(tx, matching({ podcastId: id }));
    }
    return Object.assign(podcast, edit, { updatedAt: new Date() });
  });
}

export async function deletePodcast(context: ApiContext, id: string): Promise<void> {
  const { hosts } = await transaction(context.db, async (tx) => {
    await findPodcast(tx, id, LockMode.PESSIMISTIC_WRITE);
    const deleted = await deleteSources(tx, { podcastId: id });
    await tx.nativeDelete(PodcastEntity, { id });
    return deleted;
  });
  await wakeAfterEdit(context, hosts);
}
