import { escapeText } from "../escaping.ts";
import { MAX_DEPTH } from "../limits.ts";
import { ALLOWED_ELEMENTS, HIDDEN_ELEMENTS, type LinkBases, safeAttributes } from "./allow-list.ts";
import { PlainText } from "./plain-text.ts";
import { type HtmlListener, scanHtml, VOID_ELEMENTS } from "./tags.ts";

export interface SafeHtml {
  html: string;
  text: string;
}

const BLOCKS = "p div blockquote pre hr h1 h2 h3 h4 h5 h6 ul ol dl table figure section article".split(" ");

/** The open elements that each start tag ends, as HTML lets authors leave those end tags out. */
const IMPLIED_ENDS = new Map<string, string[]>([
  ...BLOCKS.map((block): [string, string[]] => [block, ["p"]]),
  ...Object.entries({
    a: ["a"],
    li: ["p", "li"],
    dt: ["p", "dt", "dd"],
    dd: ["p", "dt", "dd"],
    td: ["p", "td", "th"],
    th: ["p", "td", "th"],
    tr: ["p", "td", "th", "tr"],
    tbody: ["p", "td", "th", "tr", "thead", "tbody"],
  }),
]);

/**
 * Writes the HTML anew, with its text beside it. No markup is copied from the input: names come from the
 * allow-list, and every text and value is decoded and then escaped.
 */
export function sanitise(html: string, bases: LinkBases): SafeHtml {
  const writer = new SafeWriter(bases);
  scanHtml(html, writer);
  return writer.finish();
}

export function htmlToText(html: string): string {
  return sanitise(html, { baseUrl: "about:blank", pageUrl: null }).text;
}

class SafeWriter implements HtmlListener {
  private readonly bases: LinkBases;
  private readonly plain = new PlainText();
  private readonly stack: string[] = [];
  private readonly openCounts = new Map<string, number>();
  private hidden: { name: string; depth: number } | null = null;
  private html = "";

  constructor(bases: LinkBases) {
    this.bases = bases;
  }

  open(name: string, attributes: ReadonlyMap<string, string>, selfClosing: boolean): void {
    if (!this.hidden && !selfClosing && HIDDEN_ELEMENTS.has(name)) this.hidden = { name, depth: 0 };
    if (this.hidden) {
      if (this.hidden.name === name && !selfClosing) this.hidden.depth++;
      return;
    }
    this.plain.edge(name);
    if (!ALLOWED_ELEMENTS.has(name)) return;
    const ends = IMPLIED_ENDS.get(name);
    while (ends?.includes(this.stack.at(-1) ?? "")) this.pop();
    const isVoid = VOID_ELEMENTS.has(name);
    const written = safeAttributes(name, attributes, this.bases);
    if (written === null || (!isVoid && this.stack.length >= MAX_DEPTH)) return;
    this.html += `<${name}${written}>`;
    if (isVoid) return;
    this.stack.push(name);
    this.openCounts.set(name, (this.openCounts.get(name) ?? 0) + 1);
    if (selfClosing) this.pop();
  }

  close(name: string): void {
    if (this.hidden) {
      if (this.hidden.name === name && --this.hidden.depth === 0) this.hidden = null;
      return;
    }
    this.plain.edge(name);
    if (!this.openCounts.get(name)) return;
    while (this.stack.at(-1) !== name) this.pop();
    this.pop();
  }

  text(text: string): void {
    if (this.hidden) return;
    this.html += escapeText(text);
    this.plain.add(text, Boolean(this.openCounts.get("pre")));
  }

  finish(): SafeHtml {
    while (this.stack.length > 0) this.pop();
    return { html: this.html.trim(), text: this.plain.toString() };
  }

  private pop(): void {
    const name = this.stack.pop() ?? "";
    this.openCounts.set(name, (this.openCounts.get(name) ?? 1) - 1);
    this.html += `</${name}>`;
  }
}
