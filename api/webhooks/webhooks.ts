import { randomBytes } from "node:crypto";
import { NIL, v7 as uuid } from "uuid";
import type { z } from "zod";
import { headersAfterEdit } from "../../domain/polling/source-edit.ts";
import { contentOf } from "../../domain/webhooks/content.ts";
import { DEFAULT_EVENTS } from "../../domain/webhooks/event.ts";
import { type Format, formatOfUrl, isForPeople } from "../../domain/webhooks/formats.ts";
import { quoteAnswer } from "../../domain/webhooks/last-error.ts";
import type { Mail } from "../../domain/webhooks/mail.ts";
import { type MailResult, recipientsOf } from "../../domain/webhooks/recipients.ts";
import { signedRequest } from "../../domain/webhooks/request.ts";
import type { Article } from "../../entities/article/entity.ts";
import { forgetRefusals } from "../../entities/webhook/attempt.ts";
import { type Webhook, WebhookEntity } from "../../entities/webhook/entity.ts";
import { requeueFailedEvents } from "../../entities/webhook/failed-event.ts";
import { forgetMessages, retimeRollUp } from "../../entities/webhook/message.ts";
import { query, readClock } from "../../platform/db/query.ts";
import { assignments, insertRows } from "../../platform/db/rows.ts";
import { CLOCK, sql } from "../../platform/db/sql.ts";
import { transaction } from "../../platform/db/transaction.ts";
import { createHttpClient, type PostRequest } from "../../platform/http/client.ts";
import type { PostResult } from "../../platform/http/result.ts";
import { NO_MAIL_SERVER, sendMail } from "../../platform/mail/send.ts";
import { tryWakeWebhooks } from "../../platform/temporal/signals.ts";
import type { ApiContext } from "../context.ts";
import { requirePodcast } from "../digests/podcasts.ts";
import { invalid, notFound, Problem } from "../http/problem.ts";
import type { WebhookTest, webhookEditSchema } from "./schemas.ts";

/** The writes are plain SQL because the ORM would quote the secrets in an error's message. */

type Address = Pick<Webhook, "url" | "authorization">;
type WebhookEdit = z.output<typeof webhookEditSchema>;

export async function findWebhook({ db }: Pick<ApiContext, "db">, id: string): Promise<Webhook> {
  const webhook = await db.findOne(WebhookEntity, id);
  if (webhook === null) throw notFound("webhook", id);
  return webhook as Webhook;
}

export async function createWebhook(
  context: ApiContext,
  { url, format = formatOfUrl(url.url), ...options }: WebhookEdit & { url: Address },
): Promise<Webhook> {
  checkFormat(context, { ...options, url: url.url, format }, true);
  const now = await readClock(context.db);
  const row = {
    id: uuid(),
    ...defaultsOfFormat(format),
    ...options,
    ...url,
    headers: headersAfterEdit({ url: url.url, headers: null }, options),
    secret: `whsec_${randomBytes(32).toString("base64")}`,
    createdAt: now,
    updatedAt: now,
  };
  await transaction(context.db, async (tx) => {
    await requirePodcast(tx, options.podcastId);
    await query(tx, insertRows("webhooks", [row]));
  }).catch(refuseTakenName(options.name));
  return findWebhook(context, row.id);
}

export function defaultsOfFormat(
  format: Format,
): Pick<WebhookEdit, "events" | "includeBackfill" | "includeCopies"> & { format: Format } {
  const isProgram = !isForPeople(format);
  return { format, events: [...DEFAULT_EVENTS], includeBackfill: isProgram, includeCopies: isProgram };
}

/** Any edit enables the endpoint and ends its backoff, so an empty one means "try again now". */
export async function editWebhook(
  context: ApiContext,
  id: string,
  { url, ...options }: WebhookEdit,
): Promise<Webhook> {
  await transaction(context.db, async (tx) => {
    await requirePodcast(tx, options.podcastId);
    // Locked, so that an edit made at the same moment cannot carry the headers to another host.
    await query(tx, sql`select from webhooks where id = ${id} for no key update`);
    const before = await findWebhook({ db: tx }, id);
    // A reply shows the URL without its user and password, and sending that back must not drop them.
    const address = url?.url === before.url && url.authorization === null ? undefined : url;
    const format = options.format ?? formatAfterMove(before, url?.url ?? before.url);
    const isNewReceiver = (url?.url ?? before.url) !== before.url || format !== before.format;
    const changes = {
      ...options,
      ...address,
      format,
      headers: headersAfterEdit(before, { url: url?.url, headers: options.headers }),
      ...(isNewReceiver && { lastError: null }),
      failures: 0,
      nextAttemptAt: null,
      disabledAt: null,
      skipRefused: false,
      updatedAt: CLOCK,
    };
    checkFormat(context, { ...before, ...changes }, isNewReceiver);
    await query(
      tx,
      sql`update webhooks set ${assignments(changes)}, revision = revision + 1 where id = ${id}`,
    );
    await forgetRefusals(tx, id);
    if (format !== before.format) await forgetMessages(tx, id);
    if (options.rollUpMinutes !== undefined) await retimeRollUp(tx, id, options.rollUpMinutes);
  }).catch(refuseTakenName(options.name));
  await tryWakeWebhooks(context, [id]);
  return findWebhook(context, id);
}

