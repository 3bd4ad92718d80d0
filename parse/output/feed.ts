import type { Enclosure } from "../article.ts";

/** A podcast's articles, ready to be written in either format. */
export interface OutputFeed {
  id: string;
  name: string;
  topic: string | null;
  language: string | null;
  selfUrl: string;
  updatedAt: Date;
  entries: OutputEntry[];
}

export interface OutputEntry {
  id: string;
  url: string | null;
  title: string | null;
  author: string | null;
  summary: string | null;
  /** Sanitised. */
  contentHtml: string | null;
  categories: string[];
  enclosures: Enclosure[];
  datedAt: Date;
  updatedAt: Date;
}

/** A podcast's language is free text for the LLM writer, and a feed takes only a tag such as `pt-BR`. */
export function languageTag({ language }: OutputFeed): string | null {
  return language !== null && /^[a-z]{2,3}(-[a-z\d]{2,8})*$/i.test(language) ? language : null;
}
