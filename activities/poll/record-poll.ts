import { insertPoll, type Poll } from "../../entities/poll.ts";
import { type Source, updateSource } from "../../entities/source.ts";
import { sourceView } from "../../entities/source-view.ts";
import { nextPollAt } from "../../policy/due.ts";
import type { Ending } from "../host/ending.ts";
import type { WorkerServices } from "../services.ts";

type Result = Pick<Poll, "outcome" | "httpStatus"> & Partial<Poll>;

/** Ends a poll: stores `changes` on its source, and draws the source's next due time. */
export function recordPoll(
  services: WorkerServices,
  ending: Ending,
  changes: Partial<Source>,
  result: Result,
): void {
  const before = ending.source as Source;
  const polled = { ...changes, lastPolled: ending.now, jitter: Math.random() };
  const due = nextPollAt({ ...before, ...polled }, services.settings.source);
  const after = record(services, ending, { ...polled, nextPollAt: due }, result);

  if (before.enabled && !after.enabled) {
    const data = sourceView(after, null, services.settings);
    ending.events.push({ type: "source.disabled", data, about: { podcastId: after.podcastId } });
    ending.afterwards.push(() =>
      services.log.warn({ source: after.id, reason: after.disabledReason }, "source disabled"),
    );
  }
}

/** A throttled try is on record, but leaves the source's times and failures as they were. */
export function recordThrottledPoll(
  services: WorkerServices,
  ending: Ending,
  httpStatus: number,
  error: string,
): void {
  record(services, ending, {}, { outcome: "throttled", httpStatus, error });
}

function record(services: WorkerServices, ending: Ending, changes: Partial<Source>, result: Result): Source {
  const { lease, work, journey } = ending.turn;
  const before = ending.source as Source;
  const pollCount = before.pollCount + 1;
  const poll: Poll = {
    sourceId: before.id,
    trigger: work.errand?.trigger ?? "schedule",
    newArticles: 0,
    updatedArticles: 0,
    error: null,
    warning: null,
    startedAt: lease.takenAt,
    durationMs: ending.now.getTime() - lease.takenAt.getTime() + (journey.trail?.spentMs ?? 0),
    ...result,
  };
  const after = { ...before, ...changes, pollCount };
  ending.source = after;
  ending.writes.push(updateSource(before.id, { ...changes, pollCount }), insertPoll(poll, pollCount));
  ending.afterwards.push(() =>
    report(services, poll, work.errand === null ? before.nextPollAt : null, after),
  );
  return after;
}

function report({ log, metrics }: WorkerServices, poll: Poll, dueAt: Date | null, source: Source): void {
  const { sourceId, startedAt, error, warning, ...figures } = poll;
  const notes = { error: error ?? undefined, warning: warning ?? undefined };
  log.info(
    { source: sourceId, host: source.host, ...figures, ...notes, nextPollAt: source.nextPollAt },
    "polled",
  );
  metrics.polls.inc({ trigger: poll.trigger, outcome: poll.outcome });
  metrics.articles.inc({ change: "created" }, poll.newArticles);
  metrics.articles.inc({ change: "updated" }, poll.updatedArticles);
  if (dueAt !== null)
    metrics.scheduleLagSeconds.observe(Math.max(0, startedAt.getTime() - dueAt.getTime()) / 1000);
}
