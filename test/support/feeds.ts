export interface TestItem {
  title: string;
  guid?: string;
  link?: string;
  body?: string;
  /** Null for an item with no date. */
  date?: Date | null;
}

export const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000);

const STARTED = new Date();
const escaped = (text: string) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** An RSS 2.0 document. A string stands for a recent item with that title. */
export function rss(items: (string | TestItem)[], channel = "<title>Test feed</title>") {
  const entries = items.map((given) => {
    const item = typeof given === "string" ? { title: given } : given;
    const { title, guid = title, body = `About ${title}`, date = STARTED } = item;
    const link = item.link ?? `https://example.org/${encodeURIComponent(title)}`;
    return `<item><guid isPermaLink="false">${escaped(guid)}</guid><title>${escaped(title)}</title>
      <link>${escaped(link)}</link><description>${escaped(body)}</description>
      ${date ? `<pubDate>${date.toUTCString()}</pubDate>` : ""}</item>`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?><rss version="2.0"><channel>${channel}${entries.join("")}</channel></rss>`;
}

/** A page with enough text for its main part to be recognised. */
export function page(text: string, head = "") {
  const paragraph = `<p>${escaped(text)}. ${"The harbour office reports calm water and steady winds, and ferries run on time. ".repeat(4)}</p>`;
  return `<!doctype html><html><head><title>Harbour</title>${head}</head>
    <body><nav><a href="/">Home</a></nav><article>${paragraph.repeat(3)}</article></body></html>`;
}
