import { Context } from "@temporalio/activity";
import { addMs, DAY_MS, HOUR_MS } from "../domain/time.ts";
import { DELETIONS_KEPT_DAYS, purgeDeletions } from "../entities/article/change.ts";
import { findExpiredArticles } from "../entities/article/retention.ts";
import { deleteUnlistedTombstones } from "../entities/article/tombstone.ts";
import { deleteArticles } from "../entities/article/write.ts";
import { DIGESTS_KEPT_DAYS, deleteDigests, findOldDigests } from "../entities/digest/entity.ts";
import { deleteUnusedHosts } from "../entities/host/entity.ts";
import { ROBOTS_CACHE_HOURS, RobotsFileEntity } from "../entities/host/robots-file.ts";
import { PreviewEntity } from "../entities/job/preview.ts";
import { compactPollCounts } from "../entities/poll/counts.ts";
import { deleteUnusedSecrets } from "../entities/secret/entity.ts";
import { hideNewSecretsEverywhere } from "../entities/secret/stored-text.ts";
import { type CleanupCounts, updateServiceState } from "../entities/service/state.ts";
import { deleteUnusedSubscriptions } from "../entities/subscription/entity.ts";
import { deleteExpiredFailedEvents } from "../entities/webhook/failed-event.ts";
import { deleteExpiredSentCopies } from "../entities/webhook/sent-copy.ts";
import type { Log } from "../platform/config/log.ts";
import { type Batch, type Budget, MB } from "../platform/db/batch.ts";
import { stepPastFailures } from "../platform/db/failing-rows.ts";
import { isDatabaseOutage } from "../platform/db/outage.ts";
import { readClock } from "../platform/db/query.ts";
import { sql } from "../platform/db/sql.ts";
import { transaction } from "../platform/db/transaction.ts";
import { boundedRun } from "./heartbeat.ts";
import type { WorkerServices } from "./services.ts";

/** Deleting a row takes time in proportion to its size, and the embedded database does nothing else meanwhile. */
const BATCH: Budget = { rows: 1000, bytes: 64 * MB };
/** A feed may drop an item by mistake and list it again. */
const UNLISTED_TOMBSTONE_DAYS = 30;
const UNUSED_HOST_DAYS = 7;

interface Deleted {
  count: number;
  /** Another batch may find more to delete. */
  more: boolean;
}

const NOTHING: Deleted = { count: 0, more: false };

/** Deletes one batch of each kind of row. A kind that fails is logged, and does not stop the others. */
export async function deleteExpired(
  services: WorkerServices,
): Promise<{ deleted: CleanupCounts; more: boolean }> {
  const { db, log } = services;
  const now = await readClock(db);
  const daysAgo = (days: number): Date => addMs(now, -days * DAY_MS);
  const counted = (count: number): Deleted => ({ count, more: count === BATCH.rows });
  const steps: Record<keyof CleanupCounts, () => Promise<Deleted>> = {
    articles: () => deleteExpiredArticles(services, now),
    tombstones: () =>
      deleteUnlistedTombstones(db, daysAgo(UNLISTED_TOMBSTONE_DAYS), BATCH.rows).then(counted),
    deletions: () => purgeDeletions(db, daysAgo(DELETIONS_KEPT_DAYS), BATCH.rows).then(counted),
    digests: () =>
      deleteBatch(log, "digest", {
        find: (except) => findOldDigests(db, daysAgo(DIGESTS_KEPT_DAYS), except, BATCH),
        remove: (ids) => deleteDigests(db, ids),
      }),
    hosts: async () => ({ count: await deleteUnusedHosts(db, daysAgo(UNUSED_HOST_DAYS)), more: false }),
  };

  return boundedRun(services, async () => {
    const deleted = { articles: 0, tombstones: 0, deletions: 0, digests: 0, hosts: 0 };
    let more = false;
    for (const kind of Object.keys(steps) as (keyof CleanupCounts)[]) {
      // Finding unused hosts reads every host, so it is done once, with the last batch.
      if (kind === "hosts" && more) continue;
      const batch = await steps[kind]().catch((error) => {
        if (isDatabaseOutage(error)) throw error;
        log.error({ kind, err: error }, "could not clean up");
        return NOTHING;
      });
      deleted[kind] = batch.count;
      more ||= batch.more;
    }
    return { deleted, more };
  });
}

function deleteExpiredArticles({ db, log, settings }: WorkerServices, now: Date): Promise<Deleted> {
  return transaction(db, (tx) =>
    deleteBatch(log, "article", {
      find: (except) => findExpiredArticles(tx, settings.source, now, except, BATCH),
      // In a savepoint, so that the transaction outlives a row that fails.
      remove: (ids) =>
        tx.transactional((savepoint) =>
          deleteArticles(savepoint, sql`id = any(${ids})`, { leaveTombstones: true }),
        ),
    }),
  );
}

interface ExpiredRows {
  find(except: string[]): Promise<Batch<{ id: string }>>;
  remove(ids: string[]): Promise<number>;
}

/** A row that cannot be deleted is logged and left. If a whole batch is left, the next batch is tried. */
async function deleteBatch(log: Log, noun: string, { find, remove }: ExpiredRows): Promise<Deleted> {
  const failed: string[] = [];
  let count = 0;
  for (;;) {
    const { rows, more } = await find(failed);
    await stepPastFailures(
      rows.map(({ id }) => id),
      async (ids) => {
        count += await remove(ids);
      },
      (id, error) => {
        failed.push(id);
        log.error({ [noun]: id, err: error }, "could not delete an expired row");
      },
    );
    if (count > 0 || !more) return { count, more };
  }
}

export async function finishCleanup(
  { db, log }: WorkerServices,
  startedAt: string,
  deleted: CleanupCounts,
): Promise<void> {
  const now = await readClock(db);
  await db.nativeDelete(RobotsFileEntity, { fetchedAt: { $lt: addMs(now, -ROBOTS_CACHE_HOURS * HOUR_MS) } });
  // The API deletes a preview when it replies, so these are left by a process that died.
  await db.nativeDelete(PreviewEntity, { createdAt: { $lt: addMs(now, -HOUR_MS) } });
  // A subscription whose hub was never asked has no workflow to delete it.
  await deleteUnusedSubscriptions(db, sql`public_url is null`);
  while ((await deleteExpiredFailedEvents(db)) > 0) Context.current().heartbeat();
  while ((await deleteExpiredSentCopies(db)) > 0) Context.current().heartbeat();
  await compactPollCounts(db);
  await hideNewSecretsEverywhere(db, () => {
    Context.current().heartbeat();
    return true;
  });
  await deleteUnusedSecrets(db);
  await updateServiceState(db, { lastCleanup: { startedAt, finishedAt: now.toISOString(), deleted } });
  log.info({ deleted }, "cleaned up");
}
