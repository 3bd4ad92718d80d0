import { createRoute, type OpenAPIHono, z } from "@hono/zod-openapi";
import { type DigestView, digestView } from "../activities/digest/view.ts";
import { type Digest, type DigestPlace, findDigest, listDigests } from "../entities/digest.ts";
import type { ApiContext } from "./context.ts";
import { notFound } from "./http/problem.ts";
import { gives, PROBLEMS, router, takes } from "./http/routing.ts";
import { requestDigest, upcomingArticles } from "./operations/digests.ts";
import { findPodcast } from "./operations/podcasts.ts";
import { articleSchema } from "./schemas/article.ts";
import { digestSchema, newDigestSchema } from "./schemas/digest.ts";
import { idParams, pageOf, paging } from "./schemas/fields.ts";

const tags = ["Digests"];
const paged = { params: idParams, query: z.strictObject(paging) };

export function digestRoutes(context: ApiContext): OpenAPIHono {
  const app = router();
  const view = (digest: Digest): DigestView => digestView(digest, context.settings.temporal);

  app.openapi(
    createRoute({
      tags,
      method: "get",
      path: "/podcasts/{id}/upcoming-articles",
      summary: "List the articles that the next digest would take",
      request: paged,
      responses: { 200: gives(pageOf(articleSchema), "Newest first."), ...PROBLEMS },
    }),
    async (c) => c.json(await upcomingArticles(context, c.req.valid("param").id, c.req.valid("query")), 200),
  );

  app.openapi(
    createRoute({
      tags,
      method: "post",
      path: "/podcasts/{id}/digests",
      summary: "Start a digest",
      request: { params: idParams, body: takes(newDigestSchema) },
      responses: { 202: gives(digestSchema, "The digest, still pending."), ...PROBLEMS },
    }),
    async (c) => {
      const digest = await requestDigest(context, c.req.valid("param").id, c.req.valid("json").consume);
      return c.json(view(digest), 202, { Location: `/digests/${digest.id}` });
    },
  );

  app.openapi(
    createRoute({
      tags,
      method: "get",
      path: "/podcasts/{id}/digests",
      summary: "List a podcast's digests",
      request: paged,
      responses: { 200: gives(pageOf(digestSchema), "Newest first."), ...PROBLEMS },
    }),
    async (c) => {
      const podcast = await findPodcast(context.db, c.req.valid("param").id);
      const page = await context.cursors.page(
        `digests/${podcast.id}`,
        c.req.valid("query"),
        ({ createdAt, id }: Digest): DigestPlace => [createdAt.toISOString(), id],
        (after, limit) => listDigests(context.db, podcast.id, after, limit),
      );
      return c.json({ ...page, items: page.items.map(view) }, 200);
    },
  );

  app.openapi(
    createRoute({
      tags,
      method: "get",
      path: "/digests/{id}",
      summary: "Get a digest",
      request: { params: idParams },
      responses: { 200: gives(digestSchema, "The digest."), ...PROBLEMS },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      const digest = await findDigest(context.db, id);
      if (digest === null) throw notFound("digest", id);
      return c.json(view(digest), 200);
    },
  );
  return app;
}
