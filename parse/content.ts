import type { Item, RawContent } from "./article.ts";
import { escapeText } from "./escaping.ts";
import { type SafeHtml, sanitise } from "./html/sanitise.ts";
import { MAX_SUMMARY_LENGTH } from "./limits.ts";
import { oneLine, shorten } from "./text.ts";

export interface Content {
  /** Plain text: the feed's summary, else the start of the content. */
  summary: string | null;
  contentHtml: string | null;
  contentText: string | null;
}

/** The item's content, safe to store and show, with absolute links. */
export function cleanContent(item: Item): Content {
  const body = clean(item.rawContent, item.url);
  const lead = clean(item.rawSummary, item.url);
  const content = body.html ? body : lead;
  const summary = oneLine(shorten(lead.text || content.text, MAX_SUMMARY_LENGTH));
  return { summary, contentHtml: content.html || null, contentText: content.text || null };
}

function clean(raw: RawContent | null, pageUrl: string | null): SafeHtml {
  if (!raw) return { html: "", text: "" };
  if (raw.format === "html") return sanitise(raw.value, { baseUrl: raw.baseUrl, pageUrl });
  const text = raw.value.replace(/\r\n?/g, "\n");
  const paragraphs = escapeText(text).split(/\n\s*\n/);
  return { html: paragraphs.map((lines) => `<p>${lines.replaceAll("\n", "<br>")}</p>`).join(""), text };
}
