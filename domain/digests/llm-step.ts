import { type ChoicePrompt, choicePrompt } from "./choice.ts";
import type { Limits } from "./cost.ts";
import type { Material } from "./material.ts";
import { type Prompt, writePrompt } from "./prompt.ts";
import { nothingToTell, type RankedStory, rankStories, type SkippedStory } from "./ranking.ts";
import { inOrderOfAdmission, withSourcesInTurn } from "./variety.ts";

export type LlmStep =
  | { kind: "choose"; prompt: ChoicePrompt }
  | { kind: "write"; prompt: Prompt }
  | { kind: "over-cap"; mostCents: number }
  | { kind: "over-context" }
  | SkippedStory;

/** What a digest keeps of its earlier calls. */
export interface Choice {
  /** In the model's order. Null if the ranking chooses, and undefined if the model is to be asked again. */
  storyIds?: string[] | null;
  /** Why the model's choice was lost. */
  error?: string;
  /** The server's context, as a prompt that it cut has shown. */
  contextTokens?: number;
  /** The model reasoned before it chose. */
  reasons?: boolean;
  /** If the model chose nothing: a hash of what it was told about the podcast, and the digest's articles. */
  rejected?: { brief: string; articleIds: string[] };
}

export interface LlmState {
  material: Material;
  limits: Limits;
  /** Null before the first call. */
  choice: Choice | null;
}

/** Tokens for a model to reason in, on top of the setting. A call gets the most that the cap and the context allow. */
const REASONING_ROOMS = [6000, 2000, 0];

/** The next call of a digest, or why there is none. */
export function nextLlmStep({ material, limits: configured, choice }: LlmState): LlmStep {
  const contextTokens = choice?.contextTokens ?? configured.contextTokens;
  const reasoningTokens = Math.min(configured.reasoningTokens, Math.floor(contextTokens / 2));
  const limits = { ...configured, contextTokens, reasoningTokens };
  const ranked = rankStories(material);
  const choosing = choice?.storyIds === undefined ? affordableChoice(material, ranked, limits) : null;
  if (choosing !== null) return { kind: "choose", prompt: choosing };
  if (choice?.storyIds?.length === 0)
    return {
      kind: "skipped",
      reason: `The LLM chose none of the new stories (${ranked.length}) for this digest.`,
    };

  const chosen = chosenStories(ranked, choice?.storyIds ?? []);
  const stories = chosen.length > 0 ? chosen : ranked.filter(({ isOnTopic }) => isOnTopic);
  if (stories.length === 0) return nothingToTell(ranked, material);
  const inOrder = chosen.length > 0 ? withSourcesInTurn : inOrderOfAdmission;
  let prompt: Prompt | null = null;
  for (const roomy of choice?.reasons ? withRoomToReason(limits) : [limits]) {
    prompt = writePrompt(material, stories, roomy, inOrder);
    if (prompt !== null && prompt.mostCents <= limits.centsLeft) return { kind: "write", prompt };
  }
  return prompt === null ? { kind: "over-context" } : { kind: "over-cap", mostCents: prompt.mostCents };
}

function withRoomToReason(limits: Limits): Limits[] {
  const most = Math.max(0, Math.floor(limits.contextTokens / 3) - limits.reasoningTokens);
  return REASONING_ROOMS.map((room) => ({
    ...limits,
    reasoningTokens: limits.reasoningTokens + Math.min(room, most),
  }));
}

/** Ranked anew, in the model's order. */
function chosenStories(ranked: RankedStory[], storyIds: string[]): RankedStory[] {
  const byArticle = new Map(
    ranked.flatMap((story) => story.reports.map(({ article }) => [article.id, story])),
  );
  return [...new Set(storyIds.flatMap((id) => byArticle.get(id) ?? []))].map((story, rank) => ({
    ...story,
    rank,
  }));
}

/** Null if there is nothing to choose, or if choosing could leave too little of the cap for writing. */
function affordableChoice(material: Material, ranked: RankedStory[], limits: Limits): ChoicePrompt | null {
  if (ranked.length <= 1 && ranked.every(({ isOnTopic }) => isOnTopic)) return null;
  for (const roomy of withRoomToReason(limits)) {
    const choosing = choicePrompt(material, ranked, roomy);
    if (choosing === null) continue;
    const centsLeft = limits.centsLeft - choosing.mostCents;
    const writing = writePrompt(material, ranked, { ...limits, centsLeft });
    if (writing !== null && writing.mostCents <= centsLeft) return choosing;
  }
  return null;
}
