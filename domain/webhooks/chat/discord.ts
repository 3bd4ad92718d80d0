import { type Line, linesWithin, spansOf, textWithin } from "../../line.ts";
import { shorten } from "../../reading/text.ts";
import { jsonPayload, type Payload } from "../formats.ts";
import type { Message } from "../message.ts";

/** Discord's limits for an embed. Together they are below its limit of 6,000 for a whole message. */
const MAX_TITLE = 256;
const MAX_AUTHOR = 256;
const MAX_DESCRIPTION = 4096;

/** Emphasis, code, spoilers, links, mentions and bare addresses, and what starts a heading, a quote or a list. */
const MARKUP = /[\\*_~`|[\]<]|:(?=\/\/)|^[#>+-]|\.(?<=^\d+\.)/g;
/** The markup that works inside a masked link's text, or that makes Discord refuse the link. */
const LABEL_MARKUP = /[\\*`[\]<]|~(?=~)|\|(?=\|)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)/gu;
const LOOKALIKES: Record<string, string> = {
  "\\": "⧵",
  "*": "∗",
  "`": "ˋ",
  "[": "［",
  "]": "］",
  "<": "‹",
  "~": "∼",
  "|": "∣",
  _: "ˍ",
  ":": "∶",
};

/** The message as far as Discord can show it. */
export function discordMessage({ title, source, lines }: Message): Message {
  return {
    title: { ...title, text: textWithin(title.text, MAX_TITLE, (text) => escaped(text).length) },
    source: shorten(source, MAX_AUTHOR),
    lines: linesWithin(lines, MAX_DESCRIPTION, (line) => markdown(line).length),
  };
}

export function discordPayload({ title, source, lines }: Message): Payload {
  const embed = {
    title: escaped(title.text),
    url: title.url,
    // Discord reads no markup in an author's name.
    author: { name: source },
    description: lines.map(markdown).join("\n") || undefined,
  };
  return jsonPayload(JSON.stringify({ embeds: [embed], allowed_mentions: { parse: [] } }));
}

export function discordUrl(webhookUrl: string): string {
  const url = new URL(webhookUrl);
  // The URL that Discord hands out has no version, and so gets version 6, which gives its waits in milliseconds.
  url.pathname = url.pathname.replace(/\/api(\/v\d+)?\/webhooks\//, "/api/v10/webhooks/");
  // Without `wait`, Discord answers with success even if it then fails to save the message.
  if (!url.searchParams.has("wait")) url.searchParams.set("wait", "true");
  return url.href;
}

function markdown(line: Line): string {
  const spans = spansOf(line).map(({ text, isMarked }) =>
    isMarked ? `**${escaped(text)}**` : escaped(text),
  );
  return (line.url ? `[${label(line.text)}](${line.url})` : spans.join("")) + escaped(line.after ?? "");
}

function escaped(text: string): string {
  return text.replace(MARKUP, "\\$&");
}

/** Discord shows a backslash inside a masked link, so markup there gives way to characters that look like it. */
function label(text: string): string {
  return text.replace(LABEL_MARKUP, (character) => LOOKALIKES[character] ?? "");
}
