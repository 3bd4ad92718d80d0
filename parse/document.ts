import type { Feed, FeedHints, FeedInfo, FeedLink, Item } from "./article.ts";
import { decodeBytes } from "./encoding.ts";
import { type Failure, failed, orFailure } from "./failure.ts";
import { noHints } from "./feed/hints.ts";
import { readJsonFeed } from "./feed/json-feed.ts";
import { looksLikePage } from "./feed/sniff.ts";
import { readXmlFeed } from "./feed/xml-feed.ts";
import { binaryKind } from "./file-kind.ts";
import { readHead } from "./page/head.ts";
import { readWebsite } from "./page/website.ts";
import type { Selectors } from "./selector.ts";
import { withoutControls } from "./text.ts";
import { withoutCredentials } from "./url.ts";

export interface DocumentInput {
  bytes: Uint8Array;
  contentType: string | null;
  /** The final URL, after redirects. */
  url: string;
  type: "rss" | "website";
  selectors: Selectors;
}

export type Reading =
  | {
      kind: "items";
      info: FeedInfo;
      items: Item[];
      hints: FeedHints;
      feeds: FeedLink[];
      warning: string | null;
      cutOff: boolean;
      /** The one item is a page's main text. */
      snapshot: boolean;
    }
  | { kind: "page"; title: string | null; feeds: FeedLink[] }
  | Failure;

export function readDocument(input: DocumentInput): Reading {
  return orFailure("The document", () => read(input));
}

function read({ bytes, contentType, url: address, type, selectors }: DocumentInput): Reading {
  const binary = binaryKind(bytes);
  if (binary) return failed(`The body is ${binary}, not a feed or a web page.`);
  const decoded = decodeBytes(bytes, contentType);
  const text = withoutControls(decoded);
  if (!/\S/.test(text)) return failed("The body is empty.");
  const url = withoutCredentials(address);

  if (type === "website") {
    const page = readWebsite(text, contentType, url, selectors);
    return page.kind === "failed" ? page : { ...page, kind: "items", hints: noHints(), cutOff: false };
  }
  const feed = readJsonFeed(text, url) ?? readXmlFeed(text, url);
  if (feed?.kind === "failed") return feed;
  if (feed) {
    const { info, items, hints, cutOff } = feed;
    const warning = warningFor(feed, text.length < decoded.length);
    return { kind: "items", info, items, hints, feeds: [], warning, cutOff, snapshot: false };
  }
  if (looksLikePage(text, contentType)) {
    const { info, feeds } = readHead(text, url);
    return { kind: "page", title: info.title, feeds };
  }
  if (/<opml[\s>]/i.test(text))
    return failed("The body is an OPML list of feeds, not a feed. Import it as OPML.");
  return failed("The body is not a feed: it is not RSS, Atom or JSON Feed.");
}

function warningFor({ faults, cutOff }: Feed, hadControls: boolean): string | null {
  const all = hadControls ? [...faults, "control characters"] : faults;
  const sentences = [
    cutOff && "The feed is cut off, so only the articles before the cut were read.",
    all.length > 0 && `The feed is malformed, and was read as far as possible. It has ${all.join("; ")}.`,
  ];
  return sentences.filter(Boolean).join(" ") || null;
}
