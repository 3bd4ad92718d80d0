import type { FeedInfo, FeedLink, Item, RawContent } from "../article.ts";
import { type Failure, failed } from "../failure.ts";
import { findFeedRoot, looksLikePage } from "../feed/sniff.ts";
import { htmlToText } from "../html/sanitise.ts";
import { label } from "../item.ts";
import { snapshotKeys } from "../item-keys.ts";
import { SELECTOR_NAMES, type Selectors, selectorProblem } from "../selector.ts";
import { findMainText, outerLayers, parsePage } from "./dom.ts";
import { type PageHead, readHead } from "./head.ts";
import { readList } from "./list.ts";
import { normalisePage } from "./normalise.ts";

export interface Website {
  kind: "website";
  info: FeedInfo;
  feeds: FeedLink[];
  items: Item[];
  warning: string | null;
  snapshot: boolean;
}

export function readWebsite(
  text: string,
  contentType: string | null,
  url: string,
  selectors: Selectors,
): Website | Failure {
  for (const name of SELECTOR_NAMES) {
    const problem = selectors[name] && selectorProblem(selectors[name]);
    if (problem) return failed(`The ${name} ${problem}.`);
  }
  const hasSelector = Boolean(selectors.selector || selectors.itemSelector);
  const root = findFeedRoot(text);
  if (!hasSelector && root && !root.inPage && !root.followsJunk) {
    return failed('The body is a feed, not a web page. Set the source\'s type to "rss".');
  }
  if (!hasSelector && !looksLikePage(text, contentType)) {
    return snapshotOf(readHead("", url), { format: "text", value: text.trim(), baseUrl: url }, null);
  }

  const html = normalisePage(text);
  if (typeof html !== "string") return html;
  const head = readHead(text, url);
  const document = parsePage(html);
  const scopes = selectors.selector
    ? outerLayers(document.querySelectorAll(selectors.selector), 1)
    : [document.body];
  if (scopes.length === 0) return failed(`The selector "${selectors.selector}" matches nothing on the page.`);
  // What it removes, such as a banner, is often absent, so matching nothing is no failure here.
  const unwanted = selectors.removeSelector ? [...document.querySelectorAll(selectors.removeSelector)] : [];
  if (unwanted.some((element) => element.contains(document.body)))
    return failed("The removeSelector removes the whole page.");
  for (const element of unwanted) element.remove();
  const kept = scopes.filter((scope) => scope.isConnected);

  if (selectors.itemSelector) {
    const list = readList(
      document,
      kept,
      { ...selectors, itemSelector: selectors.itemSelector },
      head.baseUrl,
    );
    return list.kind === "failed"
      ? list
      : { ...list, kind: "website", info: head.info, feeds: head.feeds, snapshot: false };
  }
  const main = selectors.selector ? null : findMainText(document);
  const value = selectors.selector
    ? kept.map((scope) => `<div>${scope.outerHTML}</div>`).join("")
    : (main?.html ?? "");
  return snapshotOf(head, { format: "html", value, baseUrl: head.baseUrl }, main);
}

function snapshotOf(
  { info, feeds }: PageHead,
  content: RawContent,
  byline: { title: string | null; author: string | null } | null,
): Website | Failure {
  const text = content.format === "html" ? htmlToText(content.value) : content.value;
  if (!text)
    return failed(
      "The page, or the part that the selectors leave, has no text. Text that scripts add cannot be read.",
    );
  const item: Item = {
    guid: null,
    url: info.link,
    title: label(byline?.title) ?? info.title,
    author: label(byline?.author),
    categories: [],
    enclosures: [],
    // The page's own date is that of its first version, and would age a fresh change out at once.
    publishedAt: null,
    keys: snapshotKeys(text),
    rawContent: content,
    rawSummary: null,
  };
  return { kind: "website", info, feeds, items: [item], warning: null, snapshot: true };
}
