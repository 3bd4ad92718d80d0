import type { Feed, FeedHints, FeedInfo } from "../article.ts";
import { type Failure, failed, overLimit } from "../failure.ts";
import { type ItemDraft, toItem } from "../item.ts";
import { MAX_DEPTH, MAX_ITEMS, MAX_XML_ELEMENTS } from "../limits.ts";
import { expandEntities } from "../xml/doctype.ts";
import type { XmlElement } from "../xml/element.ts";
import { readXml } from "../xml/tree.ts";
import { adaptAtom } from "./atom.ts";
import { adaptRss } from "./rss.ts";
import { findFeedRoot } from "./sniff.ts";

/** What the adapters of RSS and Atom give. */
export interface XmlFeed {
  info: FeedInfo;
  hints: FeedHints;
  records: XmlElement[];
  draft(record: XmlElement): ItemDraft;
}

/** Null if the text is neither RSS nor Atom. */
export function readXmlFeed(text: string, url: string): Feed | Failure | null {
  const root = findFeedRoot(text);
  if (!root) return null;
  const prolog = text.slice(0, root.start);
  const tree = readXml(expandEntities(prolog, text.slice(root.start)), { isAtom: root.isAtom });
  if (tree.tooLarge) return overLimit("The feed has", MAX_XML_ELEMENTS, "XML elements");
  const { info, hints, records, draft } = (root.isAtom ? adaptAtom : adaptRss)(tree.document, url);
  if (records.length > MAX_ITEMS) return overLimit("The feed has", MAX_ITEMS, "items");
  const items = records
    .filter(({ whole, children }) => whole && children.length > 0)
    .map((record) => toItem(draft(record)));
  const saysAnything =
    info.title || info.link || items.some((item) => item.title || item.url || item.rawContent);
  if (!root.isSurelyFeed && !saysAnything) return null;

  if (items.length === 0) {
    if (root.inPage) return null;
    if (tree.tooDeep) return overLimit("The feed has", MAX_DEPTH, "levels of nesting");
    if (tree.cutOff && !saysAnything) return failed("The feed is cut off before its first article.");
  }
  const faults = [...tree.faults];
  if (root.followsJunk) faults.unshift("other text before its start");
  if (tree.tooDeep) faults.push(`more than ${MAX_DEPTH} levels of nesting`);
  return { kind: "feed", info, items, hints, faults, cutOff: tree.cutOff };
}
