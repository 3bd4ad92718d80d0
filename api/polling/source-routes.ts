import type { OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { callerOf, isOwner } from "../access/caller.ts";
import type { ApiContext } from "../context.ts";
import { findPodcast } from "../digests/podcasts.ts";
import type { Page } from "../http/cursors.ts";
import { idParams, pageOf } from "../http/fields.ts";
import { invalid } from "../http/problem.ts";
import { DELETED, gives, router, routesTagged, takes } from "../http/routing.ts";
import { type SealedSource, type SourceView, sourceViews } from "../views/source.ts";
import type { PollResult } from "./polls.ts";
import { sourceBulkRoutes } from "./source-bulk-routes.ts";
import { sourceQuerySchema } from "./source-filter-schemas.ts";
import { listSources } from "./source-list.ts";
import { createdSourceSchema, newSourceSchema, sourceEditSchema, sourceSchema } from "./source-schemas.ts";
import { createSource, deleteSource, editSource, findSource } from "./sources.ts";

const route = routesTagged("Sources");

const found = { 200: gives(sourceSchema, "The source.") };
const listed = { 200: gives(pageOf(sourceSchema), "Oldest first.") };
const created = {
  201: gives(createdSourceSchema, "The source, kept even if its first poll failed."),
};

export function sourceRoutes(context: ApiContext): OpenAPIHono {
  const app = router();
  const views = (c: Context, sources: SealedSource[]): Promise<SourceView[]> =>
    sourceViews(context.db, sources, context.settings, isOwner(callerOf(c)));
  const view = async (c: Context, source: SealedSource): Promise<SourceView> =>
    (await views(c, [source]))[0] as SourceView;

  async function create(
    c: Context,
    draft: z.output<typeof newSourceSchema>,
  ): Promise<SourceView & { firstPoll: PollResult | null }> {
    const { source, firstPoll } = await createSource(context, draft);
    return { ...(await view(c, source)), firstPoll };
  }

  async function list(
    c: Context,
    { limit, cursor, ...filter }: z.output<typeof sourceQuerySchema>,
  ): Promise<Page<SourceView>> {
    const page = await listSources(
      context,
      { ...filter, isForOwner: isOwner(callerOf(c)) },
      { limit, cursor },
    );
    return { ...page, items: await views(c, page.items) };
  }

  async function inPodcast<Given extends { podcastId?: string | null }>(
    podcastId: string,
    given: Given,
  ): Promise<Given> {
    await findPodcast(context.db, podcastId);
    if (given.podcastId === undefined || given.podcastId === podcastId) return { ...given, podcastId };
    throw invalid([{ field: "podcastId", message: "differs from the podcast in the path" }]);
  }

  app.openapi(
    route("post", "/sources", {
      summary: "Add a source and fetch it",
      request: { body: takes(newSourceSchema) },
      responses: created,
    }),
    async (c) => {
      const source = await create(c, c.req.valid("json"));
      return c.json(source, 201, { Location: `/sources/${source.id}` });
    },
  );

  app.openapi(
    route("post", "/podcasts/{id}/sources", {
      summary: "Add a source to a podcast and fetch it",
      request: { params: idParams, body: takes(newSourceSchema) },
      responses: created,
    }),
    async (c) => {
      const source = await create(c, await inPodcast(c.req.valid("param").id, c.req.valid("json")));
      return c.json(source, 201, { Location: `/sources/${source.id}` });
    },
  );

  app.openapi(
    route("get", "/sources", {
      summary: "List sources",
      request: { query: sourceQuerySchema },
      responses: listed,
    }),
    async (c) => c.json(await list(c, c.req.valid("query")), 200),
  );

  app.openapi(
    route("get", "/podcasts/{id}/sources", {
      summary: "List a podcast's sources",
      request: { params: idParams, query: sourceQuerySchema },
      responses: listed,
    }),
    async (c) => c.json(await list(c, await inPodcast(c.req.valid("param").id, c.req.valid("query"))), 200),
  );

  app.openapi(
    route("get", "/sources/{id}", {
      summary: "Get a source",
      request: { params: idParams },
      responses: found,
    }),
    async (c) => c.json(await view(c, await findSource(context, c.req.valid("param").id)), 200),
  );

  app.openapi(
    route("patch", "/sources/{id}", {
      summary: "Edit a source",
      request: { params: idParams, body: takes(sourceEditSchema) },
      responses: found,
    }),
    async (c) => {
      const source = await editSource(context, c.req.valid("param").id, c.req.valid("json"));
      return c.json(await view(c, source), 200);
    },
  );

  app.openapi(
    route("delete", "/sources/{id}", {
      summary: "Delete a source and its articles",
      request: { params: idParams },
      responses: DELETED,
    }),
    async (c) => {
      await deleteSource(context, await findSource(context, c.req.valid("param").id));
      return c.body(null, 204);
    },
  );
  return app.route("/", sourceBulkRoutes(context));
}
