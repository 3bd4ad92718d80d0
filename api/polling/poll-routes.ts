import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { listPolls, POLLS_KEPT, type Poll } from "../../entities/poll/entity.ts";
import { matching, type SourceFilter } from "../../entities/source/filter.ts";
import { selectSourceIds } from "../../entities/source/list.ts";
import { callerOf, isOwner } from "../access/caller.ts";
import type { ApiContext } from "../context.ts";
import { idParams, pageOf, paging } from "../http/fields.ts";
import { invalid } from "../http/problem.ts";
import { gives, router, routesTagged, takes } from "../http/routing.ts";
import { pollSchema, refreshReplySchema } from "./poll-schemas.ts";
import { refreshSources } from "./polls.ts";
import { hasOneSelection, ONE_SELECTION, selection } from "./source-bulk-schemas.ts";
import { ownersFilter } from "./source-list.ts";
import { MAX_IDS } from "./source-schemas.ts";
import { findSource } from "./sources.ts";

const route = routesTagged("Polls");

const refreshSchema = z
  .strictObject({
    ...selection,
    wait: z.boolean().optional(),
    force: z
      .boolean()
      .optional()
      .describe("Fetch and read each document in full, even if it seems unchanged."),
  })
  .refine(hasOneSelection, ONE_SELECTION);

async function idsToRefresh(context: ApiContext, filter: SourceFilter): Promise<string[]> {
  const ids = await selectSourceIds(context.db, matching(ownersFilter(context, filter)), MAX_IDS + 1);
  if (ids.length <= MAX_IDS) return ids;
  throw invalid([{ field: "filter", message: `matches over ${MAX_IDS} sources. Narrow it, or give ids` }]);
}

export function pollRoutes(context: ApiContext): OpenAPIHono {
  const app = router();

  app.openapi(
    route("post", "/sources/refresh", {
      summary: "Poll sources now, within their hosts' limits",
      description: "Takes `ids` or a `filter`, for 10,000 sources at most. A disabled source is tried too.",
      request: { body: takes(refreshSchema) },
      responses: {
        200: gives(refreshReplySchema, "With wait: the polls, after 30 s at most."),
        202: gives(refreshReplySchema, "Accepted, and sure to be carried out."),
      },
    }),
    async (c) => {
      const { filter = {}, ids = await idsToRefresh(context, filter), ...options } = c.req.valid("json");
      const refresh = await refreshSources(context, { ids, ...options });
      return refresh.results === undefined ? c.json(refresh, 202) : c.json(refresh, 200);
    },
  );

  app.openapi(
    route("get", "/sources/{id}/polls", {
      summary: `List a source's latest ${POLLS_KEPT} polls`,
      request: { params: idParams, query: z.strictObject(paging) },
      responses: { 200: gives(pageOf(pollSchema), "Newest first.") },
    }),
    async (c) => {
      const { id } = await findSource(context, c.req.valid("param").id);
      const page = await context.cursors.page(
        "polls",
        c.req.valid("query"),
        ({ number }: Poll & { number: number }) => number,
        (before, limit) => listPolls(context.db, id, before, limit, isOwner(callerOf(c))),
      );
      return c.json({ ...page, items: page.items.map(({ number, ...poll }) => poll) }, 200);
    },
  );
  return app;
}
