import { podcastCutoff } from "../../domain/polling/age.ts";
import { indexBeforeSearch } from "../../entities/article/indexer.ts";
import { needsIndex, takeUpcoming } from "../../entities/digest/articles.ts";
import { findDigest, insertDigest, lockDigest, updateDigest } from "../../entities/digest/entity.ts";
import { holdPodcast, loadPodcast } from "../../entities/podcast/entity.ts";
import { readClock } from "../../platform/db/query.ts";
import { transaction } from "../../platform/db/transaction.ts";
import type { ScheduledDigest } from "../../platform/temporal/protocol.ts";
import { scheduleIdOf } from "../../platform/temporal/schedules.ts";
import { boundedRun } from "../heartbeat.ts";
import type { WorkerServices } from "../services.ts";

/** False if the podcast was deleted, or its timing changed, after the schedule was made. */
export function openScheduledDigest(
  { db }: WorkerServices,
  id: string,
  { podcastId, scheduleId }: ScheduledDigest,
): Promise<boolean> {
  return transaction(db, async (tx) => {
    const podcast = (await holdPodcast(tx, podcastId)) ? await loadPodcast(tx, podcastId) : null;
    if (podcast === null || scheduleIdOf(podcast) !== scheduleId) return false;
    await insertDigest(tx, { id, podcastId, trigger: "schedule", consume: true });
    return true;
  });
}

/** Assigns articles to the digest, unless it has some already. Returns their number. */
export function gatherArticles(services: WorkerServices, id: string): Promise<number> {
  const { db, settings } = services;
  return boundedRun(services, async (goOn) => {
    const found = await findDigest(db, id);
    const podcast = found && (await loadPodcast(db, found.podcastId));
    if (podcast === null) return 0;
    if (needsIndex(podcast)) await indexBeforeSearch(services, goOn);
    return transaction(db, async (tx) => {
      const digest = await lockDigest(tx, id);
      if (digest === null) return 0;
      if (digest.status !== "pending" || digest.articleIds.length > 0) return digest.articleIds.length;

      const cutoff = podcastCutoff(podcast, settings.source, await readClock(tx));
      const articleIds = await takeUpcoming(tx, digest, podcast, cutoff);
      await updateDigest(tx, id, { articleIds });
      return articleIds.length;
    });
  });
}
