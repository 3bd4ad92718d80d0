import type { Journey } from "../../entities/errand.ts";
import { findSourceId, type Source } from "../../entities/source.ts";
import { hostKey } from "../../policy/host-key.ts";
import { movesCredentials } from "../../policy/source-edit.ts";
import type { SourceSettings } from "../../policy/source-settings.ts";
import { readTypedUrl } from "../../policy/typed-url.ts";
import type { Commit } from "../host/ending.ts";
import type { Body, NotModified } from "../host/job.ts";

export interface Move {
  changes: Partial<Source>;
  warning?: string;
}

/** The source's own URL gave the feed, so no page there is looked to for a link again. */
export const NO_MOVE: Move = { changes: { discoverable: false } };

export function mayHaveMoved({ trail }: Body | NotModified, journey: Journey | null | undefined): boolean {
  return journey?.discovered === true || (trail.permanent && trail.visited.length > 1);
}

/** Saves the URL that permanent redirects or a page's feed link led to, where that is safe. */
export async function followMove(
  commit: Commit,
  fetched: Body | NotModified,
  cutOff: boolean,
  settings: SourceSettings,
): Promise<Move> {
  const source = commit.source as Source;
  const { journey } = commit.turn;
  if (!mayHaveMoved(fetched, journey) || (cutOff && !journey.discovered)) return NO_MOVE;
  const stay = journey.discovered ? { changes: {} } : NO_MOVE;
  const { url, trail } = fetched;

  const target = readTypedUrl(trail.permanent ? url : (trail.visited[0] ?? url));
  if (target.kind === "invalid" || target.url === source.url) return stay;
  const kept = (because: string): Move => ({
    ...stay,
    warning: `The feed is now at ${target.url}, but the source keeps its URL because ${because}.`,
  });

  if (movesCredentials(source, target.url)) return kept("its headers are not meant for that server");
  const owner = await findSourceId(commit.tx, target.url, source.podcastId);
  if (owner !== null) return kept(`source ${owner} already has that one`);
  return {
    changes: { url: target.url, host: hostKey(target.url, settings.hostOverrides), discoverable: false },
  };
}
