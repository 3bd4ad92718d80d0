import { createHash } from "node:crypto";
import { Context } from "@temporalio/activity";
import type { LlmAnswer } from "../../domain/digests/answer.ts";
import { readChoice } from "../../domain/digests/choice.ts";
import { type Limits, roundCents, wasCut } from "../../domain/digests/cost.ts";
import { MAX_MODEL_CALLS, modelRetryMs } from "../../domain/digests/failed-call.ts";
import type { Choice, LlmStep } from "../../domain/digests/llm-step.ts";
import { mastheadOf } from "../../domain/digests/masthead.ts";
import type { Material } from "../../domain/digests/material.ts";
import {
  type Digest,
  DigestEntity,
  lockDigest,
  spentCents,
  updateDigest,
} from "../../entities/digest/entity.ts";
import type { LlmSettings } from "../../platform/config/models.ts";
import type { Db } from "../../platform/db/query.ts";
import { transaction } from "../../platform/db/transaction.ts";
import { ReadingLimitError } from "../../platform/threads/pool.ts";
import { storePaidResult, withOwnDeadline } from "../heartbeat.ts";
import type { WorkerServices } from "../services.ts";
import { type DigestOutcome, type DigestProgress, outcomeOf, recordOutcome } from "./finish.ts";
import { askLlm } from "./llm-client.ts";

const CONFLICT_RETRY_MS = 1000;
const OVER_CONTEXT =
  "The podcast's topic and instructions leave no room for a story in app.llm.context-tokens. Shorten them, or raise it.";
const TOO_DEEP = "The LLM's reply has Markdown that is nested too deeply to render.";
const ALREADY_REJECTED = "The LLM chose none of these articles for an earlier digest, and no other is new.";
/** A list of story numbers is shorter than this, so the rest of a longer reply was reasoning. */
const MAX_CHOICE_TOKENS = 300;
const writer = "llm";

interface DigestTask {
  digest: Digest;
  material: Material;
  capCents: number;
}

type PaidStep = Extract<LlmStep, { kind: "choose" | "write" }>;

/** Makes one call at most: the one that chooses the stories, or the one that writes them. */
export async function writeWithLlm(
  services: WorkerServices,
  llm: LlmSettings,
  task: DigestTask,
): Promise<DigestProgress> {
  const { digest, material, capCents } = task;
  const end = async (outcome: DigestOutcome): Promise<DigestProgress> => ({
    status: await recordOutcome(services, digest.id, outcome),
  });
  if (digest.charges.length >= MAX_MODEL_CALLS) return end(gaveUp(digest.error ?? "No reply was stored."));
  if (digest.choice === null && (await wereRejected(services.db, llm, task)))
    return end({ status: "skipped", error: ALREADY_REJECTED });

  const { inputCentsPerMtok, outputCentsPerMtok, contextTokens, reasoningTokens } = llm;
  const spent = spentCents(digest);
  const centsLeft = capCents - spent;
  const limits: Limits = { inputCentsPerMtok, outputCentsPerMtok, contextTokens, reasoningTokens, centsLeft };
  const step = await services.threads.run("nextLlmStep", { material, limits, choice: digest.choice });
  if (step.kind === "skipped") return end(withLostChoice(outcomeOf(step, writer, material), digest));
  if (step.kind === "over-cap") return end(failed(overCap(step.mostCents, spent, capCents)));
  if (step.kind === "over-context") return end(failed(OVER_CONTEXT));
  return makeCall(services, llm, task, step);
}

async function wereRejected(db: Db, llm: LlmSettings, { digest, material }: DigestTask): Promise<boolean> {
  const earlier = await db.findOne(
    DigestEntity,
    {
      podcastId: digest.podcastId,
      status: "skipped",
      choice: { rejected: { brief: briefHash(llm, material) } },
    },
    { fields: ["choice"], orderBy: { createdAt: "desc" } },
  );
  const rejected = new Set(earlier?.choice?.rejected?.articleIds);
  return material.articles.every(({ id }) => rejected.has(id));
}

/** Changes with the model and with the podcast's fields, after which the model may choose otherwise. */
function briefHash({ model }: LlmSettings, { articles, told, createdAt, ...podcast }: Material): string {
  return createHash("sha256")
    .update(JSON.stringify([model, podcast]))
    .digest("base64url");
}

