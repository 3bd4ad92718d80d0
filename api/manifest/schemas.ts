import { z } from "@hono/zod-openapi";
import type { ManifestSettings } from "../../domain/manifest/compare.ts";
import { newPodcastSchema } from "../digests/podcast-schemas.ts";
import { flag, text, typedUrl } from "../http/fields.ts";
import { sourceFields, withDistinctEntries } from "../polling/source-schemas.ts";
import { newSearchSchema } from "../search/schemas.ts";
import { newWebhookSchema } from "../webhooks/schemas.ts";

export const MAX_SOURCES = 50_000;
const MAX_OTHERS = 5000;

const podcast = text(500).min(1).normalize().nullable().optional().describe("The podcast's name.");

const podcastEntry = newPodcastSchema
  .extend({ name: newPodcastSchema.shape.name.overwrite((name) => name.normalize()) })
  .openapi("PodcastEntry");
const sourceEntry = sourceFields.omit({ podcastId: true }).partial().extend({ url: typedUrl, podcast });
const webhookEntry = newWebhookSchema.omit({ podcastId: true }).extend({ podcast }).openapi("WebhookEntry");
const searchEntry = newSearchSchema.omit({ podcastId: true }).extend({ podcast }).openapi("SearchEntry");

export const manifestSchema = z
  .strictObject({
    podcasts: z.array(podcastEntry).max(MAX_OTHERS).nullish(),
    sources: z
      .array(sourceEntry.transform(({ url, ...rest }) => ({ ...withDistinctEntries(rest), ...url })))
      .max(MAX_SOURCES)
      .nullish(),
    webhooks: z.array(webhookEntry).max(MAX_OTHERS).nullish(),
    searches: z.array(searchEntry).max(MAX_OTHERS).nullish(),
  })
  .describe("What an installation is to have. A field that is left out has its default.")
  .openapi("Manifest");

export type Manifest = z.output<typeof manifestSchema>;
export type ManifestSection = keyof Manifest;
export type EntryOf<Name extends ManifestSection> = NonNullable<Manifest[Name]>[number];

/** What each field is when an entry leaves it out. */
export const DEFAULTS = {
  podcasts: emptyFields(podcastEntry),
  sources: { ...emptyFields(sourceEntry), type: "rss", enabled: true, tags: [], ignoreText: [] },
  webhooks: { ...emptyFields(webhookEntry), includeTrials: true },
  searches: { ...emptyFields(searchEntry), includeCopies: true },
} satisfies Record<ManifestSection, ManifestSettings>;

function emptyFields({ shape }: z.ZodObject): ManifestSettings {
  const emptyValue = (field: z.ZodType): unknown =>
    [null, false, []].find((value) => field.safeParse(value).success);
  return Object.fromEntries(Object.entries(shape).map(([name, field]) => [name, emptyValue(field) ?? null]));
}

export const applyQuerySchema = z.strictObject({
  dryRun: flag.optional().describe("Give the changes, and make none."),
  prune: flag.optional().describe("Also delete what the manifest does not have."),
});

export const appliedSchema = z
  .object({
    changes: z.array(
      z.object({
        action: z.enum(["create", "update", "delete"]),
        kind: z.enum(["podcast", "source", "webhook", "search"]),
        id: z.uuid().nullable().describe("Null for what a dry run would create."),
        name: z.string().describe("Its name, or a source's URL. It has no secret."),
        fields: z.array(z.string()).describe("The fields that an update changes."),
        secret: z.string().optional().describe("A new webhook's signing secret, which no other reply has."),
      }),
    ),
    deletedArticles: z.int().describe("The articles of the sources that are deleted."),
  })
  .openapi("Applied");

export type Applied = z.output<typeof appliedSchema>;

export const exportedSchema = z
  .object({
    manifest: z.record(z.string(), z.array(z.record(z.string(), z.unknown()))),
    variables: z
      .record(z.string(), z.string())
      .describe(
        "The value of each variable in the manifest. A header's is [hidden], which keeps the stored value.",
      ),
  })
  .openapi("ExportedManifest");

export type Exported = z.output<typeof exportedSchema>;
