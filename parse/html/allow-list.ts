import { escapeAttribute } from "../escaping.ts";
import { resolveUrl, webUrl } from "../url.ts";

export interface LinkBases {
  baseUrl: string;
  /** The article's own page, which is what a link such as `#note-1` points into. */
  pageUrl: string | null;
}

const words = (list: string): string[] => list.split(" ");

/** None of these switches a browser's parser into another mode, as `svg`, `style` or `noscript` do. */
export const ALLOWED_ELEMENTS: ReadonlySet<string> = new Set([
  ...words("p div blockquote pre hr br h1 h2 h3 h4 h5 h6 ul ol li dl dt dd figure figcaption address"),
  ...words("article section aside header footer details summary table caption thead tbody tfoot tr th td"),
  ...words("a abbr b bdi cite code del dfn em i ins kbd mark q rp rt ruby s samp small span strike strong"),
  ...words("sub sup time tt u var wbr img audio video source"),
]);

/** Dropped with all that they hold. Any other element loses its tags and keeps its text. */
export const HIDDEN_ELEMENTS: ReadonlySet<string> = new Set(
  words("script style template title iframe noembed noframes svg select textarea annotation"),
);

const ALLOWED_ATTRIBUTES = new Map(
  Object.entries({
    a: words("href title"),
    abbr: words("title"),
    audio: words("src controls"),
    blockquote: words("cite"),
    img: words("src alt title width height"),
    ol: words("start"),
    source: words("src type"),
    td: words("colspan rowspan"),
    th: words("colspan rowspan"),
    time: words("datetime"),
    video: words("src poster controls width height"),
  }),
);
const ADDRESSES = new Set(words("href src cite poster"));
const LINK_SCHEMES = new Set(words("http: https: mailto: tel:"));

/** The attributes that an element keeps, written out, or null for an image with nothing to show. */
export function safeAttributes(
  element: string,
  given: ReadonlyMap<string, string>,
  bases: LinkBases,
): string | null {
  let written = "";
  for (const name of ALLOWED_ATTRIBUTES.get(element) ?? []) {
    const value = ADDRESSES.has(name) ? safeAddress(name, given, bases) : given.get(name);
    if (typeof value === "string") written += ` ${name}="${escapeAttribute(value)}"`;
    else if (element === "img" && name === "src") return null;
  }
  return written;
}

function safeAddress(
  name: string,
  given: ReadonlyMap<string, string>,
  { baseUrl, pageUrl }: LinkBases,
): string | null {
  const value = given.get(name);
  if (name === "href") {
    const url = resolveUrl(value, value?.startsWith("#") ? (pageUrl ?? baseUrl) : baseUrl);
    return url && LINK_SCHEMES.has(url.protocol) ? url.href : null;
  }
  // A lazily loaded image has a placeholder in `src`.
  const lazy = name === "src" ? webUrl(given.get("data-src") ?? given.get("data-lazy-src"), baseUrl) : null;
  return lazy ?? webUrl(value, baseUrl);
}
