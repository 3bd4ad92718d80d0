import { type Command, Option } from "commander";
import type { Import } from "../../client/index.ts";
import { number, plural } from "../../domain/explain/numbers.ts";
import { BULK_TIMEOUT_MS, connect } from "./connection.ts";
import { EXIT, exitForPolls } from "./exit.ts";
import { readInput } from "./files.ts";
import { findPodcastId } from "./names.ts";
import { DEFAULT_TIMEOUT_MS, printPolls, refreshAndWait } from "./refresh-run.ts";
import { note, type Output, print, printJson, printTable } from "./terminal/output.ts";
import { withProgress } from "./terminal/progress.ts";
import type { Column } from "./terminal/table.ts";

interface ImportOptions extends Output {
  podcast?: string;
  disabled?: true;
  fetch?: true;
}

export function defineImport(program: Command): Command {
  return program
    .command("import")
    .description("add the sources of an OPML file or a list of URLs")
    .argument("<file>", "the file, or - for standard input")
    .option("--podcast <podcast>", "the podcast to add them to, by id or name")
    .option("--disabled", "add them disabled")
    .addOption(
      new Option("--fetch", "poll the new ones now, not over their first interval").conflicts("disabled"),
    )
    .action(async (file: string, options: ImportOptions) => {
      const client = connect(BULK_TIMEOUT_MS);
      const bytes = await readInput(file);
      const podcastId = await findPodcastId(client, options.podcast);
      const result = await withProgress("Importing", () =>
        client.sources.importOpml(bytes, { podcastId, enabled: options.disabled && false }),
      );
      if (!options.json) await printImport(result);

      const names = new Map(result.created.map(({ id, url }) => [id, url]));
      const waiting = { timeoutMs: DEFAULT_TIMEOUT_MS, among: { podcastId } };
      const polls = options.fetch && (await refreshAndWait(client, [...names.keys()], waiting));
      if (options.json) await printJson({ ...result, polls });
      else if (polls?.length) await printPolls(polls, names);
      process.exitCode = result.invalid.length > 0 ? EXIT.failed : exitForPolls(polls ?? []);
    });
}

const INVALID_COLUMNS: Column<Import["invalid"][number]>[] = [
  { title: "INVALID ENTRY", cell: ({ url }) => url ?? "-", least: 20 },
  { title: "REASON", cell: ({ reason }) => reason, least: 40 },
];

const UNMAPPED_COLUMNS: Column<Import["unmapped"][number]>[] = [
  { title: "SOURCE", cell: ({ url }) => url, least: 20 },
  { title: "SETTINGS LEFT OUT", cell: ({ attributes }) => attributes.join(", "), least: 40 },
];

async function printImport({ created, existing, invalid, unmapped, warning }: Import): Promise<void> {
  await printTable(UNMAPPED_COLUMNS, unmapped);
  await printTable(INVALID_COLUMNS, invalid);
  if (warning !== null) await note(`Warning: ${warning}`);
  const others = `${number(existing.length)} already there, ${number(invalid.length)} invalid`;
  await print(`Added ${plural(created.length, "source")}; ${others}.\n`);
}
