import type { OpenAPIHono } from "@hono/zod-openapi";
import type { ApiContext } from "../context.ts";
import { id, idParams, paging, tag } from "../http/fields.ts";
import { router, routesTagged } from "../http/routing.ts";
import { articleFeed, FEED_FORMATS, feedResponses } from "../reading/article-feed.ts";
import { searchParameters } from "../reading/schemas.ts";
import { findPodcastForFeed, tokenQuery } from "./feed-access.ts";

const route = routesTagged("Podcasts");

const feedQuery = tokenQuery.extend({
  ...searchParameters,
  tag: tag.optional(),
  sourceId: id.optional(),
  limit: paging.limit,
});

export function podcastFeedRoutes(context: ApiContext): OpenAPIHono {
  const app = router();

  for (const format of FEED_FORMATS) {
    app.openapi(
      route("get", `/podcasts/{id}/${format.file}`, {
        summary: `Get a podcast's articles as ${format.name}`,
        request: { params: idParams, query: feedQuery },
        responses: feedResponses(format),
      }),
      async (c) => {
        const { id, name, topic, language, updatedAt } = await findPodcastForFeed(
          context.db,
          c,
          c.req.valid("param").id,
        );
        const { token, ...choice } = c.req.valid("query");
        return articleFeed(
          context,
          c,
          format,
          { id, name, topic, language, updatedAt },
          { ...choice, podcastId: id },
        );
      },
    );
  }
  return app;
}
