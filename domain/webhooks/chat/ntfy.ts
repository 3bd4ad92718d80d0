import { linesWithin, plainText } from "../../line.ts";
import { shorten } from "../../reading/text.ts";
import type { Payload } from "../formats.ts";
import type { Message } from "../message.ts";

/** ntfy turns a body of 4,096 bytes into an attachment. */
const MAX_BODY_BYTES = 4000;
/** At three bytes a character, a title is within ntfy's limit of 1 KB. */
const MAX_TITLE = 250;
const MAX_SOURCE = 250;

/** The message as far as ntfy can show it. */
export function ntfyMessage(message: Message): Message {
  const source = shorten(message.source, MAX_SOURCE);
  const room = MAX_BODY_BYTES - Buffer.byteLength(source);
  return {
    title: { ...message.title, text: shorten(message.title.text, MAX_TITLE) },
    source,
    lines: linesWithin(message.lines, room, (line) => Buffer.byteLength(plainText(line))),
  };
}

/** Plain text for a topic's URL. A tap on the notification opens the title's link. */
export function ntfyPayload({ title, source, lines }: Message): Payload {
  return {
    headers: {
      "Content-Type": "text/plain; charset=utf-8",
      Title: headerValue(title.text),
      ...(title.url && { Click: headerValue(title.url) }),
    },
    body: [source, ...lines.map(plainText)].join("\n"),
  };
}

/** ntfy decodes RFC 2047 in every header, so a text that only looks encoded must be encoded too. */
function headerValue(text: string): string {
  return /[^ -~]|=\?/.test(text) ? `=?UTF-8?B?${Buffer.from(text).toString("base64")}?=` : text;
}
