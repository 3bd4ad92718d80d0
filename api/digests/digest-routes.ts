import { type OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import type { Digest } from "../../entities/digest/entity.ts";
import type { Podcast } from "../../entities/podcast/entity.ts";
import { callerOf, isOwner } from "../access/caller.ts";
import { digestAudioRoutes } from "../audio/routes.ts";
import type { ApiContext } from "../context.ts";
import { idParams, pageOf, paging } from "../http/fields.ts";
import { DELETED, gives, router, routesTagged, takes } from "../http/routing.ts";
import { articlesSeenBy } from "../reading/articles.ts";
import { articleSchema } from "../reading/schemas.ts";
import { type DigestView, digestView } from "../views/digest.ts";
import { digestFeedRoutes } from "./digest-feed.ts";
import { digestEditSchema, digestQuerySchema, digestSchema, newDigestSchema } from "./digest-schemas.ts";
import { findDigestFor, pageOfDigests, requestAudio, requestDigest, upcomingArticles } from "./digests.ts";
import { podcastUrls } from "./podcast-urls.ts";
import { findPodcast } from "./podcasts.ts";
import { deleteDigest, editDraft, publishDraft } from "./review.ts";

const route = routesTagged("Digests");

export function digestRoutes(context: ApiContext): OpenAPIHono {
  const app = router();
  const { db, settings } = context;
  const view = (c: Context, podcast: Podcast, digest: Digest): DigestView =>
    digestView(digest, podcast, settings.temporal, {
      audioUrl: podcastUrls(c, settings, podcast).audio(digest.id),
      isForOwner: isOwner(callerOf(c)),
    });
  const viewOne = async (c: Context, digest: Digest): Promise<DigestView> =>
    view(c, await findPodcast(db, digest.podcastId), digest);

  app.openapi(
    route("get", "/podcasts/{id}/upcoming-articles", {
      summary: "List the articles that the next digest would take",
      request: { params: idParams, query: z.strictObject(paging) },
      responses: { 200: gives(pageOf(articleSchema), "Newest first.") },
    }),
    async (c) => {
      const page = await upcomingArticles(context, c.req.valid("param").id, c.req.valid("query"));
      return c.json({ ...page, items: await articlesSeenBy(db, callerOf(c), page.items) }, 200);
    },
  );

  app.openapi(
    route("post", "/podcasts/{id}/digests", {
      summary: "Start a digest",
      request: { params: idParams, body: takes(newDigestSchema) },
      responses: { 202: gives(digestSchema, "The digest, still pending.") },
    }),
    async (c) => {
      const digest = await requestDigest(context, c.req.valid("param").id, c.req.valid("json").consume);
      return c.json(await viewOne(c, digest), 202, { Location: `/digests/${digest.id}` });
    },
  );

  app.openapi(
    route("get", "/podcasts/{id}/digests", {
      summary: "List a podcast's digests",
      request: { params: idParams, query: digestQuerySchema },
      responses: { 200: gives(pageOf(digestSchema), "Newest first.") },
    }),
    async (c) => {
      const podcast = await findPodcast(db, c.req.valid("param").id);
      const page = await pageOfDigests(context, callerOf(c), podcast.id, c.req.valid("query"));
      return c.json({ ...page, items: page.items.map((digest) => view(c, podcast, digest)) }, 200);
    },
  );

  app.openapi(
    route("get", "/digests/{id}", {
      summary: "Get a digest",
      request: { params: idParams },
      responses: { 200: gives(digestSchema, "The digest.") },
    }),
    async (c) => c.json(await viewOne(c, await findDigestFor(db, callerOf(c), c.req.valid("param").id)), 200),
  );

  app.openapi(
    route("patch", "/digests/{id}", {
      summary: "Edit a draft",
      request: { params: idParams, body: takes(digestEditSchema) },
      responses: { 200: gives(digestSchema, "The draft, with its new text, HTML and script.") },
    }),
    async (c) =>
      c.json(await viewOne(c, await editDraft(context, c.req.valid("param").id, c.req.valid("json"))), 200),
  );

  app.openapi(
    route("post", "/digests/{id}/publish", {
      summary: "Publish a draft",
      request: { params: idParams },
      responses: { 200: gives(digestSchema, "The completed digest. It is sent only once.") },
    }),
    async (c) => c.json(await viewOne(c, await publishDraft(context, c.req.valid("param").id)), 200),
  );

  app.openapi(
    route("delete", "/digests/{id}", {
      summary: "Discard a draft, which frees its articles, or withdraw a published digest",
      request: { params: idParams },
      responses: DELETED,
    }),
    async (c) => {
      await deleteDigest(context, c.req.valid("param").id);
      return c.body(null, 204);
    },
  );

  app.openapi(
    route("post", "/digests/{id}/audio", {
      summary: "Speak a completed digest that has no audio, or whose audio failed",
      request: { params: idParams },
      responses: {
        202: gives(digestSchema, "The digest. Audio that was pending or done is left as it is."),
      },
    }),
    async (c) => {
      const digest = await requestAudio(context, c.req.valid("param").id);
      return c.json(await viewOne(c, digest), 202);
    },
  );
  return app.route("/", digestFeedRoutes(context)).route("/", digestAudioRoutes(context));
}
