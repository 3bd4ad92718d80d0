import type { Values } from "../reading/article.ts";
import { shorten } from "../reading/text.ts";
import type { DiffPart } from "./diff.ts";

export interface Change {
  added: string[];
  removed: string[];
  /** The same lines in the page's order, each with its place and its changed words. */
  edits: LineEdit[];
  /** How many edits are past the limit on `edits`. */
  omittedEdits: number;
  /** What each value that changed was before. Null for one that is new. */
  previousValues: Values;
}

/** One line that was added, removed or edited. */
export interface LineEdit {
  /** The heading or the row that the line is under. */
  under: string | null;
  /** Long runs of unchanged words are cut to those beside a change. */
  parts: DiffPart[];
}

/** A line of a change as people are shown it. One with no sign says what the next lines are under. */
export interface ShownLine {
  sign: "+" | "−" | null;
  parts: { text: string; isMarked: boolean }[];
}

/** The line as it was, or as it is. Empty if the edit has no such side. */
export function sideOf({ parts }: LineEdit, side: "added" | "removed"): string {
  return parts.flatMap(({ kind, text }) => (kind === "same" || kind === side ? text : [])).join("");
}

/** The lines that were added or removed, with those that are too many for `added` or `removed`. */
export function changedLines(change: Change, side: "added" | "removed"): string[] {
  const listed = change[side];
  if (!/^… and \d+ more$/.test(listed.at(-1) ?? "")) return listed;
  const all = change.edits.map((edit) => sideOf(edit, side)).filter(Boolean);
  return [...listed.slice(0, -1), ...all.slice(listed.length - 1)];
}

/** The lines of the first `count` edits, each cut to `length` characters, and how many edits are left out. */
export function showChange(
  { edits, omittedEdits }: Change,
  { count = Infinity, length = Infinity }: { count?: number; length?: number } = {},
): { lines: ShownLine[]; more: number } {
  const shown = edits.slice(0, count);
  const lines = shown.flatMap((edit, at): ShownLine[] => {
    const { under, parts } = edit;
    const sides = (["removed", "added"] as const).flatMap((side): ShownLine[] => {
      const own = parts.filter(({ kind }) => kind === "same" || kind === side);
      // The sign says enough of a line that changed as a whole.
      const hasUnchanged = own.some(({ kind }) => kind === "same");
      const marked = own.flatMap(({ kind, text }) => {
        if (!hasUnchanged || kind !== side) return { text, isMarked: false };
        // Markdown takes no mark that starts or ends with a space.
        const [start, words] = [text.length - text.trimStart().length, text.trim()];
        const pieces = [text.slice(0, start), words, text.slice(start + words.length)];
        return pieces.flatMap((piece, index) => (piece ? { text: piece, isMarked: index === 1 } : []));
      });
      return own.length > 0 ? [{ sign: side === "added" ? "+" : "−", parts: cut(marked, length) }] : [];
    });
    if (under === null || under === shown[at - 1]?.under) return sides;
    return [{ sign: null, parts: [{ text: under, isMarked: false }] }, ...sides];
  });
  return { lines, more: edits.length - shown.length + omittedEdits };
}

/** For a reader that has no markup, with the marks of `git diff --word-diff`. */
export function plainLine({ sign, parts }: ShownLine): string {
  const [open, close] = sign === "+" ? ["{+", "+}"] : ["[-", "-]"];
  return parts.map(({ text, isMarked }) => (isMarked ? open + text + close : text)).join("");
}

export function moreEdits(count: number): string {
  return `… and ${count.toLocaleString("en-US")} more changed ${count === 1 ? "line" : "lines"}`;
}

function cut(parts: ShownLine["parts"], length: number): ShownLine["parts"] {
  const kept: ShownLine["parts"] = [];
  let room = length;
  for (const { text, isMarked } of parts) {
    kept.push({ text: shorten(text, Math.max(room, 2)), isMarked });
    room -= text.length;
    if (room < 0) break;
  }
  return kept;
}

/** A line such as `price: 24.5` for each value, in the order of their names. */
export function valueLines(values: Values | null): string[] {
  return Object.entries(values ?? {})
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, value]) => `${name}: ${value}`);
}
