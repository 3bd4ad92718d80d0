import { escapeAttribute, escapeText } from "../escaping.ts";
import { storable } from "../text.ts";
import { languageTag, type OutputEntry, type OutputFeed } from "./feed.ts";

type Attributes = Record<string, string | number | null>;

export function writeAtom(feed: OutputFeed): string {
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<feed${attributes({ xmlns: "http://www.w3.org/2005/Atom", "xml:lang": languageTag(feed) })}>`,
    element("id", `urn:uuid:${feed.id}`),
    element("title", feed.name, { type: "text" }),
    element("subtitle", feed.topic, { type: "text" }),
    element("updated", feed.updatedAt.toISOString()),
    // Atom wants an author for every entry, and this one stands in where the publisher names none.
    author(feed.name),
    element("generator", "Pollite"),
    `<link${attributes({ rel: "self", type: "application/atom+xml", href: feed.selfUrl })}/>`,
    ...feed.entries.flatMap(entryLines),
    "</feed>",
  ];
  return storable(`${lines.filter(Boolean).join("\n")}\n`);
}

function entryLines(entry: OutputEntry): string[] {
  return [
    "<entry>",
    element("id", `urn:uuid:${entry.id}`),
    element("title", entry.title ?? "", { type: "text" }),
    element("published", entry.datedAt.toISOString()),
    element("updated", entry.updatedAt.toISOString()),
    author(entry.author),
    entry.url === null ? "" : `<link${attributes({ rel: "alternate", href: entry.url })}/>`,
    ...entry.enclosures.map(
      ({ url, type, length }) => `<link${attributes({ rel: "enclosure", href: url, type, length })}/>`,
    ),
    ...entry.categories.map((term) => `<category${attributes({ term })}/>`),
    element("summary", entry.summary, { type: "text" }),
    entry.contentHtml === null
      ? element("content", entry.summary ?? "", { type: "text" })
      : element("content", entry.contentHtml, { type: "html" }),
    "</entry>",
  ];
}

function author(name: string | null): string {
  return name === null ? "" : `<author>${element("name", name)}</author>`;
}

function element(name: string, text: string | null, given: Attributes = {}): string {
  return text === null ? "" : `<${name}${attributes(given)}>${escapeText(text)}</${name}>`;
}

function attributes(given: Attributes): string {
  return Object.entries(given)
    .map(([name, value]) => (value === null ? "" : ` ${name}="${escapeAttribute(String(value))}"`))
    .join("");
}
