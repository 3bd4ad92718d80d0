import { digestEvent } from "../../api/views/digest.ts";
import type { LaidOut, Written } from "../../domain/digests/layout.ts";
import type { Material } from "../../domain/digests/material.ts";
import type { SkippedStory } from "../../domain/digests/ranking.ts";
import { keepClaims, releaseClaims } from "../../entities/digest/articles.ts";
import { type Digest, lockDigest, NEW_AUDIO, updateDigest } from "../../entities/digest/entity.ts";
import { loadPodcast, type Podcast } from "../../entities/podcast/entity.ts";
import { recordEvents } from "../../entities/webhook/event.ts";
import type { Services } from "../../platform/config/services.ts";
import { query, readClock } from "../../platform/db/query.ts";
import { transaction } from "../../platform/db/transaction.ts";
import { tryStartAudio, wakeForEvents } from "../../platform/temporal/signals.ts";

export type DigestOutcome =
  | ({ status: "completed"; error?: string } & LaidOut & Pick<Digest, "writer" | "articleIds">)
  | { status: "skipped"; writer?: "llm"; error: string }
  | { status: "failed"; writer: Digest["writer"]; error: string }
  | { status: "pending"; writer: "llm"; error: string | null; choice?: Digest["choice"] };

/** A written digest uses up all the articles that it took, so that what it left out does not fill the next one. */
export function outcomeOf(
  result: Written | SkippedStory,
  writer: Digest["writer"],
  { articles }: Material,
): DigestOutcome {
  if (result.kind === "skipped") return { status: "skipped", error: result.reason };
  const { kind, ...fields } = result;
  return { status: "completed", writer, ...fields, articleIds: articles.map(({ id }) => id) };
}

export interface DigestProgress {
  /** Null if the digest was deleted with its podcast. */
  status: Digest["status"] | null;
  /** How long to wait before the next try of one that is still pending. */
  retryMs?: number;
}

/** What an LLM call turned out to cost. */
export interface Charge {
  call: number;
  cents: number;
}

/**
 * Stores the outcome, its cost, the fate of the articles and the event in one transaction. If the
 * activity has run twice, the first outcome stands and both calls are charged. Null if the digest was deleted.
 */
export async function recordOutcome(
  services: Services,
  id: string,
  outcome: DigestOutcome,
  charge?: Charge,
): Promise<Digest["status"] | null> {
  const { db, settings, log } = services;
  const { status, hasEvent, isToBeSpoken } = await transaction(db, async (tx) => {
    const before = await lockDigest(tx, id);
    if (before === null) return { status: null };
    const charges = before.charges.map((cents, call) => (call === charge?.call ? charge.cents : cents));
    if (before.status !== "pending" || outcome.status === "pending") {
      const changes = before.status === "pending" ? { ...outcome, charges } : { charges };
      return { status: (await updateDigest(tx, id, changes)).status };
    }

    const podcast = (await loadPodcast(tx, before.podcastId)) as Podcast;
    const status: Digest["status"] =
      outcome.status === "completed" && podcast.review ? "draft" : outcome.status;
    const isToBeSpoken = status === "completed" && podcast.audio;
    const digest = await updateDigest(tx, id, {
      error: null,
      articleIds: [],
      ...outcome,
      status,
      charges,
      audio: isToBeSpoken ? NEW_AUDIO : null,
      finishedAt: await readClock(tx),
    });
    if (status === "completed") await keepClaims(tx, id);
    else if (status !== "draft") await releaseClaims(tx, id);
    const type = status === "draft" ? "digest.drafted" : (`digest.${status}` as const);
    const recorded = await query(tx, recordEvents([digestEvent(type, digest, podcast, settings)]));
    return { status, hasEvent: recorded.length > 0, isToBeSpoken };
  });
  if (outcome.status === "completed" || outcome.status === "skipped")
    log.info({ digest: id, status }, "digest finished");
  else if (outcome.error !== null)
    log.warn({ digest: id, status, error: outcome.error }, "could not write a digest");
  if (hasEvent) wakeForEvents(services);
  if (isToBeSpoken) await tryStartAudio(services, id);
  return status;
}
