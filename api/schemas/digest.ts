import { z } from "@hono/zod-openapi";
import { time } from "./fields.ts";

export const newDigestSchema = z
  .strictObject({ consume: z.boolean().default(true).describe("False is a trial that uses up no articles.") })
  .openapi("NewDigest");

export const digestSchema = z
  .object({
    id: z.uuid(),
    podcastId: z.uuid(),
    status: z.enum(["pending", "completed", "skipped", "failed"]),
    error: z.string().nullable(),
    trigger: z.enum(["request", "schedule"]),
    consume: z.boolean(),
    writer: z.enum(["llm", "extractive"]).nullable(),
    text: z.string().nullable().describe("Markdown."),
    articleIds: z.array(z.uuid()).describe("The articles that it took. None if it was skipped or failed."),
    costCents: z.number().describe("An LLM call whose reply is open or was lost counts at its most."),
    workflowUrl: z.string(),
    createdAt: time,
    finishedAt: time.nullable(),
  })
  .openapi("Digest");
