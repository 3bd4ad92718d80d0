import { writeExtract } from "../digests/extractive.ts";
import { writePrompt } from "../digests/prompt.ts";
import type { Item } from "../parse/article.ts";
import { type Content, cleanContent } from "../parse/content.ts";
import { type DocumentInput, type Reading, readDocument } from "../parse/document.ts";
import { readFullText } from "../parse/full-text.ts";
import type { Outline } from "../parse/opml/outline.ts";
import { readOpml } from "../parse/opml/read.ts";
import { writeOpml } from "../parse/opml/write.ts";
import { writeAtom } from "../parse/output/atom.ts";
import { writeJsonFeed } from "../parse/output/json-feed.ts";
import { documentTerms } from "../policy/search.ts";

export { readDocument, readFullText, readOpml, writeAtom, writeExtract, writeJsonFeed, writePrompt };

/** For a document all of whose items are new: its raw content then need not go to and fro between threads. */
export function readAndClean(input: DocumentInput): Reading {
  const reading = readDocument(input);
  if (reading.kind !== "items") return reading;
  const clean = (item: Item): CleanItem => ({
    ...item,
    content: cleanContent(item),
    rawContent: null,
    rawSummary: null,
  });
  return { ...reading, items: reading.items.map(clean) };
}

export type CleanItem = Item & { content: Content };

export function cleanContents(items: Item[]): Content[] {
  return items.map(cleanContent);
}

export function searchTerms(texts: string[]): string[] {
  return texts.map(documentTerms);
}

export function exportOpml(outlines: Outline[]): string {
  return writeOpml(outlines, "Pollite sources");
}
