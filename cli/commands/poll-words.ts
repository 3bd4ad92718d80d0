import type { Poll } from "../../client/index.ts";
import { number, plural, type Tone } from "./terminal/text.ts";

export const OUTCOME_TONES: Record<Poll["outcome"], Tone> = {
  ok: "green",
  "not-modified": "green",
  throttled: "yellow",
  pending: "yellow",
  failed: "red",
};

/** What came of a poll, beyond its outcome. */
export function pollDetail({ outcome, newArticles, updatedArticles, error, warning }: Poll): string {
  const updated = updatedArticles > 0 ? `, ${number(updatedArticles)} updated` : "";
  const stored = outcome === "ok" && plural(newArticles, "new article") + updated;
  return [stored, error, warning].filter(Boolean).join("; ");
}

export function pollSummary(poll: Poll): string {
  return [poll.outcome, pollDetail(poll)].filter(Boolean).join(": ");
}
