import { type OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { type SavedSearch, SavedSearchEntity } from "../../entities/saved-search/entity.ts";
import type { ApiContext } from "../context.ts";
import { openedByRequest, tokenQuery } from "../digests/feed-access.ts";
import { idParams, pageOf, paging } from "../http/fields.ts";
import { callerOrigin, DELETED, gives, router, routesTagged, takes } from "../http/routing.ts";
import { articleFeed, FEED_FORMATS, feedResponses } from "../reading/article-feed.ts";
import { newSearchSchema, searchEditSchema, searchSchema } from "./schemas.ts";
import { createSearch, deleteSearch, editSearch, findSearch } from "./searches.ts";

const route = routesTagged("Searches");
const found = { 200: gives(searchSchema, "The search.") };

export function searchRoutes(context: ApiContext): OpenAPIHono {
  const { db, cursors, settings } = context;
  const app = router();

  function view(
    c: Context,
    { feedToken, ...search }: SavedSearch,
  ): Omit<SavedSearch, "feedToken"> & { feedUrls: { atom: string; json: string } } {
    const url = (format: string): string =>
      `${settings.publicUrl ?? callerOrigin(c)}/searches/${search.id}/feed.${format}?token=${feedToken}`;
    return { ...search, feedUrls: { atom: url("atom"), json: url("json") } };
  }

  app.openapi(
    route("post", "/searches", {
      summary: "Save a search, to follow it as a feed",
      request: { body: takes(newSearchSchema) },
      responses: { 201: gives(searchSchema, "The search.") },
    }),
    async (c) => {
      const search = await createSearch(db, c.req.valid("json"));
      return c.json(view(c, search), 201, { Location: `/searches/${search.id}` });
    },
  );

  app.openapi(
    route("get", "/searches", {
      summary: "List saved searches",
      request: { query: z.strictObject(paging) },
      responses: { 200: gives(pageOf(searchSchema), "Oldest first.") },
    }),
    async (c) => {
      const page = await cursors.pageById<SavedSearch>(
        "searches",
        c.req.valid("query"),
        db,
        SavedSearchEntity,
      );
      return c.json({ ...page, items: page.items.map((search) => view(c, search)) }, 200);
    },
  );

  app.openapi(
    route("get", "/searches/{id}", {
      summary: "Get a saved search",
      request: { params: idParams },
      responses: found,
    }),
    async (c) => c.json(view(c, await findSearch(db, c.req.valid("param").id)), 200),
  );

  app.openapi(
    route("patch", "/searches/{id}", {
      summary: "Edit a saved search, which keeps its feed's URLs",
      request: { params: idParams, body: takes(searchEditSchema) },
      responses: found,
    }),
    async (c) => c.json(view(c, await editSearch(db, c.req.valid("param").id, c.req.valid("json"))), 200),
  );

  app.openapi(
    route("delete", "/searches/{id}", {
      summary: "Delete a saved search, which ends its feed",
      request: { params: idParams },
      responses: DELETED,
    }),
    async (c) => {
      await deleteSearch(db, c.req.valid("param").id);
      return c.body(null, 204);
    },
  );

  for (const format of FEED_FORMATS) {
    app.openapi(
      route("get", `/searches/{id}/${format.file}`, {
        summary: `Get a saved search's articles as ${format.name}`,
        request: { params: idParams, query: tokenQuery.extend({ limit: paging.limit }) },
        responses: feedResponses(format),
      }),
      async (c) => {
        const { id } = c.req.valid("param");
        const search = openedByRequest(
          c,
          "search",
          id,
          (await db.findOne(SavedSearchEntity, id)) as SavedSearch | null,
        );
        const { name, q, tag, podcastId, includeCopies, updatedAt } = search;
        const choice = {
          q: q ?? undefined,
          tag: tag ?? undefined,
          podcastId: podcastId ?? undefined,
          includeCopies,
        };
        const about = { id, name, topic: null, language: null, updatedAt };
        return articleFeed(context, c, format, about, { ...choice, limit: c.req.valid("query").limit });
      },
    );
  }
  return app;
}
