import { type OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { type Effective, effectivePodcast, type PodcastOverrides } from "../../domain/polling/overrides.ts";
import { HIDDEN } from "../../domain/secrets/hide.ts";
import { listPodcasts, type Podcast } from "../../entities/podcast/entity.ts";
import { callerOf, isOwner } from "../access/caller.ts";
import type { ApiContext } from "../context.ts";
import { idParams, pageOf, paging } from "../http/fields.ts";
import { DELETED, gives, router, routesTagged, takes } from "../http/routing.ts";
import { newPodcastSchema, podcastEditSchema, podcastSchema } from "./podcast-schemas.ts";
import { type PodcastUrls, podcastUrls } from "./podcast-urls.ts";
import { createPodcast, deletePodcast, editPodcast, findPodcast, rotateFeedToken } from "./podcasts.ts";

interface PodcastView extends Podcast {
  effective: Effective<PodcastOverrides>;
  feedUrls: PodcastUrls["feeds"];
}

const route = routesTagged("Podcasts");
const found = { 200: gives(podcastSchema, "The podcast.") };

export function podcastRoutes(context: ApiContext): OpenAPIHono {
  const app = router();
  const view = (c: Context, podcast: Podcast): PodcastView => ({
    ...podcast,
    feedToken: isOwner(callerOf(c)) ? podcast.feedToken : HIDDEN,
    effective: effectivePodcast(podcast, context.settings),
    feedUrls: podcastUrls(c, context.settings, podcast).feeds,
  });

  app.openapi(
    route("post", "/podcasts", {
      summary: "Create a podcast",
      request: { body: takes(newPodcastSchema) },
      responses: { 201: gives(podcastSchema, "The podcast.") },
    }),
    async (c) => {
      const podcast = await createPodcast(context, c.req.valid("json"));
      return c.json(view(c, podcast), 201, { Location: `/podcasts/${podcast.id}` });
    },
  );

  app.openapi(
    route("get", "/podcasts", {
      summary: "List podcasts",
      request: { query: z.strictObject(paging) },
      responses: { 200: gives(pageOf(podcastSchema), "Oldest first.") },
    }),
    async (c) => {
      const page = await context.cursors.pageWithinBytes(
        "podcasts",
        c.req.valid("query"),
        ({ id }: Podcast) => id,
        (after, budget) => listPodcasts(context.db, after, budget, callerOf(c).podcastId),
      );
      return c.json({ ...page, items: page.items.map((podcast) => view(c, podcast)) }, 200);
    },
  );

  app.openapi(
    route("get", "/podcasts/{id}", {
      summary: "Get a podcast",
      request: { params: idParams },
      responses: found,
    }),
    async (c) => c.json(view(c, await findPodcast(context.db, c.req.valid("param").id)), 200),
  );

  app.openapi(
    route("patch", "/podcasts/{id}", {
      summary: "Edit a podcast",
      request: { params: idParams, body: takes(podcastEditSchema) },
      responses: found,
    }),
    async (c) =>
      c.json(view(c, await editPodcast(context, c.req.valid("param").id, c.req.valid("json"))), 200),
  );

  app.openapi(
    route("post", "/podcasts/{id}/feed-token", {
      summary: "Replace a podcast's feed token, which ends the subscriptions that use the old one",
      request: { params: idParams },
      responses: found,
    }),
    async (c) => c.json(view(c, await rotateFeedToken(context, c.req.valid("param").id)), 200),
  );

  app.openapi(
    route("delete", "/podcasts/{id}", {
      summary: "Delete a podcast, with its sources, articles, digests, webhooks and keys",
      request: { params: idParams },
      responses: DELETED,
    }),
    async (c) => {
      await deletePodcast(context, c.req.valid("param").id);
      return c.body(null, 204);
    },
  );
  return app;
}
