import { decodeHTMLStrict } from "entities";
import { type Line, line } from "../line.ts";

/** An escaped bracket starts no link. Trying each of them would take quadratic time. */
const LINK = /(?<!\\)\[((?:\\.|[^\\[\]])*)\]\(([^\s()]*)\)/g;
const ESCAPE_OR_EMPHASIS = /\\([!-/:-@[-`{-~])|\*\*/g;
const HEADING = /^#+ /;

/**
 * A digest's Markdown as plain lines, without its own title: first what precedes the stories, and then each story.
 * A chat would not show the Markdown as it is meant, and a model may have written anything into it.
 */
export function digestLines(markdown: string): [opening: Line[], ...stories: Line[][]] {
  const parts: [Line[], ...Line[][]] = [[]];
  let followsHeading = false;
  for (const source of markdown.replace(/^# .*/, "").split("\n")) {
    const plain = plainLine(source.replace(HEADING, "").trim());
    if (plain.text === "") continue;
    const isHeading = HEADING.test(source);
    if (isHeading && !followsHeading) parts.push([]);
    parts.at(-1)?.push(plain);
    followsHeading = isHeading;
  }
  return parts;
}

/** A line that is one link, as a story's heading is, stays a link. */
function plainLine(markdown: string): Line {
  const [link] = markdown.matchAll(LINK);
  const url = link?.[0] === markdown ? decodeHTMLStrict(link[2] ?? "") : null;
  return line(
    decodeHTMLStrict(markdown.replace(LINK, "$1").replace(ESCAPE_OR_EMPHASIS, "$1")),
    url,
    Infinity,
  );
}
