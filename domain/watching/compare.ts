import type { ItemKeys, Snapshot } from "../reading/article.ts";
import { escapeText, unescapeHtml } from "../reading/escaping.ts";
import { LimitExceeded } from "../reading/failure.ts";
import { MAX_CHANGE_LENGTH, MAX_CHANGE_LINE_LENGTH, MAX_CHANGE_LINES } from "../reading/limits.ts";
import { oneLine, shorten } from "../reading/text.ts";
import { type Change, type LineEdit, sideOf, valueLines } from "./change.ts";
import { type Difference, type DiffPart, diffLines, diffWords, type KeyedLine } from "./diff.ts";
import { jsonLines, parseJson } from "./json.ts";
import { type PageLine, readLines } from "./lines.ts";
import type { PageRules } from "./rules.ts";
import { Watcher } from "./watcher.ts";

export interface Version extends Snapshot {
  keys: ItemKeys;
}

type KeyedPageLine = PageLine & KeyedLine;

const MAX_EDITS = 10_000;
const MAX_EDITS_LENGTH = 1_000_000;
/** Unchanged characters on each side of a change, and at the line's start, which often names a row. */
const CONTEXT_LENGTH = 70;
const OPENING_LENGTH = 40;
/** A member of a JSON list stays the same when another is put before it. */
const JSON_INDEXES = /(?<=^\$[^:]{0,500})\[\d+\]/g;

/** How two versions differ. Null if they differ in nothing that counts, as after an edit of `ignoreText`. */
export function changeBetween(earlier: Version, later: Version, rules: PageRules): Change | null {
  let differences: Difference<KeyedPageLine>[];
  try {
    differences = compare(earlier, later, rules);
  } catch (error) {
    if (!(error instanceof LimitExceeded)) throw error;
    differences = compare(earlier, later, { ...rules, ignoreText: null });
  }
  if (differences.length === 0 && earlier.keys.link === later.keys.link) return null;
  const previousValues = Object.keys({ ...earlier.values, ...later.values })
    .filter((name) => earlier.values?.[name] !== later.values?.[name])
    .map((name) => [name, earlier.values?.[name] ?? null]);
  return { ...changeOf(differences), previousValues: Object.fromEntries(previousValues) };
}

/** The change of lines that are already known to differ. */
export function changeOf(differences: Difference<PageLine>[]): Omit<Change, "previousValues"> {
  const edits: LineEdit[] = [];
  let room = MAX_EDITS_LENGTH;
  for (const { before, after } of differences.slice(0, MAX_EDITS)) {
    const { under = [] } = after ?? before ?? {};
    const neighbour = before && after ? (after.neighbour ?? before.neighbour) : null;
    const edit = editOf(
      before?.text,
      after?.text,
      [...under, ...(neighbour ? [neighbour] : [])].slice(-2).join(" › ") || null,
    );
    for (const part of edit.parts) {
      part.text = shorten(part.text, Math.max(room, MAX_CHANGE_LINE_LENGTH));
      room -= part.text.length;
    }
    edits.push(edit);
    room -= edit.under?.length ?? 0;
    if (room <= 0) break;
  }
  const lines = (side: "added" | "removed"): string[] =>
    differences.flatMap(({ before, after }, at) => {
      const text = (side === "added" ? after : before)?.text;
      const edit = edits[at];
      if (text === undefined) return [];
      return shorten(
        text.length > MAX_CHANGE_LINE_LENGTH && edit ? sideOf(edit, side) : text,
        MAX_CHANGE_LINE_LENGTH,
      );
    });
  return {
    added: bounded(lines("added")),
    removed: bounded(lines("removed")),
    edits,
    omittedEdits: differences.length - edits.length,
  };
}

function editOf(before: string | undefined, after: string | undefined, under: string | null): LineEdit {
  if (before === undefined) return { under, parts: [{ kind: "added", text: after ?? "" }] };
  if (after === undefined) return { under, parts: [{ kind: "removed", text: before }] };
  const parts = diffWords(before, after).map(({ kind, text }, at, { length }): DiffPart => {
    const kept = at === 0 ? OPENING_LENGTH : CONTEXT_LENGTH;
    if (kind !== "same" || text.length <= kept + CONTEXT_LENGTH + OPENING_LENGTH) return { kind, text };
    return {
      kind,
      text: shorten(text, kept) + (at === length - 1 ? "" : ` ${ending(text, CONTEXT_LENGTH)}`),
    };
  });
  return { under, parts };
}

