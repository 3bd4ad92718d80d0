import { hash } from "node:crypto";
import type { Item } from "./article.ts";

/** Stored with each article, so a change to how any of these is made needs a migration. */
export interface ItemKeys {
  id: string | null;
  /** Of the link, else of the first enclosure. */
  link: string | null;
  title: string | null;
  /** Of everything that an edit can change, which leaves out the id, the link, the date and white space. */
  content: string;
  /** Of the text without the title. */
  body: string | null;
  /** The publication time in seconds since the epoch. */
  date: number | null;
}

const TRACKING =
  /^(?:(?:utm|mtm|pk|mc|ns|at)_\w+|(?:fb|g|d|y|ms|tw)clid|igshid|_hsenc|_hsmi|_ga|mkt_tok|wt[._]\w+|xtor|ocid|ncid|cmpid|cmp|ref|ref_src|phpsessid|jsessionid)(?:=|$)|^(?:source|src|from)=rss/i;

export function keysOf(item: Omit<Item, "keys">): ItemKeys {
  const link = item.url ?? item.enclosures[0]?.url;
  const title = item.title && digest(withoutSpace(item.title));
  const body = item.rawContent && digest(withoutAsciiSpace(item.rawContent.value));
  const details = [
    item.rawSummary?.value,
    item.author,
    item.categories.toSorted(),
    // Podcast hosts sign or stamp the query anew for each request.
    item.enclosures.map(({ url }) => plainAddress(url.split("?", 1)[0] ?? "")),
  ];
  return {
    id: item.guid && digest(plainAddress(item.guid)),
    link: link ? digest(plainAddress(link)) : null,
    title,
    content: digest(`${title}|${body}|${withoutSpace(details.join("|"))}`),
    body,
    date: item.publishedAt && Math.floor(item.publishedAt.getTime() / 1000),
  };
}

/** The keys of a page's main text, which nothing but that text tells apart. */
export function snapshotKeys(text: string): ItemKeys {
  const content = digest(withoutSpace(text));
  return { id: null, link: null, title: null, content, body: content, date: null };
}

function digest(data: string | Uint8Array): string {
  return hash("sha1", data, "base64url").slice(0, 12);
}

function withoutSpace(text: string): string {
  return text.replace(/\s+/g, "");
}

/** Twice as fast as `withoutSpace` on whole articles. */
function withoutAsciiSpace(text: string): Uint8Array {
  const bytes = Buffer.from(text);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    bytes[length] = byte;
    length += Number(byte > 0x20);
  }
  return bytes.subarray(0, length);
}

/** An address without the parts that change while the page stays the same. Other text is left as it is. */
function plainAddress(address: string): string {
  const parts = /^https?:\/\/(?:www\.)?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is.exec(address);
  if (!parts) return address;
  const [, path = "", query = "", fragment = ""] = parts;
  const parameters = query.split("&").filter((parameter) => parameter && !TRACKING.test(parameter));
  // A fragment stays, because changelogs and live blogs link every item to one page's anchors.
  const anchor = fragment.includes("=") && TRACKING.test(fragment) ? "" : fragment;
  return `${path.replace(/;jsessionid=.*|\/$/is, "")}?${parameters.sort().join("&")}#${anchor}`;
}
