import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { sleep } from "./eventually.ts";
import { rss, type TestItem } from "./feeds.ts";

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  delayMs?: number;
}

export interface SeenRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  startedAt: number;
  /** Taken just before the reply is written, so a busy test process can only lengthen a gap. */
  endedAt: number | null;
  status: number | null;
}

/** `nth` counts the path's requests from 1. */
type Handler = Reply | ((request: SeenRequest, nth: number) => Reply | Promise<Reply>);

/** An HTTP server on a loopback address of its own, which makes it one host. It records what it sees. */
export class Publisher {
  readonly requests: SeenRequest[] = [];
  connections = 0;
  /** Answers in place of every path, where it gives a reply. */
  gate: (request: SeenRequest) => Reply | undefined = () => undefined;
  private readonly paths = new Map<string, { handler: Handler; count: number }>();
  readonly server: Server;

  constructor(readonly address: string) {
    this.server = createServer({ keepAliveTimeout: 120_000 }, async (incoming, response) => {
      const { url: path = "", headers } = incoming;
      const request: SeenRequest = {
        path,
        headers,
        body: "",
        startedAt: performance.now(),
        endedAt: null,
        status: null,
      };
      this.requests.push(request);
      response.on("close", () => {
        request.endedAt ??= performance.now();
      });
      if (incoming.method === "POST")
        request.body = Buffer.concat(await incoming.toArray().catch(() => [])).toString();
      const reply = this.gate(request) ?? (await this.replyTo(request));
      if (reply.delayMs) await sleep(reply.delayMs, null, { ref: false });
      request.endedAt ??= performance.now();
      request.status = reply.status ?? 200;
      response.writeHead(request.status, reply.headers).end(reply.body);
    }).on("connection", () => this.connections++);
  }

  get port() {
    return (this.server.address() as AddressInfo).port;
  }

  url(path: string) {
    return `http://${this.address}:${this.port}${path}`;
  }

  /** Serves the path, in place of what it served before, and gives its URL. */
  serve(path: string, handler: Handler) {
    this.paths.set(path, { handler, count: 0 });
    return this.url(path);
  }

  feed(name: string, items: (string | TestItem)[] = [`${name} one`], reply: Reply = {}) {
    return this.serve(`/${name}`, { body: rss(items), ...reply });
  }

  requestsFor(url: string) {
    return this.requests.filter(({ path }) => url === path || url === this.url(path));
  }

  /** From the end of each request to the start of the next. An overlap is negative. */
  gapsMs() {
    return this.requests
      .slice(1)
      .map(({ startedAt }, index) => startedAt - (this.requests[index].endedAt ?? Infinity));
  }

  shortestGapMs() {
    if (this.requests.length < 2) throw new Error("Fewer than two requests have no gap");
    return Math.min(...this.gapsMs());
  }

  private async replyTo(request: SeenRequest): Promise<Reply> {
    const entry = this.paths.get(request.path);
    if (!entry) return { status: 404 };
    return typeof entry.handler === "function" ? entry.handler(request, ++entry.count) : entry.handler;
  }
}

export class Publishers {
  private readonly all: Publisher[] = [];

  /** Without an address, takes the next of 127.1.0.0/16. */
  async host(address?: string) {
    const number = this.all.length;
    const publisher = new Publisher(address ?? `127.1.${Math.floor(number / 250)}.${(number % 250) + 1}`);
    this.all.push(publisher);
    await once(publisher.server.listen(0, publisher.address), "listening");
    return publisher;
  }

  hosts(count: number) {
    return Promise.all(Array.from({ length: count }, () => this.host()));
  }

  close() {
    for (const { server } of this.all) server.close().closeAllConnections();
  }
}
