import type { Command } from "commander";
import type { PolliteClient } from "../../client/index.ts";
import type { SourceQuery } from "../../client/messages.ts";
import { connect } from "./connection.ts";
import { CommandError, EXIT, exitForPolls } from "./exit.ts";
import { findSources, nameOf, SOURCE_HELP } from "./names.ts";
import { printPolls } from "./refresh-report.ts";
import { DEFAULT_PATIENCE_MS, refreshAndWait } from "./refresh-run.ts";
import { addSourceFilter, narrows, queryFor, type SourceFilter } from "./source-filter.ts";
import { note, type Output, printJson } from "./terminal/output.ts";
import { withProgress } from "./terminal/progress.ts";
import { plural } from "./terminal/text.ts";
import { spanIn } from "./values.ts";

interface Options extends SourceFilter, Output {
  all?: true;
  wait: boolean;
  timeout?: number;
}

export function defineRefresh(program: Command): Command {
  const command = program
    .command("refresh")
    .description("poll sources now, within their hosts' limits")
    .argument("[source...]", SOURCE_HELP)
    .option("--all", "every enabled source");
  return addSourceFilter(command)
    .option("--no-wait", "return once the polls are accepted")
    .option("--timeout <span>", "stop waiting when no poll has ended for this long (default: 60s)", spanIn(1))
    .action(async (given: string[], options: Options) => {
      const client = connect();
      const { names, among } = await choose(client, given, options);
      const patienceMs = options.wait ? (options.timeout ?? DEFAULT_PATIENCE_MS) : 0;
      const polls = await refreshAndWait(client, [...names.keys()], { patienceMs, among });

      if (options.json) await printJson(polls);
      else if (names.size === 0) await note("No source matches.");
      else if (options.wait) await printPolls(polls, names);
      else await note(`Accepted ${plural(polls.length, "poll")}.`);
      process.exitCode = options.wait ? exitForPolls(polls) : EXIT.ok;
    });
}

async function choose(
  client: PolliteClient,
  given: string[],
  options: Options,
): Promise<{ names: Map<string, string>; among: SourceQuery }> {
  const isFiltered = options.all === true || narrows(options);
  if (isFiltered === given.length > 0)
    throw new CommandError(
      EXIT.usage,
      "Either name the sources to refresh, or choose them with --all or a filter.",
    );
  if (!isFiltered) {
    const sources = await findSources(client, given);
    return { names: new Map(sources.map((source) => [source.id, nameOf(source)])), among: {} };
  }

  const among = { ...(await queryFor(client, options)), enabled: !options.disabled };
  const names = new Map<string, string>();
  await withProgress("Reading sources", async (progress) => {
    for await (const source of client.sources.list(among))
      progress.done = names.set(source.id, nameOf(source)).size;
  });
  return { names, among };
}
