import type { OpenAPIHono } from "@hono/zod-openapi";
import { MAX_OPML_BYTES } from "../../domain/reading/limits.ts";
import { JSON_SETTINGS, type Outline, TEXT_SETTINGS } from "../../domain/reading/opml/outline.ts";
import { selectorsOf } from "../../entities/source/entity.ts";
import type { SourceFilter } from "../../entities/source/filter.ts";
import { bytesIn, MB } from "../../platform/db/batch.ts";
import { ReadingLimitError } from "../../platform/threads/pool.ts";
import { callerOf, isOwner } from "../access/caller.ts";
import type { ApiContext } from "../context.ts";
import { requirePodcast } from "../digests/podcasts.ts";
import { readBody } from "../http/body.ts";
import { MAX_LIMIT } from "../http/fields.ts";
import { Problem } from "../http/problem.ts";
import { gives, router, routesTagged } from "../http/routing.ts";
import { sourcesSeenBy } from "../views/source.ts";
import { importSources } from "./import.ts";
import { exportQuerySchema, importQuerySchema, importReplySchema } from "./opml-schemas.ts";
import { listSources } from "./source-list.ts";

/** An export is one document with no cursor, and is built in memory. The size is that of its sources' text. */
const MAX_EXPORT_BYTES = 64 * MB;

const route = routesTagged("Sources");
const opml = { "text/x-opml": { schema: { type: "string" as const } } };

export function opmlRoutes(context: ApiContext): OpenAPIHono {
  const app = router();

  app.openapi(
    route("post", "/opml", {
      summary: "Import an OPML file, or a list of URLs",
      request: {
        query: importQuerySchema,
        body: { description: "The file, under any Content-Type.", content: opml },
      },
      responses: { 200: gives(importReplySchema, "What became of each entry.") },
    }),
    async (c) =>
      c.json(
        await importSources(context, await readBody(c.req.raw, MAX_OPML_BYTES), c.req.valid("query")),
        200,
      ),
  );

  app.openapi(
    route("get", "/opml", {
      summary: "Export sources as OPML",
      request: { query: exportQuerySchema },
      responses: { 200: { description: "Tags become folders.", content: opml } },
    }),
    async (c) => {
      const filter = c.req.valid("query");
      await requirePodcast(context.db, filter.podcastId);
      const outlines = await loadOutlines(context, { ...filter, isForOwner: isOwner(callerOf(c)) });
      const document = await context.threads.run("exportOpml", outlines).catch((error) => {
        throw error instanceof ReadingLimitError
          ? tooMuchToExport("take too much time or memory to write")
          : error;
      });
      return c.body(document, 200, { "Content-Type": "text/x-opml; charset=utf-8" });
    },
  );
  return app;
}

async function loadOutlines(context: ApiContext, filter: SourceFilter): Promise<Outline[]> {
  const outlines: Outline[] = [];
  let bytes = 0;
  let cursor: string | undefined;
  do {
    const page = await listSources(context, filter, { limit: MAX_LIMIT, cursor });
    for (const source of await sourcesSeenBy(context.db, page.items, filter.isForOwner)) {
      const { url, label, info, tags, type, disabledBy } = source;
      const title = label ?? info?.title ?? null;
      const outline = {
        url,
        title,
        tags,
        type,
        selectors: selectorsOf(source),
        ...Object.fromEntries([...TEXT_SETTINGS, ...JSON_SETTINGS].map((name) => [name, source[name]])),
        // Being disabled by failures is no setting.
        enabled: disabledBy !== "user",
      };
      bytes += bytesIn(outline);
      if (bytes > MAX_EXPORT_BYTES)
        throw tooMuchToExport(`have over ${MAX_EXPORT_BYTES / MB} MB of URLs, titles and tags`);
      outlines.push(outline);
    }
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
  return outlines;
}

function tooMuchToExport(cause: string): Problem {
  return new Problem(413, `The sources ${cause}. Export them in parts, by podcastId or tag.`);
}
