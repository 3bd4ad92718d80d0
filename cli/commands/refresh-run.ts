import { setTimeout as pause } from "node:timers/promises";
import pLimit from "p-limit";
import type { Poll, PolliteClient, SourceFilter } from "../../client/index.ts";
import { number, plural } from "../../domain/explain/numbers.ts";
import { pollDetail } from "../../domain/explain/poll.ts";
import { nullIfGone, PAGE } from "./connection.ts";
import { isStillToCome } from "./exit.ts";
import { shortId } from "./names.ts";
import { OUTCOME_TONES } from "./poll-words.ts";
import { note, printTable } from "./terminal/output.ts";
import { withProgress } from "./terminal/progress.ts";
import type { Column } from "./terminal/table.ts";

const IDS_PER_REQUEST = 10_000;
/** With more sources than this to watch, reading the list costs less than asking for each. */
const FEW = 50;
const REQUESTS_AT_ONCE = 6;

export const DEFAULT_TIMEOUT_MS = 60_000;

export interface RefreshOptions {
  force?: boolean;
  /** How long to go on while no poll ends. Zero does not wait at all. */
  timeoutMs: number;
  /** A filter that matches the sources. One that its poll takes out of the filter is asked for singly. */
  among: SourceFilter;
}

/**
 * Gives a poll for each source that still exists. The API's own `wait` ends after 30 s and shows no
 * progress, while a large refresh can take hours, so this watches the sources leave their hosts' queues.
 */
export function refreshAndWait(
  client: PolliteClient,
  ids: string[],
  { force, timeoutMs, among }: RefreshOptions,
): Promise<Poll[]> {
  return withProgress("Polling", async (progress) => {
    const open = new Set<string>();
    for (let start = 0; start < ids.length; start += IDS_PER_REQUEST) {
      const { accepted } = await client.sources.refresh(ids.slice(start, start + IDS_PER_REQUEST), { force });
      for (const id of accepted) open.add(id);
    }
    progress.total = open.size;
    const polls = new Map([...open].map((id) => [id, pending(id)]));
    const limit = pLimit(REQUESTS_AT_ONCE);

    for (let lastEndAt = Date.now(); timeoutMs > 0; ) {
      const startedAt = Date.now();
      const listed = open.size > FEW ? await queuedAmong(client, among) : new Map<string, boolean>();
      const listingMs = Date.now() - startedAt;
      await limit.map(open, async (id) => {
        if (listed.get(id) ?? (await isQueued(client, id))) return;
        const poll = await latestPoll(client, id);
        if (poll === undefined) polls.delete(id);
        else polls.set(id, poll);
        open.delete(id);
        progress.done += 1;
        lastEndAt = Date.now();
      });
      if (open.size === 0 || Date.now() - lastEndAt >= timeoutMs) break;
      // Watching must not take the server's time from the polls.
      await pause(150 + 3 * listingMs + 20 * Math.min(open.size, FEW));
    }
    return [...polls.values()];
  });
}

async function queuedAmong(client: PolliteClient, query: SourceFilter): Promise<Map<string, boolean>> {
  const queued = new Map<string, boolean>();
  for await (const source of client.sources.list({ ...query, limit: PAGE }))
    queued.set(source.id, source.queued !== null);
  return queued;
}

async function isQueued(client: PolliteClient, id: string): Promise<boolean> {
  return Boolean((await client.sources.get(id).catch(nullIfGone))?.queued);
}

async function latestPoll(client: PolliteClient, id: string): Promise<Poll | undefined> {
  return (await client.sources.polls(id, { limit: 1 }).page().catch(nullIfGone))?.items[0];
}

function pending(sourceId: string): Poll {
  return {
    sourceId,
    trigger: "refresh",
    outcome: "pending",
    httpStatus: null,
    newArticles: 0,
    updatedArticles: 0,
    filteredArticles: 0,
    error: null,
    warning: null,
    startedAt: null,
    durationMs: null,
  };
}

/** Of more polls than this, only those that need a look get a row. */
const ALL_SHOWN_UP_TO = 20;

/** `names` are by source id. */
export async function printPolls(polls: Poll[], names: Map<string, string>): Promise<void> {
  const columns: Column<Poll>[] = [
    { title: "ID", cell: ({ sourceId }) => shortId(sourceId) },
    { title: "OUTCOME", cell: ({ outcome }) => ({ text: outcome, tone: OUTCOME_TONES[outcome] }) },
    { title: "SOURCE", cell: ({ sourceId }) => names.get(sourceId) ?? "", least: 16 },
    { title: "DETAIL", cell: pollDetail, least: 24 },
  ];
  const failed = polls.filter(({ outcome }) => outcome === "failed");
  const waiting = polls.filter(isStillToCome);
  await printTable(columns, polls.length > ALL_SHOWN_UP_TO ? [...failed, ...waiting] : polls);

  const articles = polls.reduce((sum, { newArticles }) => sum + newArticles, 0);
  const polled = plural(polls.length - waiting.length, "source");
  await note(`Polled ${polled}: ${plural(articles, "new article")}, ${number(failed.length)} failed.`);
  if (waiting[0] !== undefined) {
    const why = `pollite why ${shortId(waiting[0].sourceId)}`;
    await note(`Still queued, and sure to be polled: ${number(waiting.length)}. See: ${why}`);
  }
}
