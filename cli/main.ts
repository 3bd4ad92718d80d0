import { Command } from "commander";
import { VERSION } from "../platform/config/package.ts";
import { defineAdd } from "./commands/add.ts";
import { defineApply } from "./commands/apply.ts";
import { defineArticles } from "./commands/articles.ts";
import { defineDigest } from "./commands/digest.ts";
import { defineDoctor } from "./commands/doctor.ts";
import { defineEdit } from "./commands/edit.ts";
import { EXIT_HELP, exitFor } from "./commands/exit.ts";
import { defineExport } from "./commands/export.ts";
import { defineHosts } from "./commands/hosts.ts";
import { defineImport } from "./commands/import.ts";
import { defineKeys } from "./commands/keys.ts";
import { defineList } from "./commands/list.ts";
import { definePodcasts } from "./commands/podcasts.ts";
import { defineRefresh } from "./commands/refresh.ts";
import { defineRemove } from "./commands/remove.ts";
import { defineSearches } from "./commands/searches.ts";
import { defineStatus } from "./commands/status.ts";
import { flush, note } from "./commands/terminal/output.ts";
import { defineWebhooks } from "./commands/webhooks.ts";
import { defineWhy } from "./commands/why.ts";

const program = new Command("pollite")
  .description("A durable, polite poller for feeds and web pages.")
  .version(VERSION)
  .addHelpText("after", `\nThe commands over the API read POLLITE_URL and API_KEY.\n\n${EXIT_HELP}`)
  .exitOverride();

const ROLES = {
  start: "run the API and a worker, on embedded services unless others are set",
  api: "run the API alone",
  worker: "run a worker alone",
} as const;

program.commandsGroup("Run the service:");
for (const role of ["start", "api", "worker"] as const) {
  program
    .command(role)
    .description(ROLES[role])
    .action(async () => (await import("./serve.ts")).serve(role));
}
program
  .command("migrate")
  .description("bring the database up to date, and exit")
  .action(async () => (await import("./serve.ts")).migrateOnly());
program
  .command("backup")
  .argument("<file>", "the file to write")
  .description("write the whole database to a file, whether or not Pollite is running")
  .action(async (file: string) => (await import("./backup/commands.ts")).backup(file));
program
  .command("restore")
  .argument("<file>", "a file that pollite backup wrote")
  .description("fill an empty DATA_DIR or DATABASE_URL from a backup")
  .action(async (file: string) => (await import("./backup/commands.ts")).restore(file));
// Only the commands above load enough code to gain from it.
for (const command of program.commands)
  command.hook("preAction", async () => (await import("./tuning.ts")).tuneProcess());

const OVER_THE_API = [
  defineAdd,
  defineList,
  defineEdit,
  defineRemove,
  defineRefresh,
  defineArticles,
  defineSearches,
  defineImport,
  defineExport,
  defineApply,
  defineWebhooks,
  definePodcasts,
  defineDigest,
  defineHosts,
  defineKeys,
  defineStatus,
  defineWhy,
  defineDoctor,
];

program.commandsGroup("Use its API:");
for (const define of OVER_THE_API) {
  const command = define(program).option("--json", "print only JSON, for programs");
  // So that the help of a subcommand, such as `keys add`, lists `--json` too.
  for (const subcommand of command.commands) subcommand.configureHelp({ showGlobalOptions: true });
}
program.helpCommand("help [command]", "show a command's options");

try {
  await program.parseAsync();
} catch (error) {
  const { code, message } = exitFor(error);
  if (message !== null) await note(`pollite: ${message}`);
  process.exitCode = code;
}
await flush();
process.exit();
