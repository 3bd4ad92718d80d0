import { Webhook as Signer } from "standardwebhooks";
import { type Delivery, firstDelivery, markDelivered, markFailed } from "../entities/delivery.ts";
import { type Webhook, WebhookEntity } from "../entities/webhook.ts";
import { webhookRetry } from "../policy/webhook-retry.ts";
import { boundedRun } from "./heartbeat.ts";
import type { WorkerServices } from "./services.ts";

export interface Backlog {
  sleepMs: number;
  failures: number;
}

/** Sends an endpoint's events in order, and stops at the first that it does not take. Null: none is left. */
export function deliverEvents(services: WorkerServices, webhookId: string): Promise<Backlog | null> {
  const { db } = services;
  return boundedRun(services, async (goOn) => {
    for (;;) {
      const webhook = (await db.fork().findOne(WebhookEntity, webhookId)) as Webhook | null;
      const delivery = await firstDelivery(db, webhookId);
      if (webhook === null || delivery === null) return null;

      const sleepMs = Math.max(0, (webhook.nextAttemptAt?.getTime() ?? 0) - Date.now());
      if (sleepMs > 0 || !goOn()) return { sleepMs, failures: webhook.failures };
      await attempt(services, webhook, delivery);
    }
  });
}

async function attempt(
  { db, http, log, metrics }: WorkerServices,
  webhook: Webhook,
  delivery: Delivery,
): Promise<void> {
  const { id, body } = delivery;
  const sentAt = new Date();
  const headers = {
    "Content-Type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(sentAt.getTime() / 1000)),
    "webhook-signature": new Signer(webhook.secret).sign(id, sentAt, body),
    ...(webhook.authorization !== null && { Authorization: webhook.authorization }),
  };
  const result = await http.post({ url: webhook.url, headers, body });
  metrics.deliveries.inc({ outcome: result.kind });
  if (result.kind === "delivered") return markDelivered(db, delivery);

  const retry = webhookRetry(webhook.failures, result.retryAfterSeconds, new Date());
  const dropped = await markFailed(db, webhook.id, { reason: result.reason, ...retry });
  log.warn(
    { webhook: webhook.id, error: result.reason, nextAttemptAt: retry.nextAttemptAt, dropped },
    "delivery failed",
  );
}
