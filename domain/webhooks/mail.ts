import { type Line, plainText, spansOf } from "../line.ts";
import { escapeAttribute, escapeText } from "../reading/escaping.ts";
import { shorten } from "../reading/text.ts";
import type { Message } from "./message.ts";

export interface Mail {
  subject: string;
  text: string;
  html: string;
}

const MAX_SUBJECT = 150;
/** Mail programs drop style sheets, so each element carries its own style. */
const BODY_STYLE =
  "max-width:40em;margin:0 auto;padding:16px;font:16px/1.5 system-ui,sans-serif;overflow-wrap:anywhere";
const QUIET_STYLE = "color:#666";

/** `digestHtml` is a digest as its writer laid it out, which then takes the place of the message's HTML. */
export function mailOf(message: Message, digestHtml: string | null): Mail {
  const { title, source, lines } = message;
  const subject = subjectOf(message);
  const heading = `<h1 dir="auto" style="margin:0;font-size:1.3em;line-height:1.3">${inline(title)}</h1>
<p dir="auto" style="margin:4px 0 16px;${QUIET_STYLE}">${escapeText(source)}</p>`;
  const paragraphs = lines.map(
    (line) => `<p dir="auto" style="margin:${line.after ? 20 : 4}px 0 0">${inline(line)}</p>`,
  );
  const textLines = lines.map((line, index) =>
    index === 0 || line.url || line.after || digestHtml ? `\n${textLine(line)}` : textLine(line),
  );
  return {
    subject,
    text: `${[textLine(title), source, ...textLines].join("\n")}\n`,
    html: `<!doctype html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${escapeText(subject)}</title></head>
<body><div style="${BODY_STYLE}">
${digestHtml ?? [heading, ...paragraphs].join("\n")}
</div></body></html>
`,
  };
}

/** The title of a list or a digest is the same from day to day, so its first headline follows. */
function subjectOf({ title, source, lines }: Message): string {
  const headline = lines.find(({ url, after }) => url || after)?.text;
  const about = title.text.includes(source) ? "" : ` (${shorten(source, MAX_SUBJECT / 3)})`;
  if (headline === undefined) return shorten(title.text, MAX_SUBJECT) + about;
  return shorten(`${title.text}${about} – ${headline}`, MAX_SUBJECT);
}

function textLine({ url, ...line }: Line): string {
  return url ? `${plainText(line)}\n${url}` : plainText(line);
}

function inline(line: Line): string {
  const text = spansOf(line)
    .map(({ text, isMarked }) => (isMarked ? `<mark><b>${escapeText(text)}</b></mark>` : escapeText(text)))
    .join("");
  const after = line.after ? `<span style="${QUIET_STYLE}">${escapeText(line.after)}</span>` : "";
  return (line.url ? `<a href="${escapeAttribute(line.url)}">${text}</a>` : text) + after;
}
