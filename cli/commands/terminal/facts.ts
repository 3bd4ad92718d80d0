import wrapAnsi from "wrap-ansi";
import { paint, plain, type Screen, type Tone } from "./text.ts";

/** A fact with no text is left out. */
export type Fact = [label: string, text: string | null | undefined | false, tone?: Tone];

const NARROWEST_TEXT = 20;

/** Labels down the left, and each text wrapped beside its own. A link stays whole, so that it can be opened. */
export function facts(given: Fact[], screen: Screen): string {
  const shown = given.flatMap(([label, text, tone]) => (text ? [{ label, text, tone }] : []));
  const indent = Math.max(...shown.map(({ label }) => label.length)) + 2;
  const width = Math.max(screen.columns - indent, NARROWEST_TEXT);
  return shown
    .map(({ label, text, tone }) => {
      const lines = wrapAnsi(plain(text), width).split("\n");
      const body = lines.map((line) => paint(line, tone, screen)).join(`\n${" ".repeat(indent)}`);
      return `${paint(label, "bold", screen)}${" ".repeat(indent - label.length)}${body}\n`;
    })
    .join("");
}
