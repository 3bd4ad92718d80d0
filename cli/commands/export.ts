import type { Command } from "commander";
import { BULK_TIMEOUT_MS, connect } from "./connection.ts";
import { saveAs } from "./output-file.ts";
import { addSourceFilter, type FilterOptions, filterFor } from "./source-filter.ts";
import { type Output, print, printJson } from "./terminal/output.ts";
import { withProgress } from "./terminal/progress.ts";
import { CONTROLS } from "./terminal/text.ts";

export function defineExport(program: Command): Command {
  const command = program
    .command("export")
    .description("write the sources as OPML")
    .argument("[file]", "the file, or - for standard output", "-");
  return addSourceFilter(command).action(
    async (file: string, { json, ...options }: FilterOptions & Output) => {
      const client = connect(BULK_TIMEOUT_MS);
      const filter = await filterFor(client, options);
      const opml = await withProgress("Exporting", () => client.sources.exportOpml(filter));
      if (file !== "-") await saveAs(file, opml, { json });
      else await (json ? printJson({ opml }) : print(harmless(opml)));
    },
  );
}

/** The same XML, with references for the controls that XML allows and a terminal would obey. */
function harmless(xml: string): string {
  return xml.replace(CONTROLS, (control) =>
    /[\t\n]/.test(control) ? control : `&#${control.charCodeAt(0)};`,
  );
}
