import type { Command } from "commander";
import { type Applied, ProblemError } from "../../client/index.ts";
import { number, plural } from "../../domain/explain/numbers.ts";
import { BULK_TIMEOUT_MS, connect } from "./connection.ts";
import { CommandError, EXIT, exitForPolls } from "./exit.ts";
import { readInput } from "./files.ts";
import { DEFAULT_TIMEOUT_MS, printPolls, refreshAndWait } from "./refresh-run.ts";
import { confirmRemoval } from "./removal.ts";
import { canAsk } from "./terminal/confirm.ts";
import { noteTable, type Output, print, printJson, printTable } from "./terminal/output.ts";
import { withProgress } from "./terminal/progress.ts";
import type { Column } from "./terminal/table.ts";

interface Options extends Output {
  dryRun?: true;
  prune?: true;
  yes?: true;
  fetch?: true;
}

type ManifestChange = Applied["changes"][number];

const COLUMNS: Column<ManifestChange>[] = [
  { title: "CHANGE", cell: ({ action, kind }) => `${action} ${kind}` },
  { title: "NAME", cell: ({ name }) => name, least: 30 },
  { title: "FIELDS", cell: ({ fields }) => fields.join(", "), least: 20 },
];

export function defineApply(program: Command): Command {
  return program
    .command("apply")
    .description("make the podcasts, sources, webhooks and saved searches match a YAML file")
    .argument("<file>", "the file, or - for standard input")
    .option("--dry-run", "show the plan, and change nothing")
    .option("--prune", "also remove what the file does not have")
    .option("-y, --yes", "remove without asking")
    .option("--fetch", "poll the new sources now, not over their first interval")
    .action(async (name: string, options: Options) => {
      const client = connect(BULK_TIMEOUT_MS);
      const { ManifestFile } = await import("./manifest-file.ts");
      const file = new ManifestFile(name === "-" ? "standard input" : name, await readInput(name));
      // A variable that an export made up stands for the stored secret, unless it is set.
      const stored = file.lacksVariables(process.env)
        ? await client.manifest.export().catch(nullIfRefused)
        : null;
      const manifest = file.toManifest({ ...stored?.variables, ...process.env });
      const apply = (dryRun?: boolean): Promise<Applied> =>
        withProgress("Applying", () =>
          client.manifest.apply(manifest, { prune: options.prune, dryRun }),
        ).catch((error) => {
          throw error instanceof ProblemError && error.problem.errors
            ? file.refusalOf(error.problem.errors)
            : error;
        });

      if (options.prune && !options.yes && !options.dryRun) await confirmPruning(await apply(true));
      const applied = await apply(options.dryRun);
      if (!options.json) await printApplied(applied, options);

      const added = applied.changes.filter(({ action, kind }) => action === "create" && kind === "source");
      const names = new Map(added.flatMap(({ id, name }) => (id === null ? [] : [[id, name]])));
      const disabled = options.fetch && names.size > 0 ? client.sources.list({ enabled: false }) : [];
      for await (const { id } of disabled) names.delete(id);
      const polls =
        options.fetch &&
        (await refreshAndWait(client, [...names.keys()], { timeoutMs: DEFAULT_TIMEOUT_MS, among: {} }));
      if (options.json) await printJson({ ...applied, polls });
      else if (polls?.length) await printPolls(polls, names);
      process.exitCode = exitForPolls(polls ?? []);
    });
}

/** An installation that cannot be exported has made up no variable. */
function nullIfRefused(error: unknown): null {
  if (error instanceof ProblemError && [409, 413].includes(error.status)) return null;
  throw error;
}

async function confirmPruning({ changes, deletedArticles }: Applied): Promise<void> {
  const removals = changes.filter(({ action }) => action === "delete");
  if (removals.length === 0) return;
  await noteTable(COLUMNS.slice(0, 2), removals);
  const what = `${removals.length === 1 ? "this" : `these ${number(removals.length)}`}, with ${plural(deletedArticles, "article")}`;
  if (!canAsk())
    throw new CommandError(EXIT.usage, `--prune would remove ${what}. Add --yes. Nothing was changed.`);
  await confirmRemoval(what);
}

async function printApplied({ changes, deletedArticles }: Applied, { dryRun }: Options): Promise<void> {
  if (changes.length === 0) return void (await print("Nothing to change.\n"));
  await printTable(COLUMNS, changes);
  const [created, updated, removed] = ["create", "update", "delete"].map((wanted) =>
    number(changes.filter(({ action }) => action === wanted).length),
  );
  const articles = removed === "0" ? "" : `, with ${plural(deletedArticles, "article")}`;
  await print(
    dryRun
      ? `Would create ${created}, update ${updated} and remove ${removed}${articles}.\n`
      : `Created ${created}, updated ${updated} and removed ${removed}${articles}.\n`,
  );
  await printTable(
    SECRET_COLUMNS,
    changes.filter(({ secret }) => secret !== undefined),
  );
}

const SECRET_COLUMNS: Column<ManifestChange>[] = [
  { title: "NEW WEBHOOK", cell: ({ name }) => name, least: 20 },
  { title: "SIGNING SECRET, SHOWN ONCE", cell: ({ secret }) => secret ?? "" },
];
