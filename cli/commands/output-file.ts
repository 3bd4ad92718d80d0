import { writeFile } from "node:fs/promises";
import { CommandError, EXIT } from "./exit.ts";
import { note, type Output, printJson } from "./terminal/output.ts";

/** Writes the file that the user named, and says so. */
export async function saveAs(file: string, content: string | Uint8Array, { json }: Output): Promise<void> {
  await writeFile(file, content).catch(({ message }) => {
    throw new CommandError(EXIT.usage, `Cannot write ${file}: ${message}.`);
  });
  await (json ? printJson({ file }) : note(`Wrote ${file}.`));
}
