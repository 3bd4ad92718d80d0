import { deleteArticles } from "../entities/article-write.ts";
import { DELETIONS_KEPT_DAYS, purgeDeletions } from "../entities/change.ts";
import { DIGESTS_KEPT_DAYS, deleteOldDigests } from "../entities/digest.ts";
import { deleteUnusedHosts } from "../entities/host.ts";
import { PreviewEntity } from "../entities/preview.ts";
import { expiredArticles } from "../entities/retention.ts";
import { ROBOTS_CACHE_HOURS, RobotsFileEntity } from "../entities/robots-file.ts";
import { type CleanupCounts, saveLastCleanup } from "../entities/service-state.ts";
import { deleteUnlistedTombstones } from "../entities/tombstone.ts";
import { transaction } from "../entities/transaction.ts";
import { addMs, DAY_MS, HOUR_MS } from "../policy/time.ts";
import { boundedRun } from "./heartbeat.ts";
import type { WorkerServices } from "./services.ts";

const BATCH = 1000;
/** A feed may drop an item by mistake and list it again. */
const UNLISTED_TOMBSTONE_DAYS = 30;
const UNUSED_HOST_DAYS = 7;

export function deleteExpired(services: WorkerServices): Promise<{ deleted: CleanupCounts; more: boolean }> {
  const { db, settings } = services;
  const now = new Date();
  const daysAgo = (days: number): Date => addMs(now, -days * DAY_MS);

  return boundedRun(services, async () => {
    const articles = await transaction(db, async (tx) =>
      deleteArticles(tx, await expiredArticles(tx, settings.source, now, BATCH), { leaveTombstones: true }),
    );
    const tombstones = await deleteUnlistedTombstones(db, daysAgo(UNLISTED_TOMBSTONE_DAYS), BATCH);
    const deletions = await purgeDeletions(db, daysAgo(DELETIONS_KEPT_DAYS), BATCH);
    const digests = await deleteOldDigests(db, daysAgo(DIGESTS_KEPT_DAYS), BATCH);
    const more = Math.max(articles, tombstones, deletions, digests) === BATCH;
    const hosts = more ? 0 : await deleteUnusedHosts(db, daysAgo(UNUSED_HOST_DAYS));
    return { deleted: { articles, tombstones, deletions, hosts, digests }, more };
  });
}

export async function finishCleanup(
  { db, log }: WorkerServices,
  startedAt: string,
  deleted: CleanupCounts,
): Promise<void> {
  const now = new Date();
  const em = db.fork();
  await em.nativeDelete(RobotsFileEntity, { fetchedAt: { $lt: addMs(now, -ROBOTS_CACHE_HOURS * HOUR_MS) } });
  // A reply deletes its own preview, unless its process died.
  await em.nativeDelete(PreviewEntity, { createdAt: { $lt: addMs(now, -HOUR_MS) } });
  await saveLastCleanup(db, { startedAt, finishedAt: now.toISOString(), deleted });
  log.info({ deleted }, "cleaned up");
}
