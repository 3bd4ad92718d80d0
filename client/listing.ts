import type { Transport } from "./transport.ts";

export interface Page<Item> {
  items: Item[];
  /** Null on the last page. A page of large items ends early, so a short page need not be the last. */
  nextCursor: string | null;
}

export interface Paging {
  /** The most items in one page, not in the list. */
  limit?: number | undefined;
  cursor?: string | undefined;
}

/** `for await` gives every item, and asks for each page only when it gets there. */
export interface Listing<Item> extends AsyncIterable<Item> {
  /** The one page that `limit` and `cursor` name. */
  page(): Promise<Page<Item>>;
}

export function listing<Item>(transport: Transport, route: string, query: Paging = {}): Listing<Item> {
  const pageAt = (cursor: string | undefined): Promise<Page<Item>> =>
    transport.json("GET", route, { query: { ...query, cursor } });
  return {
    page: () => pageAt(query.cursor),
    async *[Symbol.asyncIterator]() {
      let { cursor } = query;
      do {
        const page = await pageAt(cursor);
        yield* page.items;
        cursor = page.nextCursor ?? undefined;
      } while (cursor !== undefined);
    },
  };
}
