import { hostKey } from "../../domain/polling/host-key.ts";
import { addMs } from "../../domain/time.ts";
import { retryAt, WANTED_LEASE_SECONDS } from "../../domain/websub/lease.ts";
import { loadQueue } from "../../entities/host/queue.ts";
import { type Subscription, updateSubscription } from "../../entities/subscription/entity.ts";
import { stopRelyingOnHub } from "../../entities/subscription/sources.ts";
import { sql } from "../../platform/db/sql.ts";
import type { PostResult } from "../../platform/http/result.ts";
import { type Wait, waitBefore } from "../polling/prepare.ts";
import { sendToHub } from "../polling/send.ts";
import { leaseIfFree, releaseAfter, visitNamed } from "../polling/visit-without-job.ts";
import type { WorkerServices } from "../services.ts";

export type Mode = "subscribe" | "unsubscribe";

/** Subscriptions that wait for one hub come back at different times, since only one can have the host's lease. */
const RETRY_SPREAD_MS = 3000;

/**
 * Sends one request to a subscription's hub. A hub is a host like any other, and often the feed's own, so the request
 * needs that host's lease. Returns a wait, with nothing sent, if the host is busy.
 */
export async function askHub(
  services: WorkerServices,
  subscription: Subscription,
  mode: Mode,
  publicUrl: string,
): Promise<Wait | null> {
  const { db, settings } = services;
  const { id, redirectedHub } = subscription;
  const url = redirectedHub ?? subscription.hub;
  const queue = await loadQueue(db, hostKey(url, settings.source.hostOverrides));
  const lease = await leaseIfFree(services, queue, visitNamed("a request to the hub"));
  if (lease === null) {
    const ms = Math.ceil(waitBefore(queue, 0, settings.source).ms + Math.random() * RETRY_SPREAD_MS);
    await updateSubscription(db, id, { nextRequestAt: addMs(queue.now, ms) });
    return { ms, reason: "waiting until the hub's host is free" };
  }

  const tries = subscription.requestedMode === mode ? subscription.tries : 0;
  // The hub did not verify the last request, so its subscription may lapse.
  if (tries > 0 && redirectedHub === null) await stopRelyingOnHub(db, id, settings.source);
  // Written first, because a hub may verify the request before it answers.
  const nextRequestAt = retryAt(tries, queue.now);
  await updateSubscription(db, id, {
    requestedMode: mode,
    publicUrl,
    tries: tries + 1,
    nextRequestAt,
    redirectedHub: null,
  });

  const result = await sendToHub(services, lease, url, formOf(subscription, mode, publicUrl));
  await releaseAfter(services, lease, result);
  await recordAnswer(services, subscription, result, queue.now);
  return null;
}

function formOf({ topic, token, secret }: Subscription, mode: Mode, publicUrl: string): URLSearchParams {
  return new URLSearchParams({
    "hub.mode": mode,
    "hub.topic": topic,
    "hub.callback": `${publicUrl}/websub/${token}`,
    // Hubs from before the Recommendation require this, and the others ignore it.
    "hub.verify": "async",
    ...(mode === "subscribe" && { "hub.secret": secret, "hub.lease_seconds": String(WANTED_LEASE_SECONDS) }),
  });
}

async function recordAnswer(
  { db, log, settings }: WorkerServices,
  subscription: Subscription,
  result: PostResult,
  now: Date,
): Promise<void> {
  const { id, redirectedHub } = subscription;
  const isUnverified = sql`requested_mode is not null`;
  if (result.kind === "not-sent") return;
  if (result.kind === "delivered") {
    await updateSubscription(db, id, { lastError: null }, isUnverified);
  } else if (result.location !== undefined && redirectedHub === null) {
    await updateSubscription(db, id, { redirectedHub: result.location, nextRequestAt: now }, isUnverified);
  } else {
    const lastError = result.status === null ? result.reason : `the hub answered HTTP ${result.status}`;
    if (!(await updateSubscription(db, id, { lastError }, isUnverified))) return;
    await stopRelyingOnHub(db, id, settings.source);
    log.warn({ subscription: id, error: lastError }, "the hub did not take a request");
  }
}
