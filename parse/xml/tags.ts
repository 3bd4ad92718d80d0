import { Tokenizer } from "htmlparser2";
import { unescapeXml } from "../escaping.ts";
import { IGNORED_TOKENS } from "../tokenizer.ts";

export type Attributes = ReadonlyMap<string, string>;

/** Names are in lower case. A tag runs from `start` up to `end` in the text. */
export interface TagListener {
  /** Returns false to stop the scan. */
  open(name: string, attributes: Attributes, selfClosing: boolean, start: number, end: number): boolean;
  close(name: string, start: number): void;
  fault(fault: string): void;
}

const NO_ATTRIBUTES: Attributes = new Map();
const NAME = /^[a-z_\u00c0-\uffff][\w.:\u00b7-\uffff-]*$/;
const RECORD_EDGE = /<\/(?:item|entry)>|<outline\s/i;
/** Each of these repairs reads a stretch of text again, so their number is bounded. */
const MAX_REWINDS = 25;

/** Reports the tags of a text that may be far from well-formed. */
export function scanTags(text: string, listener: TagListener): void {
  const looseAmpersand = /&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)/g;
  let nextAmpersand = -1;
  let offset = 0;
  let resumeAt: number | null = 0;
  let rewinds = 0;
  let tag = "";
  let tagStart = 0;
  let attributes: Map<string, string> | undefined;
  let attribute = "";
  let value = "";

  const slice = (start: number, end: number): string => text.slice(offset + start, offset + end);

  function resume(at: number, fault: string): void {
    listener.fault(fault);
    resumeAt = at;
    tokenizer.pause();
  }

  function checkAmpersands(start: number, end: number): void {
    if (nextAmpersand < offset + start) {
      looseAmpersand.lastIndex = offset + start;
      nextAmpersand = looseAmpersand.exec(text)?.index ?? Infinity;
    }
    if (nextAmpersand >= offset + end) return;
    listener.fault('a stray "&" or an entity that XML lacks');
    nextAmpersand = Infinity;
  }

  function endTag(end: number, selfClosing: boolean): void {
    if (resumeAt !== null) return;
    if (!listener.open(tag, attributes ?? NO_ATTRIBUTES, selfClosing, tagStart, offset + end + 1))
      tokenizer.pause();
  }

  const tokenizer = new Tokenizer(
    { xmlMode: true, decodeEntities: false },
    {
      ...IGNORED_TOKENS,
      ontext: checkAmpersands,
      onopentagname(start, end) {
        tag = slice(start, end).toLowerCase();
        tagStart = offset + start - 1;
        attributes = undefined;
        if (!NAME.test(tag)) resume(offset + start + Math.max(tag.lastIndexOf("<"), 0), 'a stray "<"');
      },
      onattribname(start, end) {
        attribute = slice(start, end);
        value = "";
        const bracket = attribute.indexOf("<");
        if (bracket >= 0 && resumeAt === null) resume(offset + start + bracket, 'a stray "<"');
      },
      onattribdata(start, end) {
        checkAmpersands(start, end);
        value = slice(start, end);
        const edge = value.includes("<") ? value.search(RECORD_EDGE) : -1;
        if (edge >= 0) resume(offset + start + edge, "a quotation mark that is not closed");
      },
      onattribend() {
        attributes ??= new Map();
        attributes.set(attribute.toLowerCase(), unescapeXml(value));
      },
      onopentagend: (end) => endTag(end, false),
      onselfclosingtag: (end) => endTag(end, true),
      onclosetag(start, end) {
        if (resumeAt === null)
          listener.close(slice(start, end).toLowerCase(), text.lastIndexOf("</", offset + start));
      },
      oncdata(start, end) {
        const data = slice(start, end);
        // A section that holds its own element's end tag, and then the item's, has run on into other items.
        const ownEnd = data.indexOf(`</${tag}>`);
        if (ownEnd < 0 || !RECORD_EDGE.test(data.slice(ownEnd)) || rewinds++ >= MAX_REWINDS) return;
        const runsOn = offset + end >= text.length || data.includes("<![CDATA[", ownEnd);
        if (runsOn) resume(offset + start + ownEnd, "a CDATA section that is not closed");
      },
    },
  );

  while (resumeAt !== null) {
    offset = resumeAt;
    resumeAt = null;
    tokenizer.reset();
    tokenizer.write(text.slice(offset));
    tokenizer.end();
  }
}
