import { DEFAULT_HOST } from "./host-key.ts";
import type { SourceSettings, SourceType } from "./source-settings.ts";
import { addSeconds, latest } from "./time.ts";

type DelaySettings = Pick<SourceSettings, "hostOverrides" | "delayByType">;

export interface DelayedSource {
  host: string;
  type: SourceType;
  pollDelaySeconds: number | null;
}

/** Seconds that the host rests after this source is polled. */
export function pollDelaySeconds(source: DelayedSource, settings: DelaySettings): number {
  if (source.host === DEFAULT_HOST) return 0;
  return (
    source.pollDelaySeconds ??
    settings.hostOverrides.get(source.host)?.pollDelaySeconds ??
    settings.delayByType[source.type] ??
    0
  );
}

/** A host keeps what its last delay derives from, not the delay, so that an edit applies at once. */
export interface LastVisit {
  sourceId: string | null;
  type: SourceType;
  pollDelaySeconds: number | null;
  /** The source belongs to another host, so its own delay can lengthen this host's but not waive it. */
  guest: boolean;
}

export interface RestingHost {
  host: string;
  lastVisit: LastVisit | null;
  restingSince: Date | null;
  pausedUntil: Date | null;
  learnedDelaySeconds: number | null;
  minDelaySeconds: number | null;
}

/** The longest of the configured delay, the learned one and the operator's least. */
export function restSeconds(host: RestingHost, settings: DelaySettings): number {
  if (host.host === DEFAULT_HOST || host.lastVisit === null) return 0;
  const source = { ...host.lastVisit, host: host.host };
  return Math.max(
    pollDelaySeconds(source, settings),
    source.guest ? pollDelaySeconds({ ...source, pollDelaySeconds: null }, settings) : 0,
    host.learnedDelaySeconds ?? 0,
    host.minDelaySeconds ?? 0,
  );
}

const MAX_CRAWL_DELAY_SECONDS = 3600;

/** When the host may get its next request. Null if it has had none and is not paused. */
export function nextAllowedAt(
  host: RestingHost,
  settings: DelaySettings,
  crawlDelaySeconds = 0,
): Date | null {
  if (host.restingSince === null) return host.pausedUntil;
  const rest = Math.max(restSeconds(host, settings), Math.min(crawlDelaySeconds, MAX_CRAWL_DELAY_SECONDS));
  return latest(addSeconds(host.restingSince, rest), host.pausedUntil);
}
