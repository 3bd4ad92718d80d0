import { storable } from "../reading/text.ts";
import type { Originals } from "../secrets/originals.ts";
import type { Citation, CitationTarget } from "./citation.ts";
import type { DigestContent, Edition, Layout, Publisher, Rendering, ToldStory } from "./edition.ts";
import { htmlOf } from "./formats.ts";
import { link, paragraphs, plain } from "./markdown.ts";
import { dateOf, type Masthead } from "./masthead.ts";
import { scriptOf } from "./script.ts";
import { countWords } from "./words.ts";

const MAX_PUBLISHERS = 8;

export interface Summarised extends Citation {
  summary: string;
}

/** The fields of a digest that has been written or edited. */
export interface LaidOut extends DigestContent {
  layout: Layout;
  text: string;
  html: string;
  script: string;
  /** The owner's copy, if something in it is hidden from others. */
  originals: Originals | null;
}

export interface Written extends LaidOut {
  kind: "written";
}

/** Puts a writer's stories under their sections. Within a section they keep the writer's order. */
export function compose(masthead: Masthead, stories: Summarised[], renderings: Rendering[] = []): Written {
  const { name, language, timezone, voices, createdAt, intro, outro } = masthead;
  const ordered = stories.toSorted((a, b) => (a.section?.place ?? 0) - (b.section?.place ?? 0));
  const linkedTo = (urlOf: (target: CitationTarget) => string | null): DigestContent => ({
    intro,
    stories: ordered.map((story) => ({
      title: story.title,
      summary: storable(story.summary),
      section: story.section?.title ?? null,
      url: urlOf(story),
      publishers: story.publishers.map((publisher) => ({
        name: storable(publisher.name),
        url: urlOf(publisher),
      })),
      articleIds: story.articleIds,
    })),
    outro,
  });
  const layout = { name, language, timezone, voices, renderings };
  const forOwner = linkedTo(({ url, wholeUrl }) => wholeUrl ?? url);
  const edition = { ...linkedTo(({ url }) => url), createdAt, layout };
  return { kind: "written", ...layOut({ edition, forOwner }) };
}

/** `edition` has its secrets hidden, and `forOwner` is the same content with them. */
export function layOut({ edition, forOwner }: { edition: Edition; forOwner: DigestContent }): LaidOut {
  const { layout, intro, stories, outro } = edition;
  const formatsOf = (content: DigestContent): { text: string; html: string } => {
    const text = markdownOf({ ...edition, ...content });
    return { text, html: htmlOf(text) };
  };
  const shown = { intro, stories, outro };
  const isSame = JSON.stringify(shown) === JSON.stringify({ ...shown, ...forOwner });
  const originals = isSame ? null : { ...forOwner, ...formatsOf(forOwner) };
  const { script, segments } = scriptOf(edition);
  return { ...shown, ...formatsOf(shown), layout: { ...layout, segments }, script, originals };
}

function markdownOf({ layout, createdAt, intro, stories, outro }: Edition): string {
  const formatted = new Map(layout.renderings.map(({ text, markdown }) => [text, markdown]));
  const prose = (text: string | null): string => formatted.get(text ?? "") ?? paragraphs(text ?? "");
  const storyBlocks = ({ section, title, url, summary, publishers }: ToldStory, place: number): string[] => [
    section === null || section === stories[place - 1]?.section ? "" : `## ${plain(section)}`,
    `${section === null ? "##" : "###"} ${link(title, url)}`,
    prose(summary),
    creditOf(publishers),
  ];
  const blocks = [
    `# ${plain(layout.name)}`,
    plain(dateOf(layout, createdAt)),
    prose(intro),
    ...stories.flatMap(storyBlocks),
    prose(outro),
  ];
  return `${blocks.filter((block) => block !== "").join("\n\n")}\n`;
}

/** It has no words of its own, so that it suits every language. */
function creditOf(publishers: Publisher[]): string {
  const links = publishers.slice(0, MAX_PUBLISHERS).map(({ name, url }) => link(name, url));
  const more = publishers.length > MAX_PUBLISHERS ? [`+${publishers.length - MAX_PUBLISHERS}`] : [];
  return links.length === 0 ? "" : `(${[...links, ...more].join(", ")})`;
}

export function mastheadWords(masthead: Masthead): number {
  const { name, createdAt, intro, outro } = masthead;
  return countWords([name, dateOf(masthead, createdAt), intro, outro].join(" "));
}

/** The words of a story's heading and publishers. */
export function citationWords({ title, publishers }: Citation): number {
  const names = publishers.slice(0, MAX_PUBLISHERS).map(({ name }) => name);
  return countWords([title, ...names].join(" ")) + Number(publishers.length > MAX_PUBLISHERS);
}
