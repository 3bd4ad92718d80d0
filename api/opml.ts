import { createRoute, type OpenAPIHono } from "@hono/zod-openapi";
import { selectorsOf } from "../entities/source.ts";
import { MAX_OPML_BYTES } from "../parse/limits.ts";
import type { Outline } from "../parse/opml/outline.ts";
import { withoutUserInfo } from "../policy/typed-url.ts";
import type { ApiContext } from "./context.ts";
import { readBody } from "./http/body.ts";
import { gives, PROBLEMS, router } from "./http/routing.ts";
import { importSources } from "./operations/import.ts";
import { requirePodcast } from "./operations/podcasts.ts";
import { listSources } from "./operations/sources.ts";
import { MAX_LIMIT } from "./schemas/fields.ts";
import { exportQuerySchema, importQuerySchema, importReplySchema } from "./schemas/opml.ts";

const route = { path: "/opml", tags: ["Sources"] };
const opml = { "text/x-opml": { schema: { type: "string" as const } } };

export function opmlRoutes(context: ApiContext): OpenAPIHono {
  const app = router();

  app.openapi(
    createRoute({
      ...route,
      method: "post",
      summary: "Import an OPML file, or a list of URLs",
      request: {
        query: importQuerySchema,
        body: { description: "The file, under any Content-Type.", content: opml },
      },
      responses: { 200: gives(importReplySchema, "What became of each entry."), ...PROBLEMS },
    }),
    async (c) =>
      c.json(
        await importSources(context, await readBody(c.req.raw, MAX_OPML_BYTES), c.req.valid("query")),
        200,
      ),
  );

  app.openapi(
    createRoute({
      ...route,
      method: "get",
      summary: "Export sources as OPML",
      request: { query: exportQuerySchema },
      responses: { 200: { description: "Tags become folders.", content: opml }, ...PROBLEMS },
    }),
    async (c) => {
      const filter = c.req.valid("query");
      await requirePodcast(context.db, filter.podcastId);
      const outlines: Outline[] = [];
      let cursor: string | undefined;
      do {
        const page = await listSources(context, filter, { limit: MAX_LIMIT, cursor });
        for (const source of page.items) {
          const { url, label, info, tags, type } = source;
          const title = label ?? info?.title ?? null;
          outlines.push({ url: withoutUserInfo(url), title, tags, type, selectors: selectorsOf(source) });
        }
        cursor = page.nextCursor ?? undefined;
      } while (cursor !== undefined);
      return c.body(await context.reader.run("exportOpml", outlines), 200, {
        "Content-Type": "text/x-opml; charset=utf-8",
      });
    },
  );
  return app;
}
