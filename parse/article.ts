import type { ItemKeys } from "./item-keys.ts";

export interface Enclosure {
  url: string;
  type: string | null;
  length: number | null;
}

/** Content as the publisher sent it. Only `cleanContent` makes it safe to store or show. */
export interface RawContent {
  format: "html" | "text";
  value: string;
  /** What its relative links are resolved against. */
  baseUrl: string;
}

export interface Item {
  guid: string | null;
  url: string | null;
  title: string | null;
  author: string | null;
  categories: string[];
  enclosures: Enclosure[];
  publishedAt: Date | null;
  keys: ItemKeys;
  rawContent: RawContent | null;
  /** Set only where the feed has a summary besides the content. */
  rawSummary: RawContent | null;
}

export interface FeedInfo {
  title: string | null;
  link: string | null;
  description: string | null;
  language: string | null;
  imageUrl: string | null;
  feedType: "rss" | "atom" | "json" | null;
}

export interface FeedHints {
  /** The longer of `ttl` and the syndication module's period. */
  ttlSeconds: number | null;
  /** Hours of the day in UTC, 0 to 23. */
  skipHours: number[];
  /** 0 is Sunday. */
  skipDays: number[];
}

export interface FeedLink {
  url: string;
  title: string | null;
  type: string | null;
}

/** What the adapter of each format gives. */
export interface Feed {
  kind: "feed";
  info: FeedInfo;
  items: Item[];
  hints: FeedHints;
  /** Faults that reading got past, each worded to follow "It has". */
  faults: string[];
  cutOff: boolean;
}
