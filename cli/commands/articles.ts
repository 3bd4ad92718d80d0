import type { Command } from "commander";
import type { Article } from "../../client/index.ts";
import { connect, PAGE } from "./connection.ts";
import { findPodcastId, findSource, SOURCE_HELP, shortId } from "./names.ts";
import { type Output, printList } from "./terminal/output.ts";
import type { Column } from "./terminal/table.ts";
import { relative } from "./terminal/time.ts";
import { count, timeOrSpan } from "./values.ts";

interface Options extends Output {
  search?: string;
  since?: string;
  podcast?: string;
  tag?: string;
  limit: number;
  all?: true;
}

export function defineArticles(program: Command): Command {
  return program
    .command("articles")
    .description("list or search articles, newest first")
    .argument("[source]", SOURCE_HELP)
    .option("-s, --search <words>", 'words, "quoted phrases", -exclusions and OR')
    .option("--since <time>", "first seen since this time, or within a span such as 2d", timeOrSpan("back"))
    .option("--podcast <podcast>", "only those of this podcast, by id or name")
    .option("--tag <tag>", "only those whose source has this tag")
    .option("--limit <n>", "show no more than this", count, 20)
    .option("--all", "show all, whatever the limit")
    .action(async (source: string | undefined, options: Options) => {
      const client = connect();
      const limit = options.all ? Infinity : options.limit;
      const items = client.articles.list({
        sourceId: source === undefined ? undefined : (await findSource(client, source)).id,
        podcastId: await findPodcastId(client, options.podcast),
        tag: options.tag,
        since: options.since,
        q: options.search,
        // One more shows whether the limit left any out.
        limit: Math.min(limit + 1, PAGE),
      });
      await printList({ noun: "articles", items, columns: columns(new Date()), limit }, options);
    });
}

function columns(now: Date): Column<Article>[] {
  return [
    { title: "WHEN", cell: ({ publishedAt, firstSeenAt }) => relative(publishedAt ?? firstSeenAt, now) },
    { title: "SOURCE", cell: ({ sourceId }) => shortId(sourceId) },
    {
      title: "TITLE",
      cell: ({ title, contentText }) => title ?? contentText?.slice(0, 80) ?? "-",
      least: 36,
    },
    { title: "URL", cell: ({ url }) => url ?? "-", least: 20 },
  ];
}
