import { recordEvents } from "../../entities/delivery.ts";
import { type Digest, lockDigest, updateDigest } from "../../entities/digest.ts";
import { keepClaims, releaseClaims } from "../../entities/digest-articles.ts";
import { transaction } from "../../entities/transaction.ts";
import type { Services } from "../services.ts";
import { nudgeWebhooks } from "../wake.ts";
import { digestView } from "./view.ts";

export type Outcome =
  | { status: "completed"; writer: Digest["writer"]; text: string; articleIds: string[] }
  | { status: "skipped" }
  | { status: "failed"; writer: Digest["writer"]; error: string }
  | { status: "pending"; writer: "llm"; error: string };

/** What an LLM call turned out to cost. */
export interface Charge {
  call: number;
  cents: number;
}

/**
 * Stores the outcome, its cost, the fate of the articles and the event in one transaction. If the
 * activity has run twice, the first ending stands, and both are charged. Null: the digest is deleted.
 */
export async function recordOutcome(
  services: Services,
  id: string,
  outcome: Outcome,
  charge?: Charge,
): Promise<Digest["status"] | null> {
  const { db, settings, log } = services;
  const { status, webhookIds } = await transaction(db, async (tx) => {
    const before = await lockDigest(tx, id);
    if (before === null) return { status: null, webhookIds: [] };
    const charges = before.charges.map((cents, call) => (call === charge?.call ? charge.cents : cents));
    if (before.status !== "pending" || outcome.status === "pending") {
      const changes = before.status === "pending" ? { ...outcome, charges } : { charges };
      return { status: (await updateDigest(tx, id, changes)).status, webhookIds: [] };
    }

    const finishedAt = new Date();
    const digest = await updateDigest(tx, id, {
      error: null,
      articleIds: [],
      ...outcome,
      charges,
      finishedAt,
    });
    await (outcome.status === "completed" ? keepClaims(tx, id) : releaseClaims(tx, id));
    const event = {
      type: `digest.${outcome.status}` as const,
      data: digestView(digest, settings.temporal),
      about: { podcastId: digest.podcastId },
    };
    return { status: digest.status, webhookIds: await recordEvents(tx, [event], finishedAt) };
  });
  if ("error" in outcome) log.warn({ digest: id, status, error: outcome.error }, "could not write a digest");
  else log.info({ digest: id, status }, "digest finished");
  await nudgeWebhooks(services, webhookIds);
  return status;
}
