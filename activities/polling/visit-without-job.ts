import { cooldownSeconds, type LastVisit } from "../../domain/polling/delay.ts";
import { NEVER_THROTTLED, rateLimitAfter } from "../../domain/polling/rate-limit.ts";
import type { Host } from "../../entities/host/entity.ts";
import { type Lease, releaseLeases, takeLease } from "../../entities/host/lease.ts";
import { type HostQueue, loadQueue } from "../../entities/host/queue.ts";
import type { Services } from "../../platform/config/services.ts";
import { query } from "../../platform/db/query.ts";
import { waitBefore } from "./prepare.ts";
import { leaseSeconds } from "./send.ts";

/** A request to a hub, for a cover or by a page's scripts is no job in its host's queue, but needs the host's lease all the same. */

/** For a request that belongs to no source. `name` is what the Web UI calls it. */
export function visitNamed(name: string): LastVisit {
  return { sourceId: null, name, type: "rss", pollDelaySeconds: null, fromOtherHost: true };
}

/** Null if the host is busy, cooling down or paused. */
export async function leaseIfFree(
  { db, settings }: Services,
  queue: HostQueue,
  lastVisit: LastVisit,
): Promise<Lease | null> {
  if (waitBefore(queue, 0, settings.source).ms > 0) return null;
  const { host, batchId } = queue.host;
  const seconds = leaseSeconds(settings);
  return takeLease(db, {
    host,
    hostVersion: queue.hostVersion,
    seconds,
    lastVisit,
    crawlDelaySeconds: null,
    batchId,
  });
}

export interface HostAnswer {
  kind?: string;
  status?: number | null;
  retryAfterSeconds?: number | null;
}

/** Starts the host's cooldown. A 429 pauses the host for its feeds too. */
export async function releaseAfter(
  { db, settings }: Services,
  lease: Lease,
  { status, retryAfterSeconds = null }: HostAnswer,
  { keepsClaim = false } = {},
): Promise<void> {
  // Taking a lease claims its host for a workflow.
  const changes: Partial<Host> = keepsClaim ? {} : { claimedUntil: null };
  if (status === 429 || (status ?? Infinity) < 300) {
    const { host, now } = await loadQueue(db, lease.host);
    const throttling = {
      retryAfterSeconds,
      history: NEVER_THROTTLED,
      cooldownSeconds: cooldownSeconds(host, settings.source),
    };
    Object.assign(
      changes,
      rateLimitAfter(host, { kind: status === 429 ? "throttled" : "success", ...throttling }, now),
    );
  }
  await query(db, releaseLeases([{ lease, changes }]));
}
