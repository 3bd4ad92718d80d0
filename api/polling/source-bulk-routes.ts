import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { countMatching } from "../../entities/source/filter.ts";
import type { ApiContext } from "../context.ts";
import { gives, router, routesTagged, takes } from "../http/routing.ts";
import { bulkDeleteSchema, bulkEditSchema } from "./source-bulk-schemas.ts";
import { deleteManySources } from "./source-delete.ts";
import { checkBulkEdit, editManySources } from "./source-edit.ts";
import { ownersFilter } from "./source-list.ts";

const route = routesTagged("Sources");

export function sourceBulkRoutes(context: ApiContext): OpenAPIHono {
  const app = router();

  app.openapi(
    route("patch", "/sources", {
      summary: "Edit many sources at once",
      description:
        "All of them or none. If the edit would make a source a duplicate of another, the answer is a 409 " +
        "whose `conflicts` has the first 100 as `{id, url, duplicateOf}`. So it is, with `oldArticles`, if a new " +
        "`podcastId` would put stored articles past their window and `set` lacks `deleteOldArticles`.",
      request: { body: takes(bulkEditSchema) },
      responses: { 200: gives(z.object({ updated: z.int() }), "How many matched.") },
    }),
    async (c) => {
      const { ids, filter, set, dryRun } = c.req.valid("json");
      const updated = await (dryRun ? checkBulkEdit : editManySources)(context, { ...filter, ids }, set);
      return c.json({ updated }, 200);
    },
  );

  app.openapi(
    route("post", "/sources/delete", {
      summary: "Delete many sources and their articles",
      description:
        "Works in batches, and answers when the last is done. After an error some sources may be gone, " +
        "and the same request deletes the rest. An unknown id is not counted.",
      request: { body: takes(bulkDeleteSchema) },
      responses: { 200: gives(z.object({ deleted: z.int() }), "How many were deleted.") },
    }),
    async (c) => {
      const { ids, filter, dryRun } = c.req.valid("json");
      const chosen = { ...filter, ids };
      const deleted = dryRun
        ? await countMatching(context.db, ownersFilter(context, chosen))
        : await deleteManySources(context, chosen);
      return c.json({ deleted }, 200);
    },
  );
  return app;
}
