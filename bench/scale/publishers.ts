import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createListener } from "node:net";
import { rss } from "../../test/support/feeds.ts";
import { addressOf, type Seen, type Share } from "./plan.ts";

/** A share of the hosts, in a process of its own, because a process may have too few file descriptors for them all. */

const ITEMS = 5;
const LATENCY_MS = 100;
const CHANGED_ONE_IN = 20;
const TEXT = "The harbour office reports calm water and steady winds, and the ferries run on time. ".repeat(
  6,
);

const { first, count, port, intervalMs }: Share = JSON.parse(process.argv[2] ?? "");
const busyHosts = new Set<string | undefined>();
const feeds = new Map<
  number,
  { version: number; wasServed: boolean; requests: number; lastRequestAt: number }
>();
const seen: Seen = { requests: 0, notModified: 0, published: 0, overlaps: 0, early: 0, feeds: 0 };

function respond({ url, headers, socket }: IncomingMessage, response: ServerResponse): void {
  const [number, host, now] = [Number(url?.slice(1)), socket.localAddress, Date.now()];
  const feed = feeds.get(number) ?? { version: 0, wasServed: false, requests: 0, lastRequestAt: -Infinity };
  feeds.set(number, feed);
  seen.requests += 1;
  seen.overlaps += Number(busyHosts.has(host));
  seen.early += Number(now - feed.lastRequestAt < intervalMs);
  if (headers["if-none-match"] && (number + feed.requests) % CHANGED_ONE_IN === 0) feed.version += 1;
  feed.requests += 1;
  feed.lastRequestAt = now;

  const etag = `"${feed.version}"`;
  const isKnown = headers["if-none-match"] === etag;
  seen.notModified += Number(isKnown);
  if (!isKnown) seen.published += feed.wasServed ? 1 : ITEMS;
  feed.wasServed ||= !isKnown;
  const items = (): string =>
    rss(
      Array.from({ length: ITEMS }, (_, age) => ({
        title: `Feed ${number}, item ${feed.version + ITEMS - age}`,
        body: TEXT,
      })),
    );
  busyHosts.add(host);
  setTimeout(() => {
    busyHosts.delete(host);
    response.writeHead(isKnown ? 304 : 200, { ETag: etag }).end(isKnown ? undefined : items());
  }, LATENCY_MS);
}

const server = createServer(respond);
for (let host = first; host < first + count; host++) {
  const listener = createListener((socket) => server.emit("connection", socket));
  await once(listener.listen(port, addressOf(host)), "listening");
}
process.on("message", () => process.send?.({ ...seen, feeds: feeds.size }));
process.on("disconnect", () => process.exit());
process.send?.("ready");
