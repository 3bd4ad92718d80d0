import { marked } from "marked";
import { type DefaultTreeAdapterMap, parseFragment } from "parse5";
import type { Excerpt, Material } from "../../digests/material.ts";

export const SEEDED = { seed: 7, numRuns: 200 };

let count = 0;

/** From a source of its own, and a second older than the one made before it. */
export function excerpt(fields: Partial<Excerpt> = {}): Excerpt {
  const id = `a${++count}`;
  const datedAt = new Date(Date.UTC(2026, 0, 10) - count * 1000);
  return {
    id,
    sourceId: `s-${id}`,
    url: `https://example.org/${id}`,
    title: id,
    text: "",
    isCut: false,
    datedAt,
    ...fields,
  };
}

export function material(articles: Excerpt[], fields: Partial<Material> = {}): Material {
  return {
    name: "Daily",
    topic: null,
    language: null,
    instructions: null,
    targetWords: 1500,
    articles,
    ...fields,
  };
}

/** Sentences of ten words, which share nothing with those of another name. */
export function prose(name: string, sentences: number) {
  const sentence = (n: number) => Array.from({ length: 10 }, (_, word) => `W${name}x${n}y${word}`).join(" ");
  return Array.from({ length: sentences }, (_, n) => `${sentence(n)}.`).join(" ");
}

/** What a GitHub-flavoured renderer and a browser make of the Markdown. */
export function rendered(markdown: string) {
  const page = { tags: [] as string[], links: [] as string[], text: "" };
  const visit = (node: DefaultTreeAdapterMap["node"]) => {
    if ("value" in node) page.text += node.value;
    if ("tagName" in node) {
      page.tags.push(node.tagName);
      page.links.push(...node.attrs.filter(({ name }) => name === "href").map(({ value }) => value));
    }
    if ("childNodes" in node) node.childNodes.forEach(visit);
  };
  visit(parseFragment(marked.parse(markdown, { async: false })));
  return { ...page, text: page.text.trim() };
}
