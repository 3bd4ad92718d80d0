import { writeExtract } from "../digests/extractive.ts";
import { writePrompt } from "../digests/prompt.ts";
import type { Item } from "../parse/article.ts";
import { type Content, cleanContent } from "../parse/content.ts";
import { readDocument } from "../parse/document.ts";
import { readFullText } from "../parse/full-text.ts";
import { type Outline, readOpml, writeOpml } from "../parse/opml.ts";
import { writeAtom } from "../parse/output/atom.ts";
import { writeJsonFeed } from "../parse/output/json-feed.ts";
import { documentTerms } from "../policy/search.ts";

export { readDocument, readFullText, readOpml, writeAtom, writeExtract, writeJsonFeed, writePrompt };

export function cleanContents(items: Item[]): Content[] {
  return items.map(cleanContent);
}

export function searchTerms(texts: string[]): string[] {
  return texts.map(documentTerms);
}

export function exportOpml(outlines: Outline[]): string {
  return writeOpml(outlines, "Pollite sources");
}
