import { collapseSpace, shorten } from "./reading/text.ts";
import { isHidden } from "./secrets/hide.ts";

/** Plain text with no line break in it. With a `url`, the whole of it is a link. */
export interface Line {
  text: string;
  url?: string | undefined;
  /** The parts of the text to emphasise, in order and apart. A link has none. */
  marks?: Mark[];
  /** Plain text that follows the link, such as the name of a headline's source. */
  after?: string;
}

export type Mark = [start: number, end: number];

/** The line's text, divided at its marks. No part is empty. */
export function spansOf({ text, marks = [] }: Line): { text: string; isMarked: boolean }[] {
  const edges = [0, ...marks.flat(), text.length];
  return edges
    .slice(1)
    .map((end, index) => ({ text: text.slice(edges[index], end), isMarked: index % 2 === 1 }))
    .filter((span) => span.text !== "");
}

/** For a reader with no markup. A mark stands between asterisks, and a link's address follows its text. */
export function plainText(line: Line): string {
  const text = spansOf(line).map(({ text, isMarked }) => (isMarked ? `*${text}*` : text));
  return `${text.join("")}${line.after ?? ""}${line.url ? ` ${line.url}` : ""}`;
}

/** No chat shows more of one line than this. */
const MAX_TEXT_LENGTH = 4000;
const MAX_URL_LENGTH = 2000;
/** A link's label could be made to read backwards, or to hide what follows it. */
const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;

/** The text is empty if there is nothing to show. A `url` that is no web address, or has a secret hidden in it, is left out. */
export function line(
  text: string | null | undefined,
  url?: string | null,
  maxLength = MAX_TEXT_LENGTH,
): Line {
  const visible = shorten(text ?? "", maxLength)
    .toWellFormed()
    .replace(DIRECTION_CONTROLS, "")
    .replace(/\p{Cc}/gu, " ");
  return { text: collapseSpace(visible).trim(), url: webAddress(url) };
}

function webAddress(text: string | null | undefined): string | undefined {
  const url = isHidden(text) ? null : URL.parse(text ?? "");
  if (url?.protocol !== "https:" && url?.protocol !== "http:") return undefined;
  url.username = url.password = "";
  // Discord refuses a whole message for a link to a host name without a dot.
  if (!/^[\w-]+(\.[\w-]+)+\.?$/.test(url.hostname)) return undefined;
  // These would end a link in Slack's markup or in Markdown.
  const href = url.href.replace(/[|()\\]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  return href.length <= MAX_URL_LENGTH ? href : undefined;
}

/** `text`, shortened until `sizeOf` gives at most `limit`. */
export function textWithin(text: string, limit: number, sizeOf: (text: string) => number): string {
  let fitted = text;
  while (sizeOf(fitted) > limit && fitted.length > 1)
    fitted = shorten(text, Math.max(1, Math.floor((fitted.length * limit) / sizeOf(fitted))));
  return fitted;
}

/** The first lines that fit in `limit` with a line break after each. If any text is cut, they end in an ellipsis. */
export function linesWithin(lines: Line[], limit: number, sizeOf: (line: Line) => number): Line[] {
  const kept: Line[] = [];
  let left = limit - sizeOf({ text: "…" }) - 1;
  for (const next of lines) {
    if (sizeOf(next) >= left) {
      const text = textWithin(`${next.text} …`, left - 1, (text) => sizeOf({ text }));
      return [...kept, { text }];
    }
    kept.push(next);
    left -= sizeOf(next) + 1;
  }
  return kept;
}
