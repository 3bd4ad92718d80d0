import { z } from "@hono/zod-openapi";
import { TRIGGERS } from "../../entities/poll.ts";
import { headerProblem } from "../../fetch/headers.ts";
import { selectorProblem } from "../../parse/selector.ts";
import { DISABLERS, WAIT_REASONS } from "../../policy/due.ts";
import { SOURCE_TYPES } from "../../policy/source-settings.ts";
import {
  flag,
  hostName,
  id,
  MAX_INT32,
  override,
  paging,
  seconds,
  tag,
  text,
  time,
  typedUrl,
} from "./fields.ts";
import { pollSchema } from "./poll.ts";

export const MAX_IDS = 10_000;
export const MAX_TAGS = 100;

const selector = text(1000)
  .superRefine((css, context) => {
    const problem = selectorProblem(css);
    if (problem !== null) context.addIssue({ code: "custom", message: problem });
  })
  .nullable();

const headers = z.record(z.string(), z.string().max(8192)).superRefine((given, context) => {
  if (Object.keys(given).length > 50)
    context.addIssue({ code: "custom", message: "has more than 50 headers" });
  for (const [name, value] of Object.entries(given)) {
    const problem = headerProblem(name, value);
    if (problem !== null) context.addIssue({ code: "custom", path: [name], message: problem });
  }
});

const options = z.strictObject({
  type: z.enum(SOURCE_TYPES),
  podcastId: id.nullable(),
  label: text(1000).nullable(),
  tags: z.array(tag).max(MAX_TAGS).nullable(),
  enabled: z.boolean(),
  pollIntervalMinutes: z.number().positive().max(MAX_INT32).nullable(),
  pollDelaySeconds: seconds.nullable(),
  maxFailures: override,
  maxBackoffHours: override,
  headers: headers
    .nullable()
    .describe("Sent to the source's own host. A reply shows each value as [hidden]."),
  selector,
  removeSelector: selector,
  itemSelector: selector,
  titleSelector: selector,
  linkSelector: selector,
  dateSelector: selector,
  fullText: z.boolean(),
  ignoreRobots: z.boolean(),
});

function withDistinctTags<Given extends { tags?: string[] | null }>({
  tags,
  ...rest
}: Given): Omit<Given, "tags"> & { tags?: string[] } {
  return tags === undefined ? rest : { ...rest, tags: [...new Set(tags)] };
}

export const newSourceSchema = options
  .partial()
  .extend({ url: typedUrl, fetchNow: z.boolean().default(true) })
  .transform(({ url, ...rest }) => ({ ...withDistinctTags(rest), ...url }))
  .openapi("NewSource");

export const sourceEditSchema = options
  .extend({ url: typedUrl })
  .partial()
  .transform(({ url, ...rest }) => ({ ...withDistinctTags(rest), ...url }))
  .openapi("SourceEdit");

export const ids = z.array(id).max(MAX_IDS);

const filter = {
  podcastId: id.optional(),
  tag: tag.optional(),
  host: hostName.optional(),
  type: z.enum(SOURCE_TYPES).optional(),
};

export const sourceQuerySchema = z.strictObject({
  ...filter,
  url: typedUrl.transform(({ url }) => url).optional(),
  enabled: flag.optional(),
  failing: flag.optional(),
  ...paging,
});

export const bulkEditSchema = z
  .strictObject({
    ids: ids.optional(),
    filter: z
      .strictObject({ ...filter, enabled: z.boolean().optional(), failing: z.boolean().optional() })
      .optional(),
    set: options.partial().transform(withDistinctTags),
  })
  .refine((edit) => (edit.ids === undefined) !== (edit.filter === undefined), {
    error: "expected either ids or filter",
  })
  .openapi("BulkEdit");

export const sourceSchema = z
  .object({
    id: z.uuid(),
    url: z.string(),
    ...options.shape,
    tags: z.array(z.string()),
    host: z.string(),
    title: z.string().nullable().describe("The feed's or page's own."),
    lastPolled: time.nullable().describe("The last attempt."),
    lastFetchedAt: time.nullable().describe("The last success."),
    nextPollAt: time.nullable(),
    waitReason: z.enum(WAIT_REASONS).nullable().describe("The rule that sets the next scheduled poll."),
    queued: z
      .object({ trigger: z.enum(TRIGGERS), host: z.string(), notBefore: time.nullable() })
      .nullable()
      .describe("A poll that was asked for, throttled or redirected, and waits in that host's line."),
    consecutiveFailures: z.int(),
    lastFailureType: z.enum(["permanent", "transient"]).nullable(),
    lastError: z.string().nullable(),
    disabledBy: z.enum(DISABLERS).nullable().describe("gone: the publisher answered 410."),
    disabledReason: z.string().nullable(),
    workflowUrl: z.string(),
    effective: z.object({
      pollIntervalMinutes: z.number(),
      pollDelaySeconds: z.number(),
      maxFailures: z.int(),
      maxBackoffHours: z.int(),
    }),
    createdAt: time,
    updatedAt: time,
  })
  .openapi("Source");

export const createdSourceSchema = sourceSchema
  .extend({ firstPoll: pollSchema.nullable() })
  .openapi("CreatedSource");
