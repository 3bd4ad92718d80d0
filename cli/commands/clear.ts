import { Option } from "commander";
import { CommandError, EXIT } from "./exit.ts";
import { someOf } from "./values.ts";

/** The fields that `--clear` can set to null, by the name of their flag. */
export type Clearable<Edit> = Record<string, keyof Edit>;

export function clearOption(clearable: Record<string, unknown>, example: string): Option {
  return new Option("--clear <list>", `unset these options, such as ${example}`).argParser(
    someOf(Object.keys(clearable)),
  );
}

/** The edit, with null in each field whose flag is in `clear`. */
export function withCleared<Edit extends object>(
  edit: Edit,
  clearable: Clearable<Edit>,
  clear: string[] = [],
): Edit {
  const cleared = { ...edit };
  for (const [flag, field] of Object.entries(clearable)) {
    if (!clear.includes(flag)) continue;
    if (edit[field] === undefined) Object.assign(cleared, { [field]: null });
    // `--clear header` with `--header` means that the headers given replace all the others.
    else if (field !== "headers")
      throw new CommandError(EXIT.usage, `--clear ${flag}: it is also given a value.`);
  }
  return cleared;
}
