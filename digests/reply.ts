import { storable } from "../parse/text.ts";
import { inert, link, siteLinks } from "./markdown.ts";
import type { Citation } from "./prompt.ts";

const OWN_LINK = /!?\[([^[\]\n]{0,500})\]\((?:[^()\s]|\([^()\s]{0,200}\)){0,2000}\)/g;
const CITATION = / ?\\\[(\d{1,4}(?:, ?\d{1,4}){0,50})\\\]/g;

/**
 * The model's Markdown with its story numbers made into links. An article can steer a model, so the
 * model's own links, images and HTML become text. A reply that cites nothing gets a list of the stories.
 */
export function linkReply({ reply, citations }: { reply: string; citations: Citation[] }): string {
  const defused = inert(
    storable(reply)
      .trim()
      .replace(OWN_LINK, (_, text: string) => (/^\d+$/.test(text) ? `[${text}]` : text))
      .replace(/[\\[\]]/g, "\\$&"),
  );
  const linked = defused.replace(CITATION, (whole, numbers: string) => {
    const cited = numbers.split(",").flatMap((number) => citations[Number(number) - 1] ?? []);
    if (cited.length === 0) return whole;
    return ` ${siteLinks(cited.flatMap(({ urls }) => urls))}`;
  });
  return linked === defused ? `${linked}\n\n${citations.map(listItem).join("\n")}\n` : `${linked}\n`;
}

function listItem({ title, urls: [url = null, ...others] }: Citation): string {
  return `- ${link(title ?? url ?? "Untitled", url)} ${siteLinks(others)}`.trimEnd();
}
