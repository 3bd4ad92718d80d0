import { htmlOf, scriptOf } from "../../digests/formats.ts";
import type { Outline } from "../../parse/opml/outline.ts";
import { writeOpml } from "../../render/opml.ts";
import { type RssFeed, type RssItem, writeRss } from "../../render/rss.ts";

export { readMp3 } from "../../audio/mp3.ts";
export { encodeWav } from "../../audio/wav.ts";
export { writeAtom } from "../../render/atom.ts";
export { writeJsonFeed } from "../../render/json-feed.ts";
export { scriptOf };

export function exportOpml(outlines: Outline[]): string {
  return writeOpml(outlines, "Pollite sources");
}

/** An item that has `markdown` gets its HTML and its opening from that. */
export function writeDigestFeed(
  feed: Omit<RssFeed, "items"> & { items: (RssItem & { markdown: string | null })[] },
): string {
  const items = feed.items.map(({ markdown, ...item }) =>
    markdown === null ? item : { ...item, html: htmlOf(markdown), opening: scriptOf(markdown) },
  );
  return writeRss({ ...feed, items });
}
