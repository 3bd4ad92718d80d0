import type { Command } from "commander";
import { connect } from "./connection.ts";
import { addSourceFilter, type FilterOptions, filterFor } from "./source-filter.ts";
import { printSelection } from "./source-table.ts";
import type { Output } from "./terminal/output.ts";
import { count } from "./values.ts";

export function defineList(program: Command): Command {
  return addSourceFilter(program.command("list").description("list sources with their health, oldest first"))
    .option("--limit <n>", "show no more than this", count)
    .action(async (options: FilterOptions & Output & { limit?: number }) => {
      const client = connect();
      await printSelection(client, { filter: await filterFor(client, options) }, options);
    });
}
