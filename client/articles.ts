import { type Listing, listing } from "./listing.ts";
import type { Article, ArticleQuery } from "./messages.ts";
import { path, type Transport } from "./transport.ts";

export interface Articles {
  list(query?: ArticleQuery): Listing<Article>;
  get(id: string): Promise<Article>;
}

export function articles(transport: Transport): Articles {
  return {
    list: (query) => listing(transport, "/articles", query),
    get: (id) => transport.json("GET", path`/articles/${id}`),
  };
}
