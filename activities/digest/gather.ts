import { insertDigest, lockDigest, updateDigest } from "../../entities/digest.ts";
import { takeUpcoming } from "../../entities/digest-articles.ts";
import { holdPodcast, loadPodcast } from "../../entities/podcast.ts";
import { transaction } from "../../entities/transaction.ts";
import { podcastCutoff } from "../../policy/age.ts";
import type { ScheduledDigest } from "../../workflows/protocol.ts";
import { boundedRun } from "../heartbeat.ts";
import type { WorkerServices } from "../services.ts";
import { scheduleIdOf } from "./schedule.ts";

/** False if the rows no longer call for the schedule that fired. */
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

/** Gives the digest its articles, unless it has them, and says how many they are. */
export function gatherArticles(services: WorkerServices, id: string): Promise<number> {
  return boundedRun(services, () =>
    transaction(services.db, async (tx) => {
      const digest = await lockDigest(tx, id);
      const podcast = digest && (await loadPodcast(tx, digest.podcastId));
      if (digest === null || podcast === null) return 0;
      if (digest.status !== "pending" || digest.articleIds.length > 0) return digest.articleIds.length;

      const cutoff = podcastCutoff(podcast, services.settings.source, new Date());
      const articleIds = await takeUpcoming(tx, digest, cutoff);
      await updateDigest(tx, id, { articleIds });
      return articleIds.length;
    }),
  );
}
