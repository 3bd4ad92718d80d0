import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { ownersEvent } from "../../domain/webhooks/content.ts";
import { type FailedEvent, listFailedEvents } from "../../entities/webhook/failed-event.ts";
import type { ApiContext } from "../context.ts";
import { idParams, pageOf, paging } from "../http/fields.ts";
import { gives, router, routesTagged, takes } from "../http/routing.ts";
import { failedEventSchema, resendSchema, resentSchema, webhookTestSchema } from "./schemas.ts";
import { findWebhook, resendFailedEvents, testWebhook } from "./webhooks.ts";

const route = routesTagged("Webhooks");

/** A webhook's sample event and its failed events. */
export function webhookEventRoutes(context: ApiContext): OpenAPIHono {
  const app = router();

  app.openapi(
    route("post", "/webhooks/{id}/test", {
      summary: "Send a sample event, and give the receiver's answer",
      description:
        "The sample is an article.created with test: true, in the webhook's format. It is sent once, at once, whatever the webhook's filter, and the outcome changes nothing.",
      request: { params: idParams },
      responses: {
        200: gives(webhookTestSchema, "What the receiver answered, even if it refused."),
      },
    }),
    async (c) => c.json(await testWebhook(context, c.req.valid("param").id), 200),
  );

  app.openapi(
    route("get", "/webhooks/{id}/failed-events", {
      summary: "List the events that were set aside",
      request: { params: idParams, query: z.strictObject(paging) },
      responses: {
        200: gives(pageOf(failedEventSchema), "Oldest first. A page ends early at about 32 MB."),
      },
    }),
    async (c) => {
      const { id } = await findWebhook(context, c.req.valid("param").id);
      const page = await context.cursors.pageWithinBytes(
        `failed-events/${id}`,
        c.req.valid("query"),
        ({ number }: FailedEvent) => number,
        (after, budget) => listFailedEvents(context.db, id, after ?? 0, budget),
      );
      const items = page.items.map(({ number, body, ...event }) => ({ ...event, ...ownersEvent(body) }));
      return c.json({ ...page, items }, 200);
    },
  );

  app.openapi(
    route("post", "/webhooks/{id}/failed-events/resend", {
      summary: "Send failed events again",
      request: { params: idParams, body: takes(resendSchema) },
      responses: { 202: gives(resentSchema, "The events are at the end of the queue.") },
    }),
    async (c) =>
      c.json(await resendFailedEvents(context, c.req.valid("param").id, c.req.valid("json").ids), 202),
  );
  return app;
}
