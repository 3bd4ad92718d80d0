import type { Item } from "../../domain/reading/article.ts";
import { type Content, cleanContent } from "../../domain/reading/content.ts";
import { type DocumentInput, type Reading, readDocument as readText } from "../../domain/reading/document.ts";
import { escapeText } from "../../domain/reading/escaping.ts";
import {
  type FullText,
  type FullTextInput,
  readFullText as readPage,
} from "../../domain/reading/full-text.ts";
import { sanitise } from "../../domain/reading/html/sanitise.ts";
import { readOpml } from "../../domain/reading/opml/read.ts";
import { isPdf, readPdf } from "../../domain/reading/pdf.ts";
import type { Searchable } from "../../domain/search/document.ts";
import { matcherOf } from "../../domain/search/match.ts";
import { parseStoredFilter } from "../../domain/search/parse.ts";
import type { Change } from "../../domain/watching/change.ts";
import { changeBetween, type Version } from "../../domain/watching/compare.ts";
import type { PageRules } from "../../domain/watching/rules.ts";

export { readOpml };

/** A watched PDF is read as a page of its text. */
export async function readDocument(input: DocumentInput): Promise<Reading> {
  if (input.type !== "website" || !isPdf(input.bytes)) return readText(input);
  const pdf = await readPdf(input.bytes);
  if (pdf.kind === "failed") return pdf;
  const bytes = Buffer.from(`<title>${escapeText(pdf.title ?? "")}</title><main>${pdf.html}</main>`);
  return readText({ ...input, bytes, contentType: "text/html; charset=utf-8", arrival: undefined });
}

export async function readFullText(input: FullTextInput): Promise<FullText> {
  if (!isPdf(input.bytes)) return readPage(input);
  const pdf = await readPdf(input.bytes);
  if (pdf.kind === "failed") return pdf;
  const { html, text } = sanitise(pdf.html, { baseUrl: input.url, pageUrl: null });
  return { kind: "text", contentHtml: html, contentText: text };
}

export interface Cleaned {
  content: Content;
  matchesFilters: boolean;
}

export type CleanItem = Item & Cleaned;

/** For a document all of whose items are new: its raw content then need not go to and fro between threads. */
export async function readAndClean(input: DocumentInput & { filters: string[] }): Promise<Reading> {
  const reading = await readDocument(input);
  if (reading.kind !== "items") return reading;
  const clean = cleanerFor(input.filters);
  const items = reading.items.map(
    (item): CleanItem => Object.assign(item, clean(item), { rawContent: null, rawSummary: null }),
  );
  return { ...reading, items };
}

export function cleanContents({ items, filters }: { items: Item[]; filters: string[] }): Cleaned[] {
  return items.map(cleanerFor(filters));
}

/** Filters see the text as it would be stored, so that they choose the same articles as a search. */
function cleanerFor(filters: string[]): (item: Item) => Cleaned {
  const queries = filters.map(parseStoredFilter);
  return (item) => {
    const content = cleanContent(item);
    const matchesFilters = queries.length === 0 || queries.every(matcherOf({ ...item, ...content }));
    return { content, matchesFilters };
  };
}

export function compareVersions({
  pairs,
  rules,
  filters,
}: {
  pairs: { earlier: Version; later: Version; article: Searchable }[];
  rules: PageRules;
  filters: string[];
}): { change: Change | null; matchesFilters: boolean }[] {
  const queries = filters.map(parseStoredFilter);
  return pairs.map(({ earlier, later, article }) => {
    const change = changeBetween(earlier, later, rules);
    return { change, matchesFilters: queries.every(matcherOf({ ...article, change })) };
  });
}
