import { type Line, linesWithin, spansOf, textWithin } from "../../line.ts";
import { jsonPayload, type Payload } from "../formats.ts";
import type { Message } from "../message.ts";

/** Slack advises at most this many characters in `text`. */
const MAX_TEXT = 4000;
const MAX_TITLE = 500;
const MAX_SOURCE = 250;
const WORD_JOINER = "\u2060";

/** The message as far as Slack can show it. */
export function slackMessage(message: Message): Message {
  const escapedLength = (text: string): number => escaped(text).length;
  const title = { ...message.title, text: textWithin(message.title.text, MAX_TITLE, escapedLength) };
  const source = textWithin(message.source, MAX_SOURCE, escapedLength);
  const room = MAX_TEXT - asText([title, { text: source }]).length;
  return { title, source, lines: linesWithin(message.lines, room, (line) => asText([line]).length) };
}

/**
 * Slack shows the blocks, and uses `text` for notifications and screen readers. The blocks are rich text,
 * because Slack's own markup has no way to escape a `*`, `_` or `~` in a title.
 */
export function slackPayload({ title, source, lines }: Message): Payload {
  const sections = [
    section(title, { bold: true }),
    section({ text: source }, { italic: true }),
    ...lines.map((line) => section(line)),
  ];
  return jsonPayload(
    JSON.stringify({
      text: asText([title, { text: source }, ...lines]),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
      blocks: [{ type: "rich_text", elements: sections }],
    }),
  );
}

function asText(lines: Line[]): string {
  return lines
    .map(
      ({ text, url, after = "" }) =>
        (url ? `<${entities(url)}|${escaped(text)}>` : escaped(text)) + escaped(after),
    )
    .join("\n");
}

function section(line: Line, style?: { bold: true } | { italic: true }): object {
  const { url, after } = line;
  const elements: object[] = spansOf(line).map(({ text, isMarked }) => ({
    type: url ? "link" : "text",
    url,
    text: withoutMentions(text),
    style: isMarked ? { bold: true } : style,
  }));
  if (after) elements.push({ type: "text", text: withoutMentions(after) });
  return { type: "rich_text_section", elements };
}

function escaped(text: string): string {
  return entities(withoutMentions(text));
}

function entities(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** An invisible character breaks each mention, since other chats take this format too, and notify on a bare `@channel`. */
function withoutMentions(text: string): string {
  return text.replace(/<(?=[!@#])|@(?=(channel|here|everyone|all)\b)/gi, `$&${WORD_JOINER}`);
}
