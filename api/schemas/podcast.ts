import { z } from "@hono/zod-openapi";
import { override, text, time } from "./fields.ts";

const fields = z.strictObject({
  name: text(500).min(1),
  topic: text(2000).nullable(),
  language: text(100).nullable(),
  instructions: text(20_000).nullable().describe("For the LLM writer."),
  maxArticleAgeDays: override,
  targetWords: override,
  maxLlmCostCents: override,
});

export const newPodcastSchema = fields.partial().required({ name: true }).openapi("NewPodcast");
export const podcastEditSchema = fields.partial().openapi("PodcastEdit");

export const podcastSchema = z
  .object({
    id: z.uuid(),
    ...fields.shape,
    effective: z.object({ maxArticleAgeDays: z.int(), targetWords: z.int(), maxLlmCostCents: z.int() }),
    createdAt: time,
    updatedAt: time,
  })
  .openapi("Podcast");
