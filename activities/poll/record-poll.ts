import { insertPoll, type Poll } from "../../entities/poll.ts";
import { type Source, updateSource } from "../../entities/source.ts";
import { sourceView } from "../../entities/source-view.ts";
import { nextPollAt } from "../../policy/due.ts";
import type { Commit } from "../host/commit.ts";
import type { WorkerServices } from "../services.ts";

type Result = Pick<Poll, "outcome" | "httpStatus"> & Partial<Poll>;

/** Ends a poll: stores `changes` on its source, and draws the source's next due time. */
export function recordPoll(
  services: WorkerServices,
  commit: Commit,
  changes: Partial<Source>,
  result: Result,
): void {
  const before = commit.source as Source;
  const polled = { ...changes, lastPolled: commit.now, jitter: Math.random() };
  const due = nextPollAt({ ...before, ...polled }, services.settings.source);
  const after = record(services, commit, { ...polled, nextPollAt: due }, result);

  if (before.enabled && !after.enabled) {
    const data = sourceView(after, null, services.settings);
    commit.events.push({ type: "source.disabled", data, about: { podcastId: after.podcastId } });
    commit.afterwards.push(() =>
      services.log.warn({ source: after.id, reason: after.disabledReason }, "source disabled"),
    );
  }
}

/** A throttled try is on record, but leaves the source's times and failures as they were. */
export function recordThrottledPoll(
  services: WorkerServices,
  commit: Commit,
  httpStatus: number,
  error: string,
): void {
  record(services, commit, {}, { outcome: "throttled", httpStatus, error });
}

function record(services: WorkerServices, commit: Commit, changes: Partial<Source>, result: Result): Source {
  const { lease, work, journey } = commit.turn;
  const before = commit.source as Source;
  const pollCount = before.pollCount + 1;
  const poll: Poll = {
    sourceId: before.id,
    trigger: work.errand?.trigger ?? "schedule",
    newArticles: 0,
    updatedArticles: 0,
    error: null,
    warning: null,
    startedAt: lease.takenAt,
    durationMs: commit.now.getTime() - lease.takenAt.getTime() + (journey.trail?.spentMs ?? 0),
    ...result,
  };
  const after = { ...before, ...changes, pollCount };
  commit.source = after;
  commit.writes.push(updateSource(before.id, { ...changes, pollCount }), insertPoll(poll, pollCount));
  commit.afterwards.push(() =>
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
