import { Tokenizer } from "htmlparser2";
import { unescapeHtml, unescapeHtmlAttribute } from "../escaping.ts";
import { IGNORED_TOKENS } from "../tokenizer.ts";

/** Names are in lower case, and text and values are decoded. */
export interface HtmlListener {
  open(name: string, attributes: ReadonlyMap<string, string>, selfClosing: boolean): void;
  close(name: string): void;
  text(text: string): void;
}

export const VOID_ELEMENTS: ReadonlySet<string> = new Set(
  "area base br col embed hr img input link meta param source track wbr".split(" "),
);

const NO_ATTRIBUTES: ReadonlyMap<string, string> = new Map();

/** Reports tags as they are written. htmlparser2's `Parser` would pair them, in time quadratic in depth. */
export function scanHtml(html: string, listener: HtmlListener): void {
  let tag = "";
  let attributes: Map<string, string> | undefined;
  let attribute = "";
  let value = "";
  const tokenizer = new Tokenizer(
    { decodeEntities: false, recognizeSelfClosing: true },
    {
      ...IGNORED_TOKENS,
      oncdata() {},
      ontext: (start, end) => listener.text(unescapeHtml(html.slice(start, end))),
      onopentagname(start, end) {
        tag = html.slice(start, end).toLowerCase();
        attributes = undefined;
      },
      onattribname(start, end) {
        attribute = html.slice(start, end).toLowerCase();
        value = "";
      },
      onattribdata(start, end) {
        value += html.slice(start, end);
      },
      onattribend() {
        attributes ??= new Map();
        if (!attributes.has(attribute)) attributes.set(attribute, unescapeHtmlAttribute(value));
      },
      onopentagend: () => listener.open(tag, attributes ?? NO_ATTRIBUTES, false),
      onselfclosingtag: () => listener.open(tag, attributes ?? NO_ATTRIBUTES, true),
      onclosetag: (start, end) => listener.close(html.slice(start, end).toLowerCase()),
    },
  );
  tokenizer.write(html);
  tokenizer.end();
}
