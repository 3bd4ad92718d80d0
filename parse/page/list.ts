import type { Item } from "../article.ts";
import { findDate } from "../date.ts";
import { type Failure, failed, overLimit } from "../failure.ts";
import { htmlToText } from "../html/sanitise.ts";
import { toItem } from "../item.ts";
import { keysOf } from "../item-keys.ts";
import { MAX_ITEMS, MAX_NESTED_ITEMS } from "../limits.ts";
import type { Selectors } from "../selector.ts";
import { oneLine, shorten } from "../text.ts";
import { webUrl } from "../url.ts";
import { outerLayers } from "./dom.ts";

export interface List {
  kind: "list";
  items: Item[];
  warning: string | null;
}

const HEADINGS = "h1, h2, h3, h4, h5, h6";
const GUESSED_TITLE_LENGTH = 120;
/** Text that changes by the clock alone. */
const RELATIVE_TIME =
  /\b(?:about )?(?:\d{1,3}|an?) ?(?:[smhdwy]|(?:sec|second|min|minute|hr|hour|day|week|month|year)s?) ago\b|\b(?:just now|today|yesterday)\b/gi;

/** An item for each match of `itemSelector` within the scopes. */
export function readList(
  document: Document,
  scopes: Element[],
  selectors: Selectors & { itemSelector: string },
  baseUrl: string,
): List | Failure {
  const inScope = new Set(scopes.flatMap((scope) => [scope, ...scope.querySelectorAll("*")]));
  const matches = [...document.querySelectorAll(selectors.itemSelector)].filter((row) => inScope.has(row));
  const rows = outerLayers(matches, MAX_NESTED_ITEMS);
  if (rows.length === 0)
    return failed(`The itemSelector "${selectors.itemSelector}" matches nothing on the page.`);
  if (rows.length > MAX_ITEMS) return overLimit("The page has", MAX_ITEMS, "items");
  for (const name of ["titleSelector", "linkSelector", "dateSelector"] as const) {
    const css = selectors[name];
    if (css && !rows.some((row) => pick(row, css)))
      return failed(`The ${name} "${css}" matches nothing in any item.`);
  }
  const items = rows.flatMap((row) => readRow(row, selectors, baseUrl) ?? []);
  if (items.length === 0)
    return failed(`The itemSelector "${selectors.itemSelector}" matches only empty elements.`);
  const undated = selectors.dateSelector && items.every((item) => item.publishedAt === null);
  const warning = undated
    ? `The dateSelector "${selectors.dateSelector}" matches no date that can be read.`
    : null;
  return { kind: "list", items, warning };
}

function readRow(
  row: Element,
  { titleSelector, linkSelector, dateSelector }: Selectors,
  baseUrl: string,
): Item | null {
  const html = row.outerHTML;
  const text = htmlToText(html);
  const heading = titleSelector
    ? pick(row, titleSelector)
    : (pick(row, HEADINGS) ?? row.querySelector('[class*="title" i], [class*="headline" i]'));
  const anchor = linkSelector
    ? anchorAt(pick(row, linkSelector), baseUrl)
    : (anchorAt(heading, baseUrl) ?? anchorAt(row, baseUrl));
  const url = webUrl(anchor?.getAttribute("href"), baseUrl);
  if (!text && !url) return null;
  const item = toItem({
    guid: null,
    url,
    title: lineOf(heading) ?? guessTitle(anchor, text),
    authors: [],
    categories: [],
    enclosures: [],
    publishedAt: dateSelector ? dateAt(pick(row, dateSelector)) : guessDate(row, text),
    content: { format: "html", value: html, baseUrl },
    summary: null,
  });
  // Markup on pages carries tokens and positions that change with every request, so only text counts.
  const steady = { format: "text", value: text.replace(RELATIVE_TIME, ""), baseUrl } as const;
  return {
    ...item,
    keys: keysOf({ ...item, title: item.title?.replace(RELATIVE_TIME, "") ?? null, rawContent: steady }),
  };
}

function pick(row: Element, css: string): Element | null {
  return row.querySelector(css) ?? (row.matches(css) ? row : null);
}

function lineOf(element: Element | null): string | null {
  return element && oneLine(htmlToText(element.outerHTML));
}

/** The link around the element, else the one inside it with the most text. */
function anchorAt(element: Element | null, baseUrl: string): Element | null {
  if (!element) return null;
  const around = element.closest("a[href]");
  let best: Element | null = null;
  let bestLength = -1;
  for (const anchor of around ? [around] : element.querySelectorAll("a[href]")) {
    const href = anchor.getAttribute("href");
    const length = anchor.textContent?.trim().length ?? 0;
    if (length > bestLength && href !== "#" && webUrl(href, baseUrl)) [best, bestLength] = [anchor, length];
  }
  return best;
}

function guessTitle(anchor: Element | null, text: string): string | null {
  const linked = lineOf(anchor);
  if (linked && !/^(?:read more|continue reading|more|details|link|here|pdf|download)\W*$/i.test(linked))
    return linked;
  return shorten(text.split("\n", 1)[0] ?? "", GUESSED_TITLE_LENGTH);
}

function guessDate(row: Element, text: string): Date | null {
  const marked =
    pick(row, "time, [datetime]") ?? row.querySelector('[itemprop="datePublished"], [class*="date" i]');
  return dateAt(marked) ?? findDate(oneLine(text) ?? "");
}

function dateAt(element: Element | null): Date | null {
  if (!element) return null;
  const stamp = pick(element, "[datetime]")?.getAttribute("datetime");
  for (const spelling of [
    stamp,
    element.getAttribute("content"),
    lineOf(element),
    element.getAttribute("title"),
  ]) {
    const date = spelling && findDate(spelling);
    if (date) return date;
  }
  return null;
}
