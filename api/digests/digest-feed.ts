import { readFile } from "node:fs/promises";
import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { durationSeconds } from "../../domain/audio/mp3.ts";
import type { RssItem } from "../../domain/feeds/rss.ts";
import { languageTagOf } from "../../domain/reading/language-tag.ts";
import { type Episode, episodeVersions, loadEpisodes } from "../../entities/digest/episodes.ts";
import { packageFile } from "../../platform/config/package.ts";
import type { ApiContext } from "../context.ts";
import { idParams, paging } from "../http/fields.ts";
import { router, routesTagged } from "../http/routing.ts";
import { feedHeaders, findPodcastForFeed, isCurrent, NOT_MODIFIED, tokenQuery } from "./feed-access.ts";
import { DEFAULT_IMAGE_PATH, type PodcastUrls, podcastUrls } from "./podcast-urls.ts";

const RSS = "application/rss+xml";
const route = routesTagged("Digests");

export function digestFeedRoutes({ db, threads, settings }: ApiContext): OpenAPIHono {
  const app = router();

  app.openapi(
    route("get", "/podcasts/{id}/digests.rss", {
      summary: "Get a podcast's digests as RSS 2.0, for podcast apps and feed readers",
      description:
        "It has the completed digests, trials aside. An item gains its enclosure, chapters and transcript when its audio is done.",
      request: { params: idParams, query: tokenQuery.extend({ limit: paging.limit }) },
      responses: {
        200: { description: "Newest first.", content: { [RSS]: { schema: z.string() } } },
        ...NOT_MODIFIED,
      },
    }),
    async (c) => {
      const podcast = await findPodcastForFeed(db, c, c.req.valid("param").id);
      const { id, name, topic, timezone } = podcast;
      const { limit } = c.req.valid("query");
      const urls = podcastUrls(c, settings, podcast);
      const channel = {
        name,
        topic,
        timezone,
        language: languageTagOf(podcast.language) ?? "en",
        selfUrl: urls.feeds.digests,
        siteUrl: urls.site,
        imageUrl: urls.image,
      };
      const headers = feedHeaders([channel, await episodeVersions(db, id, limit)]);
      if (isCurrent(c, headers.ETag)) return c.body(null, 304, headers);

      const items = (await loadEpisodes(db, id, limit)).map((episode) => itemOf(episode, urls));
      const body = await threads.run("writeDigestFeed", { ...channel, items });
      return c.body(body, 200, { ...headers, "Content-Type": `${RSS}; charset=utf-8` });
    },
  );

  app.openapi(
    route("get", DEFAULT_IMAGE_PATH, {
      summary: "Get the cover of a podcast that has no imageUrl",
      security: [],
      responses: {
        200: {
          description: "1400 by 1400 pixels.",
          content: { "image/png": { schema: z.string().openapi({ format: "binary" }) } },
        },
      },
    }),
    async (c) => {
      const image = await readFile(packageFile("api/audio/podcast-image.png"));
      return c.body(image, 200, {
        "Content-Type": "image/png",
        "Content-Length": String(image.length),
        "Cache-Control": "public, max-age=86400",
      });
    },
  );
  return app;
}

function itemOf({ audio, hasCues, ...episode }: Episode, urls: PodcastUrls): RssItem {
  const file = audio?.status === "done" ? audio.file : null;
  return {
    ...episode,
    enclosure: file && { url: urls.audio(episode.id), bytes: file.bytes, seconds: durationSeconds(file) },
    chaptersUrl: file && hasCues ? urls.audio(episode.id, "chapters.json") : null,
    transcriptUrl: file && hasCues ? urls.audio(episode.id, "transcript.vtt") : null,
  };
}
