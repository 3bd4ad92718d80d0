import { randomBytes } from "node:crypto";
import { v7 as uuid } from "uuid";
import { nudgeWebhooks } from "../../activities/wake.ts";
import { query } from "../../entities/query.ts";
import { assignments, insertRows } from "../../entities/rows.ts";
import { sql } from "../../entities/sql.ts";
import { transaction } from "../../entities/transaction.ts";
import { EVENT_TYPES, type Webhook, WebhookEntity } from "../../entities/webhook.ts";
import type { ApiContext } from "../context.ts";
import { notFound } from "../http/problem.ts";
import { requirePodcast } from "./podcasts.ts";

/** The writes are plain SQL because the ORM would quote the secrets in an error's message. */

type Address = Pick<Webhook, "url" | "authorization">;
type Options = Partial<Pick<Webhook, "podcastId" | "events" | "includeBackfill">>;

export async function findWebhook({ db }: ApiContext, id: string): Promise<Webhook> {
  const webhook = await db.fork().findOne(WebhookEntity, id);
  if (webhook === null) throw notFound("webhook", id);
  return webhook as Webhook;
}

export async function createWebhook(
  context: ApiContext,
  { url, ...options }: Options & { url: Address },
): Promise<Webhook> {
  const now = new Date();
  const secret = `whsec_${randomBytes(32).toString("base64")}`;
  const row = {
    id: uuid(),
    events: EVENT_TYPES,
    includeBackfill: true,
    ...options,
    ...url,
    secret,
    createdAt: now,
    updatedAt: now,
  };
  await transaction(context.db, async (tx) => {
    await requirePodcast(tx, options.podcastId);
    await query(tx, insertRows("webhooks", [row]));
  });
  return findWebhook(context, row.id);
}

/** Any edit ends the endpoint's backoff, so an empty one means "try again now". */
export async function editWebhook(
  context: ApiContext,
  id: string,
  { url, ...options }: Options & { url?: Address },
): Promise<Webhook> {
  const before = await findWebhook(context, id);
  // A reply shows the URL without its user and password, and sending that back must not drop them.
  const address = url?.url === before.url && url.authorization === null ? {} : url;
  await transaction(context.db, async (tx) => {
    await requirePodcast(tx, options.podcastId);
    const changes = { ...options, ...address, failures: 0, nextAttemptAt: null, updatedAt: new Date() };
    await query(tx, sql`update webhooks set ${assignments(changes)} where id = ${id}`);
  });
  await nudgeWebhooks(context, [id]);
  return findWebhook(context, id);
}

export async function deleteWebhook(context: ApiContext, id: string): Promise<void> {
  if ((await context.db.fork().nativeDelete(WebhookEntity, { id })) === 0) throw notFound("webhook", id);
  await nudgeWebhooks(context, [id]);
}
