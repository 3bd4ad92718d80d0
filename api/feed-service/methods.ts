import { createContextKey, type ServiceImpl } from "@connectrpc/connect";
import { z } from "zod";
import { type Caller, isOwner, maySee, OPERATOR } from "../access/caller.ts";
import type { ApiContext } from "../context.ts";
import type { Paging } from "../http/cursors.ts";
import { DEFAULT_LIMIT, id, MAX_LIMIT, text, typedUrl } from "../http/fields.ts";
import { notFound, validated } from "../http/problem.ts";
import { refreshSources } from "../polling/polls.ts";
import { listSources } from "../polling/source-list.ts";
import { ids } from "../polling/source-schemas.ts";
import { createSource, deleteSource, editSource, findSource } from "../polling/sources.ts";
import { searchArticles } from "../reading/articles.ts";
import { type SealedSource, sourcesSeenBy } from "../views/source.ts";
import type { FeedService } from "./feed_pb.ts";
import { feedOf, itemOf } from "./messages.ts";

/** Set for every call, so the default that Connect demands is never used. */
export const CALLER = createContextKey<Caller>(OPERATOR);

const title = text(1000).optional();

export function feedMethods(context: ApiContext): ServiceImpl<typeof FeedService> {
  const find = (field: string, uuid: string): Promise<SealedSource> =>
    findSource(context, validated(z.object({ [field]: id }), { [field]: uuid })[field] as string, "rss");

  async function findVisible(caller: Caller, field: string, uuid: string): Promise<SealedSource> {
    const source = await find(field, uuid);
    if (!maySee(caller, source.podcastId)) throw notFound("feed", source.id);
    return source;
  }

  const feedsFor = async (caller: Caller, ...sources: SealedSource[]): Promise<ReturnType<typeof feedOf>[]> =>
    (await sourcesSeenBy(context.db, sources, isOwner(caller))).map(feedOf);

  return {
    async createFeed(request, { values }) {
      const given = validated(z.object({ url: typedUrl, title }), request);
      const { source, firstPoll } = await createSource(context, {
        ...given.url,
        label: given.title || null,
        fetchNow: true,
      });
      const unfinished = firstPoll?.outcome === "pending" ? firstPoll.warning : firstPoll?.error;
      const [feed] = await feedsFor(values.get(CALLER), { ...source, lastError: unfinished ?? null });
      return { feed };
    },

    async getFeed({ uuid }, { values }) {
      const caller = values.get(CALLER);
      const [feed] = await feedsFor(caller, await findVisible(caller, "uuid", uuid));
      return { feed };
    },

    async listFeeds(request, { values }) {
      const caller = values.get(CALLER);
      const filter = { type: "rss", podcastId: caller.podcastId } as const;
      const { items, nextCursor } = await listSources(context, filter, pagingOf(request));
      return { feeds: await feedsFor(caller, ...items), nextPageToken: nextCursor ?? "" };
    },

    async updateFeed(request, { values }) {
      const given = validated(z.object({ title }), request);
      const edit = given.title === undefined ? {} : { label: given.title || null };
      const source = await editSource(context, (await find("uuid", request.uuid)).id, edit);
      const [feed] = await feedsFor(values.get(CALLER), source);
      return { feed };
    },

    async deleteFeed({ uuid }) {
      await deleteSource(context, await find("uuid", uuid));
      return {};
    },

    async refreshFeeds(request) {
      const { uuids } = validated(z.object({ uuids: ids }), request);
      const { accepted, unknown } = await refreshSources(context, {
        ids: uuids,
        force: request.force,
        type: "rss",
      });
      return { accepted, unknown };
    },

    async listItems(request, { values }) {
      const caller = values.get(CALLER);
      const filter =
        request.feedUuid === ""
          ? { feedsOnly: true, podcastId: caller.podcastId }
          : { sourceId: (await findVisible(caller, "feedUuid", request.feedUuid)).id };
      const choice = { q: request.query, includeCopies: request.includeCopies, caller };
      const { items, nextCursor } = await searchArticles(
        context,
        { ...filter, ...choice },
        pagingOf(request),
      );
      return { items: items.map(itemOf), nextPageToken: nextCursor ?? "" };
    },
  };
}

function pagingOf(request: { pageSize: number; pageToken: string }): Paging {
  const { pageSize } = validated(z.object({ pageSize: z.int().min(0).max(MAX_LIMIT) }), request);
  return { limit: pageSize || DEFAULT_LIMIT, cursor: request.pageToken || undefined };
}
