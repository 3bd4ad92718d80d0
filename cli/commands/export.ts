import { writeFile } from "node:fs/promises";
import type { Command } from "commander";
import { BULK_TIMEOUT_MS, connect } from "./connection.ts";
import { CommandError, EXIT } from "./exit.ts";
import { findPodcastId } from "./names.ts";
import { note, type Output, print, printJson } from "./terminal/output.ts";
import { withProgress } from "./terminal/progress.ts";
import { CONTROLS } from "./terminal/text.ts";

interface Options extends Output {
  podcast?: string;
  tag?: string;
  enabled?: true;
}

export function defineExport(program: Command): Command {
  return program
    .command("export")
    .description("write the sources as OPML")
    .argument("[file]", "the file, or - for standard output", "-")
    .option("--podcast <podcast>", "only those of this podcast, by id or name")
    .option("--tag <tag>", "only those with this tag")
    .option("--enabled", "only those that are enabled")
    .action(async (file: string, { podcast, tag, enabled, json }: Options) => {
      const client = connect(BULK_TIMEOUT_MS);
      const podcastId = await findPodcastId(client, podcast);
      const opml = await withProgress("Exporting", () =>
        client.sources.exportOpml({ podcastId, tag, enabled }),
      );
      if (file === "-") return void (await (json ? printJson({ opml }) : print(harmless(opml))));

      await writeFile(file, opml).catch(({ message }) => {
        throw new CommandError(EXIT.usage, `Cannot write ${file}: ${message}.`);
      });
      await (json ? printJson({ file }) : note(`Wrote ${file}.`));
    });
}

/** The same XML, with references for the controls that XML allows and a terminal would obey. */
function harmless(xml: string): string {
  return xml.replace(CONTROLS, (control) =>
    /[\t\n]/.test(control) ? control : `&#${control.charCodeAt(0)};`,
  );
}
