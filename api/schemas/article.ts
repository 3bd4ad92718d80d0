import { z } from "@hono/zod-openapi";
import { flag, givenTime, id, paging, tag, time } from "./fields.ts";

const published = {
  guid: z.string().nullable(),
  url: z.string().nullable(),
  title: z.string().nullable(),
  author: z.string().nullable(),
  summary: z.string().nullable(),
  contentHtml: z.string().nullable().describe("Sanitised."),
  contentText: z.string().nullable(),
  categories: z.array(z.string()),
  enclosures: z.array(
    z.object({ url: z.string(), type: z.string().nullable(), length: z.number().nullable() }),
  ),
  publishedAt: time.nullable(),
};

export const articleSchema = z
  .object({
    id: z.uuid(),
    sourceId: z.uuid(),
    podcastId: z.uuid().nullable(),
    ...published,
    firstSeenAt: time,
    updatedAt: time,
    backfill: z.boolean().describe("It came with the source's first good poll."),
    fullTextStatus: z.enum(["pending", "done", "failed"]).nullable(),
  })
  .openapi("Article");

export const changeQuerySchema = z.strictObject({
  sourceId: id.optional(),
  podcastId: id.optional(),
  tag: tag.optional(),
  backfill: flag.optional(),
  ...paging,
});

export const articleQuerySchema = changeQuerySchema.extend({
  since: givenTime.optional().describe("First seen at or after this time."),
  q: z.string().optional().describe('Words, "quoted phrases", -exclusions and OR.'),
});

export const changePageSchema = z.object({
  items: z.array(
    z
      .object({
        type: z.enum(["created", "updated", "deleted"]),
        id: z.uuid(),
        article: articleSchema.nullable(),
      })
      .openapi("Change"),
  ),
  nextCursor: z.string(),
});

export const previewSchema = z
  .object({
    title: z.string().nullable(),
    articles: z.array(z.object(published)),
    feeds: z.array(z.object({ url: z.string(), title: z.string().nullable(), type: z.string().nullable() })),
    warning: z.string().nullable(),
  })
  .openapi("Preview");