/** The last `length` characters at most, from the start of a word where one is near. */
function ending(text: string, length: number): string {
  return text.slice(-length).replace(/^(?:[!-~]+\s*|\S{0,20}\s+|[\udc00-\udfff])/, "");
}

function compare(earlier: Version, later: Version, rules: PageRules): Difference<KeyedPageLine>[] {
  const [before, after] = [earlier, later].map((version) => linesOf(version, rules)) as [Lines, Lines];
  const values = diffLines(before.values, after.values);
  if (rules.values) return values;

  const withoutIndexes = (lines: KeyedPageLine[]): KeyedPageLine[] =>
    lines.map((line) =>
      line.key[0] === "$" ? { ...line, key: line.key.replace(JSON_INDEXES, "[]") } : line,
    );
  let text = diffLines(withoutIndexes(before.text), withoutIndexes(after.text));
  if (text.length === 0) text = diffLines(before.text, after.text);

  const { selector, itemSelector } = rules.selectors;
  const comparesLinks = itemSelector ? earlier.keys.link !== later.keys.link : Boolean(selector);
  // A link whose text is new already shows in the changed lines, so it is listed only if no line changed.
  const links = (comparesLinks ? diffLines(before.links, after.links) : []).filter(
    (link) => text.length === 0 || (link.before !== undefined && link.before.label === link.after?.label),
  );
  const pictures = selector || itemSelector ? diffLines(before.pictures, after.pictures) : [];
  return [...values, ...text, ...links, ...pictures];
}

interface Lines {
  values: KeyedPageLine[];
  text: KeyedPageLine[];
  links: (KeyedPageLine & { label: string })[];
  pictures: (KeyedPageLine & { label: string })[];
}

function linesOf({ contentHtml, url, values }: Version, rules: PageRules): Lines {
  const watcher = new Watcher(rules);
  const counted = (lines: PageLine[]): KeyedPageLine[] =>
    lines.map((line) => ({ ...line, key: watcher.counted(line.text) })).filter(({ key }) => key !== "");
  const { lines, references } = readLines(byPath(contentHtml ?? ""));
  const watched = Object.entries(values ?? {}).filter(([name]) => !rules.values || name in rules.values);
  const found: Lines = {
    values: counted(
      valueLines(Object.fromEntries(watched)).map((text) => ({ text, under: [], neighbour: null })),
    ),
    text: counted(lines),
    links: [],
    pictures: [],
  };
  for (const { attributes, text, line } of references) {
    const label = oneLine(text ?? attributes.get("alt")) ?? "";
    const isPicture = text === null;
    const target = watcher.target(attributes.get(isPicture ? "src" : "href"), label, url ?? "about:blank");
    if (target === null) continue;
    const place =
      line && line.text !== label && (isPicture || line.text.length <= 100) ? [shorten(line.text, 100)] : [];
    found[isPicture ? "pictures" : "links"].push({
      text: label ? `${label} (${target.url})` : target.url,
      key: `${watcher.counted(label)} ${target.key}`,
      label,
      under: [...(line?.under ?? []), ...place],
      neighbour: null,
    });
  }
  return found;
}

/** A version that covers less has a JSON reply as the text that was sent. */
function byPath(html: string): string {
  const json = /^<p>[{[]/.test(html) ? parseJson(unescapeHtml(html.replace(/<[^>]*>/g, "\n"))) : undefined;
  return json === undefined ? html : jsonLines(json).map(escapeText).join("<br>");
}

/** A list that is cut short ends with a line that says how many lines are left out. */
function bounded(lines: string[]): string[] {
  let length = 0;
  const end = lines.findIndex((line, at) => {
    length += line.length;
    return at === MAX_CHANGE_LINES || length > MAX_CHANGE_LENGTH;
  });
  return end < 0 ? lines : [...lines.slice(0, end), `… and ${lines.length - end} more`];
}
