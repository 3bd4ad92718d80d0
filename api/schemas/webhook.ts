import { z } from "@hono/zod-openapi";
import { EVENT_TYPES } from "../../entities/webhook.ts";
import { id, time, typedUrl } from "./fields.ts";

const options = {
  podcastId: id.nullable(),
  events: z.array(z.enum(EVENT_TYPES)).min(1).describe("All of them if left out."),
  includeBackfill: z.boolean(),
};
const fields = z.strictObject({ url: typedUrl, ...options }).partial();

export const newWebhookSchema = fields.required({ url: true }).openapi("NewWebhook");
export const webhookEditSchema = fields.openapi("WebhookEdit");

export const webhookSchema = z
  .object({
    id: z.uuid(),
    url: z.string(),
    ...options,
    pending: z.int().describe("Events that the endpoint has yet to take."),
    failures: z.int().describe("Failed attempts since the last delivery."),
    dropped: z.int().describe("Events that were given up on after three days."),
    lastError: z.string().nullable(),
    lastDeliveredAt: time.nullable(),
    nextAttemptAt: time.nullable(),
    workflowUrl: z.string(),
    createdAt: time,
    updatedAt: time,
  })
  .openapi("Webhook");

export const createdWebhookSchema = webhookSchema.extend({ secret: z.string() }).openapi("CreatedWebhook");
