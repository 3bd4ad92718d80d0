import type { Searchable } from "../../search/document.ts";
import { type IndexEntry, indexEntry } from "../../search/tsvector.ts";

export function indexEntries(articles: Searchable[]): IndexEntry[] {
  return articles.map(indexEntry);
}
