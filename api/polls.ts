import { createRoute, type OpenAPIHono, z } from "@hono/zod-openapi";
import { listPolls, POLLS_KEPT, type Poll } from "../entities/poll.ts";
import type { ApiContext } from "./context.ts";
import { gives, PROBLEMS, router, takes } from "./http/routing.ts";
import { refreshSources } from "./operations/polls.ts";
import { findSource } from "./operations/sources.ts";
import { idParams, pageOf, paging } from "./schemas/fields.ts";
import { pollSchema, refreshReplySchema } from "./schemas/poll.ts";
import { ids } from "./schemas/source.ts";

export function pollRoutes(context: ApiContext): OpenAPIHono {
  const app = router();

  app.openapi(
    createRoute({
      method: "post",
      path: "/sources/refresh",
      tags: ["Polls"],
      summary: "Poll sources now, within their hosts' limits",
      request: { body: takes(z.strictObject({ ids, wait: z.boolean().optional() })) },
      responses: {
        200: gives(refreshReplySchema, "With wait: the polls, after 30 s at most."),
        202: gives(refreshReplySchema, "Accepted, and sure to be carried out."),
        ...PROBLEMS,
      },
    }),
    async (c) => {
      const refresh = await refreshSources(context, c.req.valid("json"));
      return refresh.results === undefined ? c.json(refresh, 202) : c.json(refresh, 200);
    },
  );

  app.openapi(
    createRoute({
      method: "get",
      path: "/sources/{id}/polls",
      tags: ["Polls"],
      summary: `List a source's latest ${POLLS_KEPT} polls`,
      request: { params: idParams, query: z.strictObject(paging) },
      responses: { 200: gives(pageOf(pollSchema), "Newest first."), ...PROBLEMS },
    }),
    async (c) => {
      const { id } = await findSource(context, c.req.valid("param").id);
      const page = await context.cursors.page(
        "polls",
        c.req.valid("query"),
        ({ number }: Poll & { number: number }) => number,
        (before, limit) => listPolls(context.db, id, before, limit),
      );
      return c.json({ ...page, items: page.items.map(({ number, ...poll }) => poll) }, 200);
    },
  );
  return app;
}
