import { concealedEvent } from "../../domain/secrets/rows.ts";
import { addMs } from "../../domain/time.ts";
import { contentOf } from "../../domain/webhooks/content.ts";
import type { DigestEvent } from "../../domain/webhooks/event.ts";
import { isForPeople, type Payload } from "../../domain/webhooks/formats.ts";
import { lastError } from "../../domain/webhooks/last-error.ts";
import type { Mail } from "../../domain/webhooks/mail.ts";
import { delayAfterDelivery } from "../../domain/webhooks/rate-limits.ts";
import { type MailProgress, nextRecipient, verdictOnMail } from "../../domain/webhooks/recipients.ts";
import { signedRequest } from "../../domain/webhooks/request.ts";
import { type Verdict, verdictOnFailure } from "../../domain/webhooks/verdict.ts";
import { loadPodcast } from "../../entities/podcast/entity.ts";
import { loadSecrets } from "../../entities/secret/entity.ts";
import { finishAttempt, takeSenderLease } from "../../entities/webhook/attempt.ts";
import { setAsideExpired } from "../../entities/webhook/failed-event.ts";
import { loadBodies, type NextAttempt } from "../../entities/webhook/next-attempt.ts";
import { isDatabaseOutage } from "../../platform/db/outage.ts";
import type { Db } from "../../platform/db/query.ts";
import { sendMail } from "../../platform/mail/send.ts";
import type { WorkerServices } from "../services.ts";

/** The lease outlasts the HTTP deadline by this much, half of which a slow start may use up. */
const LEASE_MARGIN_SECONDS = 10;
const UNSENDABLE: Verdict = {
  kind: "set-aside",
  error: "an internal error kept the event from being sent: see the worker's log",
};

type SignedRequest = Payload & { url: string };
/** The database's time, which goes on from when the attempt was loaded. */
type Clock = () => Date;

interface AttemptOutcome {
  /** Null if nothing was sent, because it could no longer end within the lease. */
  verdict: Verdict | null;
  progress?: MailProgress;
}

/** Sends one request, or a mail to one recipient, under the endpoint's lease, and stores what came of it. */
export async function attempt(services: WorkerServices, next: NextAttempt, loadedAt: number): Promise<void> {
  const { db, log, settings } = services;
  const clock: Clock = () => addMs(next.now, Math.ceil(performance.now() - loadedAt));
  const content = await prepare(services, next, clock);
  const lastStartAt = performance.now() + (LEASE_MARGIN_SECONDS * 1000) / 2;
  if (!(await takeSenderLease(db, next, settings.fetch.timeoutSeconds + LEASE_MARGIN_SECONDS))) return;

  let outcome: AttemptOutcome;
  if (content === null) outcome = { verdict: UNSENDABLE };
  else if (performance.now() > lastStartAt) outcome = { verdict: null };
  else if ("subject" in content) outcome = await mail(services, next, content, clock);
  else outcome = { verdict: await post(services, next, content, lastStartAt, clock) };
  const { verdict, progress } = outcome;
  if (!(await finishAttempt(db, next, verdict, progress)) || verdict?.kind !== "retry") return;

  const count = await setAsideExpired(db, next.webhookId, verdict.expired, verdict.error);
  if (count > 0) log.warn({ webhook: next.webhookId, count }, "expired events were set aside");
}

/** Null if the event cannot be read, formatted or signed, which must not hold up the events behind it. */
async function prepare(
  { db, log, stopping, threads }: WorkerServices,
  next: NextAttempt,
  clock: Clock,
): Promise<SignedRequest | Mail | null> {
  const { format, name, filter, numbers, body } = next;
  try {
    const bodies =
      body !== null && numbers.length === 1
        ? [body]
        : (await loadBodies(db, numbers)).map((each) => each.body);
    if (bodies[0] === undefined) return null;
    const digest: DigestEvent | null = next.isDigest && isForPeople(format) ? JSON.parse(bodies[0]) : null;
    const podcastName = digest && ((await loadPodcast(db, digest.data.podcastId))?.name ?? null);
    const outgoing = { format, name, filter, bodies, podcastName };
    // Finding the sentence to quote may mean reading a long article.
    const content = isForPeople(format)
      ? await threads.run("contentOf", { ...outgoing, bodies: await withoutSecrets(db, bodies) })
      : contentOf(outgoing);
    return "subject" in content
      ? content
      : signedRequest(next, next.messageId ?? next.eventId, content, clock());
  } catch (err) {
    // Stopping closes the threads, which is not the event's fault.
    if (stopping.aborted || isDatabaseOutage(err)) throw err;
    log.error({ err, webhook: next.webhookId, event: next.eventId }, "an event could not be prepared");
    return null;
  }
}

async function withoutSecrets(db: Db, bodies: string[]): Promise<string[]> {
  const known = await loadSecrets(db);
  return bodies.map((body) => concealedEvent(body, known));
}

async function post(
  services: WorkerServices,
  next: NextAttempt,
  request: SignedRequest,
  lastStartAt: number,
  clock: Clock,
): Promise<Verdict | null> {
  const lastSendAt = lastStartAt + services.settings.fetch.timeoutSeconds * 1000;
  const result = await services.http.post({ ...request, maySend: () => performance.now() < lastSendAt });
  if (result.kind === "not-sent") return null;
  const verdict: Verdict =
    result.kind === "delivered"
      ? {
          kind: "delivered",
          delaySeconds: delayAfterDelivery(next.format, next.numbers.length, result.headers),
        }
      : verdictOnFailure(next, result, lastError(result, next), clock());
  report(services, next, result.kind === "failed" ? result.reason : null, verdict);
  return verdict;
}

async function mail(
  services: WorkerServices,
  next: NextAttempt,
  content: Mail,
  clock: Clock,
): Promise<AttemptOutcome> {
  const address = nextRecipient(next.url, next);
  if (address === undefined) return verdictOnMail(next, null, clock());
  const id = next.messageId ?? next.eventId;
  const result = await sendMail(services.settings, { ...content, id, to: address, date: clock() });
  const error = result.kind === "accepted" ? "" : lastError(result, next);
  const outcome = verdictOnMail(next, { address, result, error }, clock());
  report(services, next, result.kind === "accepted" ? null : result.reason, outcome.verdict);
  return outcome;
}

function report(
  { log, metrics }: WorkerServices,
  next: NextAttempt,
  error: string | null,
  { kind }: Verdict,
): void {
  metrics.deliveries.inc({ outcome: error === null ? "delivered" : "failed" });
  if (error !== null)
    log.warn({ webhook: next.webhookId, event: next.eventId, error, verdict: kind }, "delivery failed");
}