/** The call's worst cost is stored before it starts, so a crash cannot forget it. */
async function makeCall(
  services: WorkerServices,
  llm: LlmSettings,
  task: DigestTask,
  step: PaidStep,
): Promise<DigestProgress> {
  const call = await reserve(services.db, task.digest, step);
  if (call === null) return { status: "pending", retryMs: CONFLICT_RETRY_MS };

  const { cancellationSignal: signal } = Context.current();
  const answer = await withOwnDeadline(askLlm(llm, step.prompt, signal));
  const outcome = await readAnswer(services, llm, task, step, answer, call + 1);
  const status = await storePaidResult(() =>
    recordOutcome(services, task.digest.id, outcome, { call, cents: answer.cents ?? step.prompt.mostCents }),
  );
  return answer.kind === "retry"
    ? { status, retryMs: modelRetryMs(call + 1, answer.retryAfterSeconds) }
    : { status };
}

async function readAnswer(
  { threads, log }: WorkerServices,
  llm: LlmSettings,
  { digest, material }: DigestTask,
  step: PaidStep,
  answer: LlmAnswer,
  callsMade: number,
): Promise<DigestOutcome> {
  const pending = (choice: Choice, error: string | null = null): DigestOutcome => ({
    status: "pending",
    writer,
    error,
    choice: { ...digest.choice, ...choice },
  });
  if (answer.kind === "failed" && answer.isAccountFault) return failed(answer.reason);
  if (answer.tokens && wasCut(step.prompt, answer.tokens.input)) {
    // If the server cuts a prompt that was made to fit, its tokens are shorter than was guessed.
    const contextTokens = Math.floor(
      Math.min(answer.tokens.input, 0.75 * (digest.choice?.contextTokens ?? Infinity)),
    );
    const error = `The LLM's server cut the prompt to ${answer.tokens.input} tokens. Set app.llm.context-tokens to its context size.`;
    return pending({ contextTokens }, error);
  }
  if (step.kind === "choose") {
    const storyIds = answer.kind === "text" ? readChoice(answer.text, step.prompt.storyIds) : null;
    const reasons = (answer.tokens?.output ?? 0) > MAX_CHOICE_TOKENS;
    if (storyIds === null) {
      const error = answer.kind === "text" ? "The LLM's reply is no list of story numbers." : answer.reason;
      log.warn({ digest: digest.id, error }, "the LLM chose no stories, so the ranking does");
      return pending({ storyIds, reasons, error });
    }
    if (storyIds.length > 0) return pending({ storyIds, reasons });
    const articleIds = material.articles.map(({ id }) => id);
    return pending({ storyIds, rejected: { brief: briefHash(llm, material), articleIds } });
  }
  if (answer.kind === "failed") return failed(answer.reason);
  if (answer.kind === "retry")
    return callsMade === MAX_MODEL_CALLS
      ? gaveUp(answer.reason)
      : { status: "pending", writer, error: answer.reason };

  const reply = { masthead: mastheadOf(material), reply: answer.text, citations: step.prompt.citations };
  try {
    return withLostChoice(outcomeOf(await threads.run("writeFromReply", reply), writer, material), digest);
  } catch (error) {
    // The Markdown renderer recurses, and a model that is stuck can repeat one mark thousands of times.
    if (error instanceof RangeError || error instanceof ReadingLimitError) return failed(TOO_DEEP);
    throw error;
  }
}

/**
 * Charges the digest for a call, and returns the call's number. Null if another run of the activity has ended the digest
 * or made a call meanwhile. The stories are chosen once, so the ranking chooses if a crash loses that reply.
 */
function reserve(db: Db, seen: Digest, { kind, prompt }: PaidStep): Promise<number | null> {
  return transaction(db, async (tx) => {
    const digest = await lockDigest(tx, seen.id);
    if (digest?.status !== "pending") return null;
    if (digest.charges.length > seen.charges.length || spentCents(digest) > spentCents(seen)) return null;
    const lost = kind === "choose" && { error: "A crash lost its reply." };
    const choice = { storyIds: null, ...digest.choice, ...lost };
    await updateDigest(tx, digest.id, { writer, choice, charges: [...digest.charges, prompt.mostCents] });
    return digest.charges.length;
  });
}

function withLostChoice(outcome: DigestOutcome, { choice }: Digest): DigestOutcome {
  if (choice?.error === undefined) return outcome;
  const note = `The LLM's choice of stories was lost, so the ranking chose. ${choice.error}`;
  return { ...outcome, error: outcome.error ? `${outcome.error} ${note}` : note };
}

function failed(error: string): DigestOutcome {
  return { status: "failed", writer, error };
}

function gaveUp(lastReason: string): DigestOutcome {
  return failed(`Gave up after ${MAX_MODEL_CALLS} calls. ${lastReason}`);
}

function overCap(mostCents: number, spent: number, capCents: number): string {
  const earlier = spent > 0 ? ` on top of the ${roundCents(spent)} counted for earlier calls` : "";
  return `The LLM call could cost ${roundCents(mostCents)} cents${earlier}, and maxLlmCostCents is ${capCents}. Raise it, or lower targetWords.`;
}
