import type { Settings } from "../config/settings.ts";
import type { Selectors } from "../parse/selector.ts";
import { type WaitReason, waitReason } from "../policy/due.ts";
import { hostKey } from "../policy/host-key.ts";
import { effectiveSource } from "../policy/overrides.ts";
import { HIDDEN } from "../policy/source-edit.ts";
import { withoutUserInfo } from "../policy/typed-url.ts";
import { hostWorkflowId, workflowUrl } from "../policy/workflow-id.ts";
import type { Trigger } from "./poll.ts";
import { type Db, query } from "./query.ts";
import { type Source, selectorsOf } from "./source.ts";
import { sql } from "./sql.ts";

const SHOWN = [
  "type",
  "podcastId",
  "label",
  "tags",
  "enabled",
  "pollIntervalMinutes",
  "pollDelaySeconds",
  "maxFailures",
  "maxBackoffHours",
  "fullText",
  "ignoreRobots",
  "lastPolled",
  "lastFetchedAt",
  "nextPollAt",
  "consecutiveFailures",
  "lastFailureType",
  "lastError",
  "disabledBy",
  "disabledReason",
  "createdAt",
  "updatedAt",
] as const;

/** A poll that has been asked for or begun, and waits in a host's line. */
export interface QueuedPoll {
  trigger: Trigger;
  host: string;
  notBefore: Date | null;
}

/** A source as the API and webhooks show it: without its secrets or the poller's own notes. */
export interface SourceView
  extends Pick<Source, "id" | "url" | "headers" | (typeof SHOWN)[number]>,
    Selectors {
  host: string;
  title: string | null;
  waitReason: WaitReason | null;
  queued: QueuedPoll | null;
  workflowUrl: string;
  effective: ReturnType<typeof effectiveSource>;
}

export async function sourceViews(db: Db, sources: Source[], settings: Settings): Promise<SourceView[]> {
  const errands = await query<QueuedPoll & { sourceId: string }>(
    db,
    sql`select source_id, trigger, host, not_before from errands
        where kind = 'poll' and source_id = any(${sources.map(({ id }) => id)})`,
  );
  const queued = new Map(errands.map(({ sourceId, ...poll }) => [sourceId, poll]));
  return sources.map((source) => sourceView(source, queued.get(source.id) ?? null, settings));
}

export function sourceView(source: Source, queued: QueuedPoll | null, settings: Settings): SourceView {
  const host = source.host ?? hostKey(source.url, settings.source.hostOverrides);
  return {
    id: source.id,
    url: withoutUserInfo(source.url),
    host,
    title: source.info?.title ?? null,
    ...(Object.fromEntries(SHOWN.map((field) => [field, source[field]])) as Pick<
      Source,
      (typeof SHOWN)[number]
    >),
    nextPollAt: queued?.notBefore ?? source.nextPollAt,
    waitReason: waitReason(source, settings.source),
    queued,
    headers: source.headers && Object.fromEntries(Object.keys(source.headers).map((name) => [name, HIDDEN])),
    ...selectorsOf(source),
    workflowUrl: workflowUrl(hostWorkflowId(host), settings.temporal),
    effective: effectiveSource({ ...source, host }, settings.source),
  };
}
