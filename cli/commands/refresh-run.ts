import { setTimeout as pause } from "node:timers/promises";
import pLimit from "p-limit";
import type { Poll, PolliteClient, SourceFilter } from "../../client/index.ts";
import { nullIfGone, PAGE } from "./connection.ts";
import { withProgress } from "./terminal/progress.ts";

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
