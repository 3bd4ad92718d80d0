import type { FeedInfo, RawContent } from "../article.ts";
import { htmlToText } from "../html/sanitise.ts";
import { type ItemDraft, label } from "../item.ts";
import { storable } from "../text.ts";
import { webUrl } from "../url.ts";
import {
  attribute,
  child,
  childrenNamed,
  childText,
  descendants,
  htmlOf,
  textOf,
  type XmlElement,
  xhtmlOf,
} from "../xml/element.ts";
import { alternateLink, linkedEnclosures } from "./atom-links.ts";
import { readHints } from "./hints.ts";
import { htmlContent, looseContent, looseLine, textContent } from "./loose-text.ts";
import { childDate, moduleFields, xmlBase } from "./modules.ts";
import type { XmlFeed } from "./xml-feed.ts";

/** Atom 0.3 and 1.0, and a document that is a single entry. */
export function adaptAtom(document: XmlElement, url: string): XmlFeed {
  const feed = child(document, "feed");
  const declaredBase = xmlBase(url, feed);
  const link = alternateLink(feed, "link", declaredBase ?? url);
  const base = declaredBase ?? link ?? url;
  const feedAuthors = authorsOf(feed).slice(0, 10);
  const info: FeedInfo = {
    title: lineOf(child(feed, "title")),
    link,
    description: lineOf(child(feed, "subtitle") ?? child(feed, "tagline")),
    language: label(attribute(feed, "xml:lang") ?? childText(feed, "dc:language")),
    imageUrl: webUrl(childText(feed, "logo", "icon"), base),
    feedType: "atom",
  };
  return {
    info,
    hints: readHints(feed),
    records: descendants(document, "entry"),
    draft: (entry) => draftEntry(entry, xmlBase(declaredBase ?? url, entry) ?? base, feedAuthors),
  };
}

function draftEntry(entry: XmlElement, base: string, feedAuthors: (string | null)[]): ItemDraft {
  const guid = childText(entry, "id");
  const content = contentOf(child(entry, "content"), base);
  const summary = contentOf(child(entry, "summary"), base);
  const modules = moduleFields(entry, base, Boolean(content ?? summary));
  const authors = [authorsOf(entry), authorsOf(child(entry, "source"))].find((names) => names.some(Boolean));
  const categories = childrenNamed(entry, "category").map(
    (category) => attribute(category, "label") ?? attribute(category, "term") ?? textOf(category),
  );
  return {
    guid,
    url:
      alternateLink(entry, "link", base) ??
      webUrl(attribute(child(entry, "content"), "src"), base) ??
      webUrl(guid),
    title: lineOf(child(entry, "title")) ?? looseLine(modules.title),
    authors: authors ?? feedAuthors,
    categories: [...categories, ...modules.categories].map(looseLine),
    enclosures: [...linkedEnclosures(entry, "link", base), ...modules.enclosures],
    publishedAt: childDate(entry, "published", "issued", "created", "dc:date", "updated", "modified"),
    content,
    summary: summary ?? modules.description,
  };
}

function authorsOf(parent: XmlElement | undefined): (string | null)[] {
  return [...childrenNamed(parent, "author"), ...childrenNamed(parent, "dc:creator")].map((author) =>
    looseLine(author.children.length > 0 ? childText(author, "name", "email") : textOf(author)),
  );
}

function lineOf(element: XmlElement | undefined): string | null {
  const content = contentOf(element, "");
  return content && label(content.format === "html" ? htmlToText(content.value) : content.value);
}

function contentOf(element: XmlElement | undefined, outerBase: string): RawContent | null {
  if (!element) return null;
  const base = xmlBase(outerBase, element) ?? outerBase;
  const type = attribute(element, "type")?.toLowerCase();
  const isHtml = type?.includes("html");
  if (type?.includes("/") && !isHtml && !type.startsWith("text/")) return null;
  if (attribute(element, "mode") === "base64") {
    const decoded = storable(Buffer.from(textOf(element) ?? "", "base64").toString()).trim();
    return isHtml ? htmlContent(decoded, base) : textContent(decoded, base);
  }
  if (element.children.length > 0)
    return htmlContent(type === "xhtml" ? xhtmlOf(element) : htmlOf(element), base);
  if (isHtml) return htmlContent(textOf(element), base);
  // No type means text by the standard, but in practice that the publisher did not think about it.
  return type ? textContent(textOf(element), base) : looseContent(textOf(element), base);
}
