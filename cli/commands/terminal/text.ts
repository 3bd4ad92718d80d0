import { styleText } from "node:util";
import stringWidth from "string-width";

export type Tone = "red" | "yellow" | "green" | "dim" | "bold";

/** Where output goes. A pipe has no width, and so nothing is cut or wrapped. */
export interface Screen {
  columns: number;
  colour: boolean;
}

/** What a terminal obeys, and what reorders the text around it. */
export const CONTROLS = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

const graphemes = new Intl.Segmenter();

/** One harmless line, whatever a publisher wrote. */
export function plain(text: string): string {
  return text
    .replace(/[\t-\r\u2028\u2029]+/g, " ")
    .replace(CONTROLS, (control) => (control < "\xa0" ? "\ufffd" : ""));
}

/** As `plain`, but it keeps the line breaks. */
export function plainLines(text: string): string {
  return text.split("\n").map(plain).join("\n");
}

export function cut(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  let kept = "";
  let left = width - 1;
  for (const { segment } of graphemes.segment(text)) {
    left -= stringWidth(segment);
    if (left < 0) break;
    kept += segment;
  }
  return `${kept}…`;
}

export function paint(text: string, tone: Tone | undefined, { colour }: Screen): string {
  return colour && tone ? styleText(tone, text) : text;
}
