import { CommandError, EXIT } from "./exit.ts";
import { shortId } from "./names.ts";
import { confirm } from "./terminal/confirm.ts";
import { type Output, print, printJson } from "./terminal/output.ts";
import { plain } from "./terminal/text.ts";

/** Ends the command unless the user answers yes. */
export async function confirmRemoval(what: string): Promise<void> {
  if (!(await confirm(`Remove ${what}?`))) throw new CommandError(EXIT.error, "Nothing was removed.");
}

export async function printRemoved(thing: { id: string }, name: string, { json }: Output): Promise<void> {
  await (json ? printJson(thing) : print(`Removed ${plain(name)} (${shortId(thing.id)}).\n`));
}
