import { type Listing, listing, type Paging } from "./listing.ts";
import type {
  Article,
  ArticleQuery,
  CreatedSource,
  NewPodcast,
  NewSource,
  Podcast,
  PodcastEdit,
  Source,
  SourceQuery,
} from "./messages.ts";
import { path, type Transport } from "./transport.ts";

export interface Podcasts {
  create(podcast: NewPodcast): Promise<Podcast>;
  list(paging?: Paging): Listing<Podcast>;
  get(id: string): Promise<Podcast>;
  update(id: string, edit: PodcastEdit): Promise<Podcast>;
  /** With its sources, articles, digests, webhooks and keys. */
  delete(id: string): Promise<void>;
  addSource(id: string, source: Omit<NewSource, "podcastId">): Promise<CreatedSource>;
  sources(id: string, query?: Omit<SourceQuery, "podcastId">): Listing<Source>;
  /** What the next digest would take. */
  upcomingArticles(id: string, paging?: Paging): Listing<Article>;
  /** The podcast's articles as one Atom or JSON Feed document. */
  feed(
    id: string,
    format: "atom" | "json",
    query?: Pick<ArticleQuery, "q" | "includeCopies" | "limit">,
  ): Promise<string>;
  /** The podcast's digests as one RSS 2.0 document, as a podcast app gets it. */
  digestFeed(id: string, query?: Pick<Paging, "limit">): Promise<string>;
  /** The podcast's old `feedUrls` stop working. */
  replaceFeedToken(id: string): Promise<Podcast>;
}

export function podcasts(transport: Transport): Podcasts {
  return {
    create: (json) => transport.json("POST", "/podcasts", { json }),
    list: (paging) => listing(transport, "/podcasts", paging),
    get: (id) => transport.json("GET", path`/podcasts/${id}`),
    update: (id, json) => transport.json("PATCH", path`/podcasts/${id}`, { json }),
    delete: (id) => transport.delete(path`/podcasts/${id}`),
    addSource: (id, json) => transport.json("POST", path`/podcasts/${id}/sources`, { json }),
    sources: (id, query) => listing(transport, path`/podcasts/${id}/sources`, query),
    upcomingArticles: (id, paging) => listing(transport, path`/podcasts/${id}/upcoming-articles`, paging),
    feed: (id, format, query = {}) => transport.text(path`/podcasts/${id}/feed.${format}`, { query }),
    digestFeed: (id, query = {}) => transport.text(path`/podcasts/${id}/digests.rss`, { query }),
    replaceFeedToken: (id) => transport.json("POST", path`/podcasts/${id}/feed-token`),
  };
}
