import type { JSX } from "hono/jsx/jsx-runtime";
import type { Health } from "../../../domain/polling/health.ts";
import { Badge, type BadgeTone } from "./blocks.tsx";

/** In the order in which the pages list them. */
export const HEALTH_LOOKS: Record<Health, { tone: BadgeTone; meaning: string }> = {
  ok: { tone: "green", meaning: "Answers and publishes" },
  new: { tone: "blue", meaning: "Not yet fetched" },
  silent: { tone: "violet", meaning: "Stopped publishing" },
  throttled: { tone: "amber", meaning: "Told to slow down" },
  failing: { tone: "red", meaning: "Last poll failed" },
  disabled: { tone: "grey", meaning: "No longer polled" },
};

export const LISTED_HEALTHS = Object.keys(HEALTH_LOOKS) as Health[];

export function HealthBadge({ health }: { health: Health }): JSX.Element {
  return <Badge tone={HEALTH_LOOKS[health].tone}>{health}</Badge>;
}
