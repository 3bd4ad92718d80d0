import type { Api } from "../../support/api.ts";
import { rss } from "../../support/feeds.ts";
import type { Publishers } from "../../support/publishers.ts";

const HOSTS = 30;
const SOURCES_PER_HOST = 2;
const LISTED = 20;
const ARTICLE_EVERY_MS = 120_000;

/** Sixty sources at one poll a minute, of which about every other one finds a new article. */
export async function addSources(api: Api, publishers: Publishers) {
  const hosts = await publishers.hosts(HOSTS);
  const ids: string[] = [];
  for (let number = 0; number < HOSTS * SOURCES_PER_HOST; number++) {
    const url = hosts[number % HOSTS].serve(`/${number}`, ({ headers }) => {
      const newest = Math.floor(performance.now() / ARTICLE_EVERY_MS + number / 60) + LISTED;
      const etag = `"${newest}"`;
      if (headers["if-none-match"] === etag) return { status: 304, headers: { etag } };
      const titles = Array.from({ length: LISTED }, (_, age) => `Feed ${number}, article ${newest - age}`);
      return { body: rss(titles), headers: { etag } };
    });
    ids.push((await api.addSource(url, { fetchNow: false, pollIntervalMinutes: 1 })).id);
  }
  return { ids, polls: () => hosts.reduce((sum, { requests }) => sum + requests.length, 0) };
}
