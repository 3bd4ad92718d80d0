import type { Enclosure, Item, RawContent } from "./article.ts";
import { keysOf } from "./item-keys.ts";
import { MAX_LIST_LENGTH, MAX_TITLE_LENGTH } from "./limits.ts";
import { oneLine, shorten } from "./text.ts";
import { typedUrl } from "./url.ts";

/** An item's fields as an adapter finds them, with gaps and repeats. */
export interface ItemDraft {
  guid: string | null;
  url: string | null;
  title: string | null;
  authors: (string | null)[];
  categories: (string | null)[];
  enclosures: (Enclosure | null)[];
  publishedAt: Date | null;
  content: RawContent | null;
  summary: RawContent | null;
}

export function toItem(draft: ItemDraft): Item {
  const { guid, url, publishedAt, content, summary } = draft;
  const fields = {
    guid,
    url,
    title: label(draft.title),
    author: label(distinct(draft.authors.map(authorName), String).join(", ")),
    categories: distinct(draft.categories.map(label), String),
    enclosures: distinct(draft.enclosures, (enclosure) => enclosure.url),
    publishedAt,
    rawContent: content ?? summary,
    rawSummary: content && content.value !== summary?.value ? summary : null,
  };
  return Object.assign(fields, { keys: keysOf(fields) });
}

export function toEnclosure(
  address: string | null,
  type: string | null,
  length: string | null,
  base: string,
): Enclosure | null {
  const url = typedUrl(address, base);
  const bytes = Number(length);
  return url
    ? { url, type: label(type), length: Number.isSafeInteger(bytes) && bytes > 0 ? bytes : null }
    : null;
}

/** One line of bounded length. */
export function label(text: string | null | undefined): string | null {
  const line = oneLine(text);
  return line && shorten(line, MAX_TITLE_LENGTH);
}

/** RSS asks for `ann@example.org (Ann)`, and some write `Ann <ann@example.org>`. */
function authorName(author: string | null): string | null {
  const line = label(author);
  const named = line && (/^[^\s@]+@\S+ \((.+)\)$/.exec(line) ?? /^(.+) <[^\s@]+@\S+>$/.exec(line));
  return named ? (named[1] ?? null) : line;
}

function distinct<Value>(values: (Value | null)[], keyOf: (value: Value) => string): Value[] {
  const firsts = new Map<string, Value>();
  for (const value of values) {
    if (firsts.size === MAX_LIST_LENGTH) break;
    if (value !== null && !firsts.has(keyOf(value))) firsts.set(keyOf(value), value);
  }
  return [...firsts.values()];
}
