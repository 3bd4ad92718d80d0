import { type Command, Option } from "commander";
import type { NewSource, PolliteClient } from "../../client/index.ts";
import type { Preview } from "../../client/messages.ts";
import { SOURCE_TYPES } from "../../policy/source-settings.ts";
import { MINUTE_MS, SECOND_MS } from "../../policy/time.ts";
import { connect } from "./connection.ts";
import { EXIT, type ExitCode, exitForPolls } from "./exit.ts";
import { findPodcastId } from "./names.ts";
import { OUTCOME_TONES, pollSummary } from "./poll-words.ts";
import { note, type Output, printFacts, printJson, printTable } from "./terminal/output.ts";
import { withProgress } from "./terminal/progress.ts";
import type { Column } from "./terminal/table.ts";
import { plural } from "./terminal/text.ts";
import { moment } from "./terminal/time.ts";
import { header, integer, repeated, spanIn } from "./values.ts";

/** The options that are not listed here bear the names of the source's fields. */
interface Options extends Output, Omit<NewSource, "url"> {
  podcast?: string;
  tag?: string[];
  interval?: number;
  delay?: number;
  header?: Record<string, string>;
  fetch: boolean;
  preview?: true;
}

export function defineAdd(program: Command): Command {
  return program
    .command("add")
    .description("add a feed or a page, and fetch it")
    .argument("<url>", "a feed, a page that links to one, or any page with --type website")
    .addOption(new Option("--type <type>", "how to read it (default: rss)").choices(SOURCE_TYPES))
    .option("--label <text>", "a name to show in place of its title")
    .option("--tag <tag>", "a tag; may be repeated", repeated)
    .option("--podcast <podcast>", "the podcast to add it to, by id or name")
    .option("--interval <span>", "time between its polls, such as 30m", spanIn(MINUTE_MS))
    .option("--delay <span>", "its host's rest after each poll, such as 3s", spanIn(SECOND_MS))
    .option("--max-failures <n>", "failures in a row that disable it", integer)
    .option("--max-backoff-hours <n>", "the longest wait after failures", integer)
    .option("--header <header>", '"Name: value" for its requests; may be repeated', header)
    .option("--selector <css>", "the part of the page to read")
    .option("--remove-selector <css>", "parts of the page to leave out")
    .option("--item-selector <css>", "make an article of each match")
    .option("--title-selector <css>", "an item's title")
    .option("--link-selector <css>", "an item's link")
    .option("--date-selector <css>", "an item's date")
    .option("--full-text", "fetch each new article's page for its text")
    .option("--ignore-robots", "do not obey robots.txt")
    .option("--no-fetch", "leave the first poll to the scheduler")
    .option("--preview", "show what it would give, and store nothing")
    .action(async (url: string, options: Options) => {
      process.exitCode = await add(connect(), url, options);
    });
}

async function add(client: PolliteClient, url: string, options: Options): Promise<ExitCode> {
  const { json, preview, podcast, tag, interval, delay, header, fetch, ...fields } = options;
  const draft: NewSource = {
    ...fields,
    url,
    podcastId: await findPodcastId(client, podcast),
    tags: tag,
    pollIntervalMinutes: interval,
    pollDelaySeconds: delay,
    headers: header,
    fetchNow: fetch,
  };
  if (preview) {
    const read = await withProgress("Fetching", () => client.sources.preview(draft));
    await (json ? printJson(read) : printPreview(read));
    return EXIT.ok;
  }

  const source = await withProgress("Fetching", () => client.sources.create(draft));
  const { firstPoll, nextPollAt, queued } = source;
  if (json) await printJson(source);
  else {
    await printFacts([
      ["Added", source.url],
      ["Id", source.id],
      ["Title", source.title],
      firstPoll === null
        ? ["First poll", "left to the scheduler, within one interval"]
        : ["First poll", pollSummary(firstPoll), OUTCOME_TONES[firstPoll.outcome]],
      ["Next poll", queued === null && nextPollAt && moment(nextPollAt, new Date())],
    ]);
  }
  return firstPoll === null ? EXIT.ok : exitForPolls([firstPoll]);
}

const PREVIEW_COLUMNS: Column<Preview["articles"][number]>[] = [
  { title: "PUBLISHED", cell: ({ publishedAt }) => publishedAt?.slice(0, 10) ?? "-" },
  { title: "TITLE", cell: ({ title }) => title ?? "-", least: 30 },
  { title: "URL", cell: ({ url }) => url ?? "-", least: 20 },
];

async function printPreview({ title, articles, feeds, warning }: Preview): Promise<void> {
  await printFacts([
    ["Title", title ?? "-"],
    ...feeds.map(({ url }): [string, string] => ["Links to", url]),
    ["Warning", warning, "yellow"],
  ]);
  await printTable(PREVIEW_COLUMNS, articles);
  await note(`${plural(articles.length, "article")}. Nothing was stored.`);
}
