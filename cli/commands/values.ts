import { InvalidArgumentError } from "commander";
import { addMs, readDurationMs } from "../../domain/time.ts";
import type { ValueRules } from "../../domain/watching/values.ts";
import { CommandError, EXIT } from "./exit.ts";

/** Readers for the values of options. Ranges are left to the server, which names the field. */

export function integer(text: string): number {
  if (!/^-?\d{1,15}$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

export function count(text: string): number {
  if (!/^0*[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a whole number above 0.");
  return Number(text);
}

/** Reads a span such as `1h30m`, as a number of `unitMs`. */
export function spanIn(unitMs: number): (text: string) => number {
  return (text) => {
    const ms = readDurationMs(text);
    if (ms === null) throw new InvalidArgumentError("Expected a span such as 45s, 30m, 1h30m or 2d.");
    return ms / unitMs;
  };
}

/** Reads a span back from now or ahead of it, or an ISO 8601 time. */
export function timeOrSpan(direction: "back" | "ahead"): (text: string) => string {
  return (text) => {
    const ms = readDurationMs(text);
    if (ms !== null) return addMs(new Date(), direction === "back" ? -ms : ms).toISOString();
    if (/^\d{4}-\d\d-\d\d/.test(text)) return text;
    throw new InvalidArgumentError("Expected a span such as 2h, or a time such as 2026-01-31T08:00:00Z.");
  };
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** Reads one or more of the names, separated by commas. The option may be repeated too. */
export function someOf<Name extends string>(
  names: readonly Name[],
): (text: string, earlier?: Name[]) => Name[] {
  return (text, earlier = []) => {
    const given = text.split(",").map((name) => name.trim() as Name);
    if (given.every((name) => names.includes(name))) return [...earlier, ...given];
    throw new InvalidArgumentError(`Expected one or more of ${names.join(", ")}.`);
  };
}

/** A shell variable that is unset must not become a filter that matches everything. */
export function notBlank(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("Expected some text.");
  return text;
}

/** Not commander's error, which would repeat the secret. */
export function header(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const colon = text.indexOf(":");
  if (colon < 1) throw new CommandError(EXIT.usage, '--header: expected "Name: value".');
  return { ...earlier, [text.slice(0, colon).trim()]: text.slice(colon + 1).trim() };
}

/** Reads `name=selector`, `name=selector@attribute` or `name=$.path`. */
export function valueRule(text: string, earlier: ValueRules = {}): ValueRules {
  const [, name, place] = /^([\w-]+)=(.+)$/s.exec(text) ?? [];
  if (name === undefined || place === undefined)
    throw new InvalidArgumentError("Expected name=selector, name=selector@attribute or name=$.path.");
  const [, selector, attribute] = /^(.*[^\\])@([\w:.-]+)$/s.exec(place) ?? [];
  const rule = place.startsWith("$") ? { jsonPath: place } : { selector: selector ?? place, attribute };
  return { ...earlier, [name]: rule };
}