/** A webhook keeps its format, unless it moves to a mailbox or away from one. */
function formatAfterMove({ format }: Webhook, url: string): Format {
  return format === "email" || formatOfUrl(url) === "email" ? formatOfUrl(url) : format;
}

/** Throws if the webhook's format does not go with its other fields. */
export function checkFormat(
  { settings }: ApiContext,
  {
    url,
    format,
    headers,
    rollUpMinutes,
  }: Pick<Webhook, "url" | "format"> & Pick<WebhookEdit, "headers" | "rollUpMinutes">,
  isNewReceiver: boolean,
): void {
  const isMail = formatOfUrl(url) === "email";
  const refuse = (field: string, message: string): never => {
    throw invalid([{ field, message }]);
  };
  if (isMail !== (format === "email"))
    refuse("format", isMail ? "must be email for a mailto: URL" : "email needs a mailto: URL");
  if (isMail && isNewReceiver && settings.mail === null) refuse("url", NO_MAIL_SERVER);
  if (isMail && Object.keys(headers ?? {}).length > 0)
    refuse("headers", "are for HTTP requests, and a mail takes none");
  if (rollUpMinutes && !isForPeople(format))
    refuse(
      "rollUpMinutes",
      `is for chats and mail, since a program gets each event by itself, and the format is ${format}`,
    );
}

function refuseTakenName(name: WebhookEdit["name"]): (error: { constraint?: string }) => never {
  return (error) => {
    if (error.constraint !== "webhooks_name") throw error;
    throw new Problem(409, `name: another webhook is named ${JSON.stringify(name)}.`);
  };
}

/** Sends a sample at once, past the queue and the filter. Whatever the receiver answers, the webhook is left as it was. */
export async function testWebhook(context: ApiContext, id: string): Promise<WebhookTest> {
  const webhook = await findWebhook(context, id);
  const now = await readClock(context.db);
  const content = contentOf({ ...webhook, filter: null, bodies: [sampleEvent(now)], podcastName: null });
  const result = await ("subject" in content
    ? mailSample(context, webhook, content, now)
    : postSample(context, signedRequest(webhook, uuid(), content, now)));
  const error = "reason" in result ? result.reason : null;
  return {
    delivered: error === null,
    status: result.status,
    answer: quoteAnswer(result.answer ?? "", webhook),
    error,
  };
}

async function postSample(
  { settings }: ApiContext,
  request: PostRequest,
): Promise<Exclude<PostResult, { kind: "not-sent" }>> {
  const http = createHttpClient(settings.fetch);
  const result = await http.post(request).finally(() => http.close());
  if (result.kind === "not-sent") throw new Error("A request without maySend was held back.");
  return result;
}

/** Gives the first failure, if there is one. */
async function mailSample(
  { settings }: ApiContext,
  { url }: Webhook,
  mail: Mail,
  date: Date,
): Promise<MailResult> {
  const id = uuid();
  const results: MailResult[] = [];
  for (const to of recipientsOf(url)) {
    results.push(await sendMail(settings, { ...mail, id, to, date }));
    if (results.at(-1)?.kind === "failed") break;
  }
  return results.find(({ kind }) => kind !== "accepted") ?? (results[0] as MailResult);
}

/** Without `ids`, sends all of the endpoint's failed events again. */
export async function resendFailedEvents(
  context: ApiContext,
  id: string,
  ids: string[] | undefined,
): Promise<{ resent: number; unknown: string[] }> {
  await findWebhook(context, id);
  const unknown = new Set(ids?.map((eventId) => eventId.toLowerCase()));
  let resent = 0;
  for await (const batch of requeueFailedEvents(context.db, id, ids)) {
    resent += batch.length;
    for (const eventId of batch) unknown.delete(eventId);
  }
  await tryWakeWebhooks(context, [id]);
  return { resent, unknown: [...unknown] };
}

export async function deleteWebhook(context: ApiContext, id: string): Promise<void> {
  // The sender locks the same events in another order, and a transaction is tried again after a deadlock.
  const deleted = await transaction(context.db, (tx) => tx.nativeDelete(WebhookEntity, { id }));
  if (deleted === 0) throw notFound("webhook", id);
  await tryWakeWebhooks(context, [id]);
}

const SAMPLE_TEXT = "This is a sample of an alert. If you can read it, the webhook works.";

/** An `article.created` about an article that does not exist. A program can tell it by `test`. */
function sampleEvent(now: Date): string {
  const data: Article = {
    id: NIL,
    sourceId: NIL,
    podcastId: null,
    guid: null,
    url: "https://example.com/",
    title: "A test from Pollite",
    author: null,
    summary: SAMPLE_TEXT,
    contentHtml: `<p>${SAMPLE_TEXT}</p>`,
    contentText: SAMPLE_TEXT,
    categories: [],
    enclosures: [],
    durationSeconds: null,
    imageUrl: null,
    transcripts: [],
    change: null,
    values: null,
    copyOf: null,
    sourceLabel: "Pollite",
    publishedAt: now,
    firstSeenAt: now,
    updatedAt: now,
    backfill: false,
    fullTextStatus: null,
  };
  return JSON.stringify({ type: "article.created", timestamp: now, data, test: true });
}
