import type { Command } from "commander";
import type { PolliteClient, SourceFilter } from "../../client/index.ts";
import { plural } from "../../domain/explain/numbers.ts";
import { nameOf } from "../../domain/explain/replies.ts";
import { connect } from "./connection.ts";
import { EXIT, exitForPolls } from "./exit.ts";
import { SOURCE_HELP } from "./names.ts";
import { DEFAULT_TIMEOUT_MS, printPolls, refreshAndWait } from "./refresh-run.ts";
import { addSourceFilter } from "./source-filter.ts";
import { readEach, type SelectionOptions, select } from "./source-selection.ts";
import { note, type Output, printJson } from "./terminal/output.ts";
import { spanIn } from "./values.ts";

interface RefreshFlags extends SelectionOptions, Output {
  force?: true;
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
    .option("--force", "fetch and read in full, even what seems unchanged")
    .option("--no-wait", "return once the polls are accepted")
    .option("--timeout <span>", "stop waiting when no poll has ended for this long (default: 60s)", spanIn(1))
    .action(async (given: string[], options: RefreshFlags) => {
      const client = connect();
      const { names, among } = await choose(client, given, options);
      const timeoutMs = options.wait ? (options.timeout ?? DEFAULT_TIMEOUT_MS) : 0;
      const polls = await refreshAndWait(client, [...names.keys()], {
        timeoutMs,
        among,
        force: options.force,
      });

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
  options: RefreshFlags,
): Promise<{ names: Map<string, string>; among: SourceFilter }> {
  const usage = "Either name the sources to refresh, or choose them with --all or a filter.";
  const selection = await select(client, given, options, usage);
  // A filter skips disabled sources unless it asks for them. A source that is gone is always disabled.
  const asksForDisabled = options.health?.includes("disabled") || options.cause?.includes("gone");
  if (selection.filter && !asksForDisabled) selection.filter.enabled ??= true;
  const names = await readEach(client, selection, (source) => [source.id, nameOf(source)] as const);
  return { names: new Map(names), among: selection.filter ?? {} };
}
