import type { Poll } from "../../client/index.ts";
import type { Tone } from "./terminal/text.ts";

export const OUTCOME_TONES: Record<Poll["outcome"], Tone> = {
  ok: "green",
  "not-modified": "green",
  throttled: "yellow",
  pending: "yellow",
  failed: "red",
};
