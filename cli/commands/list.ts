import type { Command } from "commander";
import type { Source } from "../../client/index.ts";
import { connect } from "./connection.ts";
import { shortId } from "./names.ts";
import { addSourceFilter, queryFor, type SourceFilter } from "./source-filter.ts";
import { type Output, printList } from "./terminal/output.ts";
import type { Cell, Column } from "./terminal/table.ts";
import { isAfter, relative } from "./terminal/time.ts";
import { count } from "./values.ts";

export function defineList(program: Command): Command {
  return addSourceFilter(program.command("list").description("list sources, oldest first"))
    .option("--limit <n>", "show no more than this", count)
    .action(async (options: SourceFilter & Output & { limit?: number }) => {
      const client = connect();
      const items = client.sources.list(await queryFor(client, options));
      await printList(
        { noun: "sources", items, columns: columns(new Date()), limit: options.limit },
        options,
      );
    });
}

function columns(now: Date): Column<Source>[] {
  return [
    { title: "ID", cell: ({ id }) => shortId(id) },
    { title: "STATE", cell: stateOf },
    { title: "NAME", cell: ({ label, title }) => label || title || "-", least: 14 },
    { title: "URL", cell: ({ url }) => url, least: 20 },
    {
      title: "FETCHED",
      cell: ({ lastFetchedAt }) => (lastFetchedAt ? relative(lastFetchedAt, now) : "never"),
    },
    { title: "NEXT", cell: (source) => nextOf(source, now) },
  ];
}

function stateOf({ enabled, consecutiveFailures, lastFetchedAt }: Source): Cell {
  if (!enabled) return { text: "disabled", tone: "red" };
  if (consecutiveFailures > 0) return { text: "failing", tone: "yellow" };
  return lastFetchedAt === null ? { text: "new", tone: "dim" } : { text: "ok", tone: "green" };
}

function nextOf({ queued, nextPollAt, enabled }: Source, now: Date): string {
  if (queued !== null && !isAfter(queued.notBefore, now)) return "queued";
  if (nextPollAt === null) return enabled ? "-" : "never";
  return isAfter(nextPollAt, now) ? relative(nextPollAt, now) : "due";
}
