import type { IncomingHttpHeaders } from "node:http";
import { rss } from "../../support/feeds.ts";
import type { Reply } from "../../support/publishers.ts";

export const VALIDATORS = ["etag", "last-modified", "none"] as const;

const EPOCH = Date.UTC(2020, 0, 1);

/**
 * A feed that drops its articles once a request's validator shows that the client has them. If Pollite
 * stored a validator without its articles, no later poll could make up for it.
 */
export class Feed {
  url = "";
  published = 1;
  served = 0;
  requests = 0;
  channel: string | undefined;
  /** Where an article's page is, for a feed whose full texts are fetched. */
  linkOf: ((title: string) => string) | undefined;
  /** A second source, in a podcast, has the same URL. */
  isShared = false;
  /** The addresses that a poll of it asks: two, if its URL redirects. */
  hosts: string[] = [];

  constructor(
    readonly name: string,
    private readonly validator: (typeof VALIDATORS)[number],
    /** How many such articles it lists all the same, each a chance to store one twice. */
    private readonly repeats: number,
  ) {}

  title(number: number) {
    return `${this.name} article ${number}`;
  }

  titlesUpTo(last: number) {
    return Array.from({ length: last }, (_, index) => this.title(index + 1));
  }

  /** Adds an article, and gives its title. */
  publish() {
    return this.title(++this.published);
  }

  reply(request: IncomingHttpHeaders): Reply {
    this.requests += 1;
    const known = this.versionKnownTo(request);
    const headers = {
      etag: { ETag: `"${this.published}"` },
      "last-modified": { "Last-Modified": new Date(EPOCH + this.published * 1000).toUTCString() },
      none: {},
    }[this.validator] as Record<string, string>;
    if (known === this.published) return { status: 304, headers };
    this.served = this.published;
    // The validator of one source says nothing of what the other has.
    const titles = this.titlesUpTo(this.published).slice(
      this.isShared ? 0 : Math.max(0, known - this.repeats),
    );
    const items = titles.reverse().map((title) => ({ title, link: this.linkOf?.(title) }));
    return { headers, body: rss(items, this.channel) };
  }

  private versionKnownTo({ "if-none-match": etag, "if-modified-since": date }: IncomingHttpHeaders) {
    if (etag) return Number(JSON.parse(etag));
    return date ? (Date.parse(date) - EPOCH) / 1000 : 0;
  }
}
