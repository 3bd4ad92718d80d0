// What the thread pool can run, by name.
import { writeOpml } from "../../domain/feeds/opml.ts";
import type { Outline } from "../../domain/reading/opml/outline.ts";
import { indexedTerms, type Searchable } from "../../domain/search/document.ts";

export { readMp3 } from "../../domain/audio/mp3.ts";
export { encodeWav } from "../../domain/audio/wav.ts";
export { writeExtract } from "../../domain/digests/extractive.ts";
export { layOut } from "../../domain/digests/layout.ts";
export { nextLlmStep } from "../../domain/digests/llm-step.ts";
export { writeFromReply } from "../../domain/digests/reply.ts";
export { writeAtom } from "../../domain/feeds/atom.ts";
export { writeJsonFeed } from "../../domain/feeds/json-feed.ts";
export { writeRss as writeDigestFeed } from "../../domain/feeds/rss.ts";
export { snippetsOf } from "../../domain/search/snippet.ts";
export { contentOf, divideIntoLists } from "../../domain/webhooks/content.ts";
export { checkEvents, matchEvents } from "../../domain/webhooks/match.ts";
export * from "./reading.ts";

export function indexEntries(articles: Searchable[]): string[] {
  return articles.map(indexedTerms);
}

export function exportOpml(outlines: Outline[]): string {
  return writeOpml(outlines, "Pollite sources");
}
