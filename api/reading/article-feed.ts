import { type RouteConfig, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { type OutputFeed, withoutHiddenLinks } from "../../domain/feeds/feed.ts";
import { latest } from "../../domain/time.ts";
import { chooseEntries, entryVersions, type FeedChoice, loadEntries } from "../../entities/article/feed.ts";
import { isOwner } from "../access/caller.ts";
import type { ApiContext } from "../context.ts";
import { feedHeaders, isCurrent, NOT_MODIFIED } from "../digests/feed-access.ts";
import { callerOrigin } from "../http/routing.ts";
import { articlesSeenBy, prepareSearch } from "./articles.ts";

export const FEED_FORMATS = [
  { file: "feed.atom", name: "Atom", type: "application/atom+xml", writer: "writeAtom" },
  { file: "feed.json", name: "JSON Feed", type: "application/feed+json", writer: "writeJsonFeed" },
] as const;

type FeedFormat = (typeof FEED_FORMATS)[number];

export function feedResponses({ type }: FeedFormat): RouteConfig["responses"] {
  return {
    200: { description: "Newest first.", content: { [type]: { schema: z.string() } } },
    ...NOT_MODIFIED,
  };
}

/** The chosen articles as the feed of a podcast or a saved search. */
export async function articleFeed(
  context: ApiContext,
  c: Context,
  { type, writer }: FeedFormat,
  about: Omit<OutputFeed, "selfUrl" | "entries">,
  { q, ...choice }: Omit<FeedChoice, "search"> & { q?: string },
): Promise<Response> {
  const { db, threads } = context;
  const caller = c.get("caller");
  const chosen = await chooseEntries(db, { ...choice, search: await prepareSearch(context, { q, caller }) });
  const headers = feedHeaders([type, about, isOwner(caller), await entryVersions(db, chosen)]);
  if (isCurrent(c, headers.ETag)) return c.body(null, 304, headers);

  const entries = await articlesSeenBy(db, caller, await loadEntries(db, chosen));
  const url = new URL(c.req.url);
  const body = await threads.run(writer, {
    ...about,
    selfUrl: callerOrigin(c) + url.pathname + url.search,
    updatedAt: latest(about.updatedAt, ...entries.map((entry) => entry.updatedAt)),
    entries: entries.map(withoutHiddenLinks),
  });
  return c.body(body, 200, { ...headers, "Content-Type": `${type}; charset=utf-8` });
}
