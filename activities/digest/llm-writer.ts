import { Context } from "@temporalio/activity";
import type { LlmSettings } from "../../config/settings.ts";
import { roundCents } from "../../digests/cost.ts";
import type { Material } from "../../digests/material.ts";
import { linkReply } from "../../digests/reply.ts";
import { llmRetryMs, MAX_LLM_CALLS } from "../../digests/retry.ts";
import { type Digest, lockDigest, spentCents, updateDigest } from "../../entities/digest.ts";
import { despiteOutage } from "../../entities/outage.ts";
import type { Db } from "../../entities/query.ts";
import { transaction } from "../../entities/transaction.ts";
import type { WorkerServices } from "../services.ts";
import { type Outcome, recordOutcome } from "./finish.ts";
import { askLlm } from "./llm-client.ts";
import type { DigestProgress } from "./write.ts";

const RIVAL_RETRY_MS = 1000;

interface Job {
  digest: Digest;
  material: Material;
  capCents: number;
}

/** Makes one call at most. Its worst cost is stored before it starts, so a crash cannot forget it. */
export async function writeWithLlm(
  services: WorkerServices,
  llm: LlmSettings,
  { digest, material, capCents }: Job,
): Promise<DigestProgress> {
  const { db, reader, settings } = services;
  const { id } = digest;
  const writer = "llm";
  const fail = async (error: string): Promise<DigestProgress> => ({
    status: await recordOutcome(services, id, { status: "failed", writer, error }),
  });
  if (digest.charges.length >= MAX_LLM_CALLS) return fail(gaveUp(digest.error ?? "No reply was stored."));

  const spent = spentCents(digest);
  const centsLeft = capCents - spent;
  const prices = { inputCentsPerMtok: llm.inputCentsPerMtok, outputCentsPerMtok: llm.outputCentsPerMtok };
  const prompt = await reader.run("writePrompt", { material, prices, centsLeft });
  if (prompt.mostCents > centsLeft) return fail(overCap(prompt.mostCents, spent, capCents));
  const call = await reserve(db, digest, prompt.mostCents);
  if (call === null) return { status: "pending", retryMs: RIVAL_RETRY_MS };

  const { cancellationSignal: signal } = Context.current();
  const answer = await askLlm(llm, settings.fetch.proxy, prompt, signal);
  // The reply is paid for and only in memory, so it waits here rather than for the activity's retry.
  const store = (outcome: Outcome): Promise<Digest["status"] | null> =>
    despiteOutage(
      () => recordOutcome(services, id, outcome, { call, cents: answer.cents ?? prompt.mostCents }),
      () => signal.aborted,
    );

  if (answer.kind === "text") {
    const text = linkReply({ reply: answer.text, citations: prompt.citations });
    const articleIds = material.articles.map((article) => article.id);
    return { status: await store({ status: "completed", writer, text, articleIds }) };
  }
  if (answer.kind === "failed")
    return { status: await store({ status: "failed", writer, error: answer.reason }) };
  if (call + 1 === MAX_LLM_CALLS)
    return { status: await store({ status: "failed", writer, error: gaveUp(answer.reason) }) };
  const status = await store({ status: "pending", writer, error: answer.reason });
  return { status, retryMs: llmRetryMs(call + 1, answer.retryAfterSeconds) };
}

/** The call's number. Null if another run of the activity has ended the digest or spent more meanwhile. */
function reserve(db: Db, seen: Digest, cents: number): Promise<number | null> {
  return transaction(db, async (tx) => {
    const digest = await lockDigest(tx, seen.id);
    if (digest?.status !== "pending" || spentCents(digest) > spentCents(seen)) return null;
    await updateDigest(tx, digest.id, { writer: "llm", charges: [...digest.charges, cents] });
    return digest.charges.length;
  });
}

function gaveUp(lastReason: string): string {
  return `Gave up after ${MAX_LLM_CALLS} calls. ${lastReason}`;
}

function overCap(mostCents: number, spent: number, capCents: number): string {
  const earlier = spent > 0 ? ` on top of the ${roundCents(spent)} counted for earlier calls` : "";
  return `The LLM call could cost ${roundCents(mostCents)} cents${earlier}, and maxLlmCostCents is ${capCents}. Raise it, or lower targetWords.`;
}
