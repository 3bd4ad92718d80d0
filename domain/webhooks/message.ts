import { sentencesOf } from "../digests/sentences.ts";
import { number } from "../explain/numbers.ts";
import { type Line, line, type Mark } from "../line.ts";
import type { Query } from "../search/query.ts";
import { quoteOf } from "../search/quote.ts";
import { type Change, moreEdits, showChange, valueLines } from "../watching/change.ts";
import { digestLines } from "./digest-lines.ts";
import type { ArticleEvent, DigestEvent, RecordedEvent } from "./event.ts";

/** An event, or a list of them, as a person reads it, in no chat's markup. No text in it is empty. */
export interface Message {
  title: Line;
  /** The source or the podcast that the event is about. */
  source: string;
  lines: Line[];
  /** The lines are the news itself, as a page's change is, so even the shortest list shows them. */
  needsLines?: boolean;
}

/** Whether a receiver can show the whole of a message. */
export type Fits = (message: Message) => boolean;

export interface MessageContext {
  /** The webhook's filter, whose words the message quotes. */
  filter: Query | null;
  /** For a digest's event: the name that its podcast has when the message is sent. */
  podcastName: string | null;
  fits: Fits;
}

const CHANGED_LINES_SHOWN = 6;
const CHANGED_LINE_LENGTH = 300;

export function messageFor(event: RecordedEvent, context: MessageContext): Message {
  const { source, lines, ...message } = draftFor(event, context);
  return {
    ...message,
    source: line(source).text || "Pollite",
    lines: lines.filter(({ text }) => text !== ""),
  };
}

function draftFor(event: RecordedEvent, context: MessageContext): Message {
  switch (event.type) {
    case "article.created":
    case "article.updated":
      return aboutArticle(event, context);
    case "source.disabled":
    case "source.failing":
    case "source.recovered": {
      // Not the source's URL, which may hold a token that the chat's readers should not have.
      const { id, host, label, title, disabledReason, lastError } = event.data;
      const reason = event.type === "source.disabled" ? disabledReason : lastError;
      return {
        title: line(`Source ${event.type.slice("source.".length)}: ${label || title || host}`),
        source: host,
        lines: [line(reason), line(`For details, run: pollite why ${id}`)],
      };
    }
    case "host.paused": {
      const { host, pausedUntil, pauseReason } = event.data;
      return {
        title: line(`Host paused: ${host}`),
        source: host,
        lines: [
          line(pauseReason),
          line(`Polls resume at ${pausedUntil.slice(0, 19).replace("T", " ")} UTC.`),
        ],
      };
    }
    default:
      return aboutDigest(event, context);
  }
}

function aboutArticle({ type, data }: ArticleEvent, { filter }: MessageContext): Message {
  const { text, url } = line(data.title, data.url);
  const title = text || url || "Untitled";
  const changed = data.change ? changeLines(data.change) : [];
  const values = valueLines(data.values ?? null)
    .filter((each) => !data.summary?.includes(each))
    .map((each) => line(each, null, CHANGED_LINE_LENGTH));
  const prefix = data.change ? "Changed: " : type === "article.updated" ? "Updated: " : "";
  return {
    title: { text: prefix + title, url },
    source: data.sourceLabel,
    lines:
      changed.length > 0 ? changed : [...values, (filter && quoteOf(filter, data)) ?? line(data.summary)],
    needsLines: changed.length > 0,
  };
}

function changeLines(change: Change): Line[] {
  const { lines, more } = showChange(change, { count: CHANGED_LINES_SHOWN, length: CHANGED_LINE_LENGTH });
  const shown = lines.map(({ sign, parts }): Line => {
    let text = sign ? `${sign} ` : "";
    const marks: Mark[] = [];
    for (const part of parts) {
      // Markdown takes no mark that starts or ends with a space.
      const [before, after] = [/^\s/, /\S\s+$/].map((edge) => (edge.test(part.text) ? " " : ""));
      const words = line(part.text).text;
      if (!text.endsWith(" ")) text += before;
      if (part.isMarked && words) marks.push([text.length, text.length + words.length]);
      text += words + after;
    }
    return { text: text.trimEnd(), marks };
  });
  return more > 0 ? [...shown, line(moreEdits(more))] : shown;
}

function aboutDigest({ type, data }: DigestEvent, { podcastName, fits }: MessageContext): Message {
  const podcast = line(podcastName).text || "a deleted podcast";
  const digest = data.consume ? "Digest" : "Trial digest";
  const message = (title: string, lines: Line[]): Message => ({
    title: line(`${title}: ${podcast}`),
    source: podcast,
    lines,
  });
  if (type === "digest.failed") return message(`${digest} failed`, [line(data.error)]);
  if (type === "digest.skipped") return message(`${digest} skipped`, [line(data.error)]);
  if (type === "digest.spoken")
    return message(`${digest} spoken`, [
      line(`To save the audio, run: pollite digest save ${data.id} digest.mp3`),
    ]);

  const isDraft = type === "digest.drafted";
  const commands = [
    line(`To correct it, run: pollite digest edit ${data.id}`),
    line(`To send it, run: pollite digest publish ${data.id}`),
  ];
  const withStories = (lines: Line[]): Message =>
    isDraft ? message(`${digest} drafted`, [...commands, ...lines]) : message(digest, lines);
  return withStories(storiesWithin(data.text ?? "", (lines) => fits(withStories(lines))));
}

/** The whole stories that fit, and how many follow. A first story that is too long by itself ends with a sentence. */
function storiesWithin(markdown: string, fits: (lines: Line[]) => boolean): Line[] {
  const [opening, ...stories] = digestLines(markdown);
  const whole = [opening, ...stories].flat();
  if (fits(whole)) return whole;

  const rest = (count: number): Line => ({
    text: count === 0 ? "…" : `… and ${number(count)} more ${count === 1 ? "story" : "stories"}`,
  });
  const withStories = (count: number): Line[] => [
    ...opening,
    ...stories.slice(0, count).flat(),
    rest(stories.length - count),
  ];
  const told = mostThatFit(stories.length - 1, (count) => fits(withStories(count)));
  if (told > 0) return withStories(told);

  const sentences = [...opening, ...(stories[0] ?? [])].flatMap((each) =>
    each.url ? each : sentencesOf(each.text).map((text) => ({ text })),
  );
  const withSentences = (count: number): Line[] => [
    ...sentences.slice(0, count),
    rest(Math.max(0, stories.length - 1)),
  ];
  return withSentences(mostThatFit(sentences.length, (count) => fits(withSentences(count))));
}

/** The highest count up to `limit` that fits, where any smaller count fits too. */
export function mostThatFit(limit: number, fits: (count: number) => boolean): number {
  let count = 0;
  while (count < limit && fits(count + 1)) count++;
  return count;
}
