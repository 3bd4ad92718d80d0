import type { Context } from "hono";
import type { Podcast } from "../../entities/podcast/entity.ts";
import type { Settings } from "../../platform/config/settings.ts";
import { callerOrigin } from "../http/routing.ts";

export const DEFAULT_IMAGE_PATH = "/podcast-image.png";

export interface PodcastUrls {
  site: string;
  image: string;
  feeds: { atom: string; json: string; digests: string };
  audio(digestId: string, file?: "audio.mp3" | "chapters.json" | "transcript.vtt"): string;
}

/**
 * A podcast's absolute URLs, with its feed token. Those for podcast apps start with PUBLIC_URL if it is set, since
 * the app is seldom on the machine that asked. The feeds of articles keep the caller's own origin.
 */
export function podcastUrls(c: Context, { publicUrl }: Settings, podcast: Podcast): PodcastUrls {
  const origin = callerOrigin(c);
  const base = publicUrl ?? origin;
  // A read-only key opens these URLs as they are.
  const token = c.get("caller")?.readOnly ? "" : `?token=${podcast.feedToken}`;
  const path = `/podcasts/${podcast.id}`;
  return {
    site: `${base}/`,
    image: podcast.imageUrl ?? base + DEFAULT_IMAGE_PATH,
    feeds: {
      atom: `${origin}${path}/feed.atom${token}`,
      json: `${origin}${path}/feed.json${token}`,
      digests: `${base}${path}/digests.rss${token}`,
    },
    audio: (digestId, file = "audio.mp3") => `${base}/digests/${digestId}/${file}${token}`,
  };
}
