import { defineEntity, type InferEntity, p } from "@mikro-orm/core";
import type { Fields } from "./query.ts";

export const EVENT_TYPES = [
  "article.created",
  "article.updated",
  "source.disabled",
  "host.paused",
  "digest.completed",
  "digest.skipped",
  "digest.failed",
] as const;
export type EventType = (typeof EVENT_TYPES)[number];

export const WebhookEntity = defineEntity({
  name: "Webhook",
  tableName: "webhooks",
  properties: {
    id: p.uuid().primary(),
    podcastId: p.uuid().nullable(),
    url: p.text(),
    /** From a user and password in the URL. */
    authorization: p.text().nullable(),
    secret: p.text(),
    events: p.array().$type<EventType[]>(),
    includeBackfill: p.boolean(),
    /** Failed attempts since the last delivery. */
    failures: p.integer(),
    /** Events that were given up on. */
    dropped: p.integer(),
    lastError: p.text().nullable(),
    lastDeliveredAt: p.datetime().nullable(),
    nextAttemptAt: p.datetime().nullable(),
    createdAt: p.datetime(),
    updatedAt: p.datetime(),
  },
});

export type Webhook = Fields<InferEntity<typeof WebhookEntity>>;
