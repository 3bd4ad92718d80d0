import type { ServiceImpl } from "@connectrpc/connect";
import { z } from "zod";
import type { Source } from "../../entities/source.ts";
import type { ApiContext } from "../context.ts";
import type { Paging } from "../http/cursors.ts";
import { validated } from "../http/validation.ts";
import { searchArticles } from "../operations/articles.ts";
import { refreshSources } from "../operations/polls.ts";
import { createSource, deleteSource, editSource, findSource, listSources } from "../operations/sources.ts";
import { DEFAULT_LIMIT, id, MAX_LIMIT, text, typedUrl } from "../schemas/fields.ts";
import { ids } from "../schemas/source.ts";
import type { FeedService } from "./feed_pb.ts";
import { feedOf, itemOf } from "./messages.ts";

const title = text(1000).optional();

export function feedMethods(context: ApiContext): ServiceImpl<typeof FeedService> {
  const find = (field: string, uuid: string): Promise<Source> =>
    findSource(context, validated(z.object({ [field]: id }), { [field]: uuid })[field] as string, "rss");

  return {
    async createFeed(request) {
      const given = validated(z.object({ url: typedUrl, title }), request);
      const { source, firstPoll } = await createSource(context, {
        ...given.url,
        label: given.title || null,
        fetchNow: true,
      });
      const unfinished = firstPoll?.outcome === "pending" ? firstPoll.warning : firstPoll?.error;
      return { feed: feedOf({ ...source, lastError: unfinished ?? null }) };
    },

    async getFeed({ uuid }) {
      return { feed: feedOf(await find("uuid", uuid)) };
    },

    async listFeeds(request) {
      const { items, nextCursor } = await listSources(context, { type: "rss" }, pagingOf(request));
      return { feeds: items.map(feedOf), nextPageToken: nextCursor ?? "" };
    },

    async updateFeed(request) {
      const given = validated(z.object({ title }), request);
      const edit = given.title === undefined ? {} : { label: given.title || null };
      return { feed: feedOf(await editSource(context, await find("uuid", request.uuid), edit)) };
    },

    async deleteFeed({ uuid }) {
      await deleteSource(context, await find("uuid", uuid));
      return {};
    },

    async refreshFeeds(request) {
      const { uuids } = validated(z.object({ uuids: ids }), request);
      const { accepted, unknown } = await refreshSources(context, { ids: uuids, type: "rss" });
      return { accepted, unknown };
    },

    async listItems(request) {
      const filter =
        request.feedUuid === ""
          ? { feedsOnly: true }
          : { sourceId: (await find("feedUuid", request.feedUuid)).id };
      const { items, nextCursor } = await searchArticles(context, filter, pagingOf(request));
      return { items: items.map(itemOf), nextPageToken: nextCursor ?? "" };
    },
  };
}

function pagingOf(request: { pageSize: number; pageToken: string }): Paging {
  const { pageSize } = validated(z.object({ pageSize: z.int().min(0).max(MAX_LIMIT) }), request);
  return { limit: pageSize || DEFAULT_LIMIT, cursor: request.pageToken || undefined };
}
