import { excerptLength, type Material } from "../../digests/material.ts";
import { type Digest, findDigest } from "../../entities/digest.ts";
import { loadExcerpts } from "../../entities/digest-articles.ts";
import { loadPodcast } from "../../entities/podcast.ts";
import { effectivePodcast } from "../../policy/overrides.ts";
import { boundedRun } from "../heartbeat.ts";
import { ReadingLimitError } from "../reader.ts";
import type { WorkerServices } from "../services.ts";
import { recordOutcome } from "./finish.ts";
import { writeWithLlm } from "./llm-writer.ts";

export interface DigestProgress {
  /** Null if the digest was deleted with its podcast. */
  status: Digest["status"] | null;
  /** How long to wait before the next try of one that is still pending. */
  retryMs?: number;
}

/** One try at writing the digest. On one that has ended it does nothing, so no reply is bought twice. */
export function writeDigest(services: WorkerServices, id: string): Promise<DigestProgress> {
  const { db, settings, reader } = services;
  return boundedRun(services, async () => {
    const digest = await findDigest(db, id);
    const podcast = digest && (await loadPodcast(db, digest.podcastId));
    if (digest === null || podcast === null) return { status: null };
    if (digest.status !== "pending") return { status: digest.status };

    const articles = await loadExcerpts(db, digest.articleIds, excerptLength(digest.articleIds.length));
    if (articles.length === 0) return { status: await recordOutcome(services, id, { status: "skipped" }) };

    const { name, topic, language, instructions } = podcast;
    const { targetWords, maxLlmCostCents } = effectivePodcast(podcast, settings);
    const material: Material = { name, topic, language, instructions, targetWords, articles };
    const writer = settings.llm === null ? "extractive" : "llm";
    try {
      if (settings.llm !== null)
        return await writeWithLlm(services, settings.llm, { digest, material, capCents: maxLlmCostCents });
      const text = await reader.run("writeExtract", material);
      const articleIds = articles.map((article) => article.id);
      return { status: await recordOutcome(services, id, { status: "completed", writer, text, articleIds }) };
    } catch (error) {
      if (!(error instanceof ReadingLimitError)) throw error;
      const reason = `The ${articles.length} articles were too much for one digest: ${error.message}.`;
      return { status: await recordOutcome(services, id, { status: "failed", writer, error: reason }) };
    }
  });
}
