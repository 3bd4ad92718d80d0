import { decodeBytes } from "./encoding.ts";
import { type Failure, failed, orFailure } from "./failure.ts";
import { looksLikePage } from "./feed/sniff.ts";
import { binaryKind } from "./file-kind.ts";
import { sanitise } from "./html/sanitise.ts";
import { findMainText, parsePage } from "./page/dom.ts";
import { readHead } from "./page/head.ts";
import { normalisePage } from "./page/normalise.ts";
import { storable } from "./text.ts";
import { withoutCredentials } from "./url.ts";

export interface FullTextInput {
  bytes: Uint8Array;
  contentType: string | null;
  /** The final URL, after redirects. */
  url: string;
}

export type FullText = { kind: "text"; contentHtml: string; contentText: string } | Failure;

/** The main text of an article's page, sanitised. */
export function readFullText(input: FullTextInput): FullText {
  return orFailure("The page", () => read(input));
}

function read({ bytes, contentType, url }: FullTextInput): FullText {
  const binary = binaryKind(bytes);
  if (binary) return failed(`The body is ${binary}, not a web page.`);
  const source = storable(decodeBytes(bytes, contentType));
  if (!looksLikePage(source, contentType)) return failed("The body is not a web page.");
  const page = normalisePage(source);
  if (typeof page !== "string") return page;
  const pageUrl = withoutCredentials(url);
  const main = findMainText(parsePage(page));
  const { html, text } = sanitise(main?.html ?? "", { baseUrl: readHead(source, pageUrl).baseUrl, pageUrl });
  return text ? { kind: "text", contentHtml: html, contentText: text } : failed("The page has no main text.");
}
