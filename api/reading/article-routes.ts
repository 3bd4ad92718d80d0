import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { findArticles } from "../../entities/article/entity.ts";
import { callerOf } from "../access/caller.ts";
import type { ApiContext } from "../context.ts";
import { idParams, pageOf } from "../http/fields.ts";
import { notFound } from "../http/problem.ts";
import { gives, router, routesTagged } from "../http/routing.ts";
import { articlesSeenBy, searchArticles, summariesOf } from "./articles.ts";
import { articleListQuerySchema, articleSchema, articleSummarySchema } from "./schemas.ts";

const route = routesTagged("Articles");

export function articleRoutes(context: ApiContext): OpenAPIHono {
  const app = router();

  app.openapi(
    route("get", "/articles", {
      summary: "List or search articles",
      request: { query: articleListQuerySchema },
      responses: {
        200: gives(pageOf(z.union([articleSchema, articleSummarySchema])), "Newest first."),
      },
    }),
    async (c) => {
      const { limit, cursor, view, ...search } = c.req.valid("query");
      const page = await searchArticles(context, { ...search, caller: callerOf(c) }, { limit, cursor });
      const items = view === "summary" ? await summariesOf(context, page.items, search.q) : page.items;
      return c.json({ ...page, items }, 200);
    },
  );

  app.openapi(
    route("get", "/articles/{id}", {
      summary: "Get an article",
      request: { params: idParams },
      responses: { 200: gives(articleSchema, "The article.") },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      const [article] = await articlesSeenBy(context.db, callerOf(c), await findArticles(context.db, [id]));
      if (article === undefined) throw notFound("article", id);
      return c.json(article, 200);
    },
  );
  return app;
}
