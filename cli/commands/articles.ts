import type { Command } from "commander";
import type { Article, ArticleSummary } from "../../client/index.ts";
import { relative } from "../../domain/explain/time.ts";
import { plainText } from "../../domain/line.ts";
import { moreEdits, plainLine, showChange } from "../../domain/watching/change.ts";
import { connect, PAGE } from "./connection.ts";
import { findPodcastId, findSource, SOURCE_HELP } from "./names.ts";
import { note, type Output, printList } from "./terminal/output.ts";
import type { Cell, Column } from "./terminal/table.ts";
import { count, timeOrSpan } from "./values.ts";

interface ArticlesOptions extends Output {
  search?: string;
  since?: string;
  until?: string;
  snippets?: true;
  podcast?: string;
  tag?: string;
  copies: boolean;
  limit: number;
  all?: true;
}

type Listed = Article | ArticleSummary;

/** A row of the table: an article, or below it a line that has changed. */
type ArticleLine = Partial<Record<"when" | "source" | "title" | "url", Cell>>;

const COLUMNS: Column<ArticleLine>[] = [
  { title: "WHEN", cell: ({ when = "" }) => when },
  { title: "SOURCE", cell: ({ source = "" }) => source, least: 14 },
  { title: "TITLE", cell: ({ title = "" }) => title, least: 36 },
  { title: "URL", cell: ({ url = "" }) => url, least: 20 },
];

const CHANGE_SHOWN = { count: 10, length: 400 };

export function defineArticles(program: Command): Command {
  return program
    .command("articles")
    .description("list or search articles, newest first")
    .argument("[source]", SOURCE_HELP)
    .option(
      "-s, --search <query>",
      'words, "phrases", prefix*, -word, OR, (groups), title:, author:, category:, url:, added:, removed: and value.price<200',
    )
    .option("--since <time>", "first seen since this time, or within a span such as 2d", timeOrSpan("back"))
    .option("--until <time>", "first seen before this time, or longer ago than a span", timeOrSpan("back"))
    .option("--podcast <podcast>", "only those of this podcast, by id or name")
    .option("--tag <tag>", "only those whose source has this tag")
    .option("--no-copies", "leave out articles that repeat an earlier one")
    .option("--snippets", "show the sentence that matches; with --json, in place of the content")
    .option("--limit <n>", "show no more than this", count, 20)
    .option("--all", "show all, whatever the limit")
    .action(async (source: string | undefined, options: ArticlesOptions) => {
      const client = connect();
      const limit = options.all ? Infinity : options.limit;
      const items: AsyncIterable<Listed> = client.articles[options.snippets ? "summaries" : "list"]({
        sourceId: source === undefined ? undefined : (await findSource(client, source)).id,
        podcastId: await findPodcastId(client, options.podcast),
        tag: options.tag,
        since: options.since,
        until: options.until,
        q: options.search,
        includeCopies: options.copies ? undefined : false,
        // One more shows whether the limit left any out.
        limit: Math.min(limit + 1, PAGE),
      });
      if (options.json) await printList({ noun: "articles", items, columns: [], limit }, options);
      else await printArticles(items, limit);
    });
}

async function printArticles(articles: AsyncIterable<Listed>, limit: number): Promise<void> {
  const now = new Date();
  let seen = 0;
  async function* rows(): AsyncGenerator<ArticleLine> {
    for await (const article of articles) {
      if (++seen > limit) return;
      yield* rowsOf(article, now);
    }
  }
  await printList({ noun: "articles", items: rows(), columns: COLUMNS }, {});
  if (seen > limit) await note("There are more articles: raise --limit to see them.");
}

function rowsOf(article: Listed, now: Date): ArticleLine[] {
  const { publishedAt, firstSeenAt, updatedAt, sourceLabel, title, url, change } = article;
  const text = "snippet" in article ? article.snippet.text : article.contentText;
  return [
    {
      when: relative(change ? updatedAt : (publishedAt ?? firstSeenAt), now),
      source: sourceLabel,
      title: title ?? text?.slice(0, 80) ?? "-",
      url: url ?? "-",
    },
    ...("snippet" in article && text
      ? [{ when: { text: plainText(article.snippet), isBelow: true as const } }]
      : []),
    ...changedLines(change),
  ];
}

function changedLines(change: Article["change"]): ArticleLine[] {
  if (change === null) return [];
  const { lines, more } = showChange(change, CHANGE_SHOWN);
  const rows = lines.map((line): Cell => {
    const { sign } = line;
    if (sign === null) return { text: plainLine(line), isBelow: true };
    return {
      text: `${sign === "+" ? "+" : "-"} ${plainLine(line)}`,
      tone: sign === "+" ? "green" : "red",
      isBelow: true,
    };
  });
  if (more > 0) rows.push({ text: `${moreEdits(more)}, which --json shows`, isBelow: true });
  return rows.map((cell) => ({ when: cell }));
}
