import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { HIDDEN } from "../../domain/secrets/hide.ts";
import { type WebUi, workflowUrl } from "../../domain/workflow-links.ts";
import { countEvents, type EventCounts } from "../../entities/webhook/delivery.ts";
import { type Webhook, WebhookEntity } from "../../entities/webhook/entity.ts";
import type { Db } from "../../platform/db/query.ts";
import { webhookWorkflowId } from "../../platform/temporal/protocol.ts";
import type { ApiContext } from "../context.ts";
import { idParams, pageOf, paging } from "../http/fields.ts";
import { DELETED, gives, router, routesTagged, takes } from "../http/routing.ts";
import { webhookEventRoutes } from "./event-routes.ts";
import { createdWebhookSchema, newWebhookSchema, webhookEditSchema, webhookSchema } from "./schemas.ts";
import { createWebhook, deleteWebhook, editWebhook, findWebhook } from "./webhooks.ts";

const route = routesTagged("Webhooks");
const found = { 200: gives(webhookSchema, "The webhook.") };

type Private = "secret" | "authorization" | "skipRefused" | "revision" | "leaseToken" | "leasedUntil";

/** A webhook as the API shows it: without its secrets or its sender's own notes. */
export type WebhookView = Omit<Webhook, Private> & EventCounts & { workflowUrl: string };

export function webhookRoutes(context: ApiContext): OpenAPIHono {
  const app = router();

  const views = (webhooks: Webhook[]): Promise<WebhookView[]> =>
    webhookViews(context.db, webhooks, context.settings.temporal);
  const view = async (webhook: Webhook): Promise<WebhookView> => (await views([webhook]))[0] as WebhookView;

  app.openapi(
    route("post", "/webhooks", {
      summary: "Add an endpoint for events",
      request: { body: takes(newWebhookSchema) },
      responses: {
        201: gives(createdWebhookSchema, "The webhook. No other reply has its secret."),
      },
    }),
    async (c) => {
      const webhook = await createWebhook(context, c.req.valid("json"));
      return c.json({ ...(await view(webhook)), secret: webhook.secret }, 201, {
        Location: `/webhooks/${webhook.id}`,
      });
    },
  );

  app.openapi(
    route("get", "/webhooks", {
      summary: "List webhooks",
      request: { query: z.strictObject(paging) },
      responses: { 200: gives(pageOf(webhookSchema), "Oldest first.") },
    }),
    async (c) => {
      const page = await context.cursors.pageById<Webhook>(
        "webhooks",
        c.req.valid("query"),
        context.db,
        WebhookEntity,
      );
      return c.json({ ...page, items: await views(page.items) }, 200);
    },
  );

  app.openapi(
    route("get", "/webhooks/{id}", {
      summary: "Get a webhook",
      request: { params: idParams },
      responses: found,
    }),
    async (c) => c.json(await view(await findWebhook(context, c.req.valid("param").id)), 200),
  );

  app.openapi(
    route("patch", "/webhooks/{id}", {
      summary: "Edit a webhook, enable it, and try its waiting events at once",
      request: { params: idParams, body: takes(webhookEditSchema) },
      responses: found,
    }),
    async (c) =>
      c.json(await view(await editWebhook(context, c.req.valid("param").id, c.req.valid("json"))), 200),
  );

  app.openapi(
    route("delete", "/webhooks/{id}", {
      summary: "Delete a webhook with its waiting and failed events",
      request: { params: idParams },
      responses: DELETED,
    }),
    async (c) => {
      await deleteWebhook(context, c.req.valid("param").id);
      return c.body(null, 204);
    },
  );

  return app.route("/", webhookEventRoutes(context));
}

async function webhookViews(db: Db, webhooks: Webhook[], webUi: WebUi): Promise<WebhookView[]> {
  const counts = await countEvents(
    db,
    webhooks.map(({ id }) => id),
  );
  return webhooks.map(
    ({ secret, authorization, skipRefused, revision, leaseToken, leasedUntil, ...shown }) => ({
      ...shown,
      ...(counts.get(shown.id) ?? { pending: 0, failedEvents: 0 }),
      headers: shown.headers && Object.fromEntries(Object.keys(shown.headers).map((name) => [name, HIDDEN])),
      nextAttemptAt: shown.failures > 0 && shown.disabledAt === null ? shown.nextAttemptAt : null,
      workflowUrl: workflowUrl(webhookWorkflowId(shown.id), webUi),
    }),
  );
}
