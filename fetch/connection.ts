import type { Socket } from "node:net";
import { Client } from "undici";

export type Dialer = (signal: AbortSignal) => Promise<Socket>;

/** Long enough to span the usual delays. A server's own Keep-Alive hint shortens it. */
const IDLE_MS = 30_000;

/** One socket at a time to one origin, carrying one request at a time. */
export class Connection {
  readonly origin: string;
  readonly client: Client;
  /** Whether the present socket has already carried a request. */
  reused = false;
  readonly #dialing = new AbortController();

  constructor(origin: string, dial: Dialer) {
    this.origin = origin;
    this.client = new Client(origin, {
      connect: (_options, done) => {
        this.reused = false;
        dial(this.#dialing.signal).then(
          (socket) => done(null, socket),
          (error: Error) => done(error, null),
        );
      },
      keepAliveTimeout: IDLE_MS,
      keepAliveMaxTimeout: IDLE_MS,
      keepAliveTimeoutThreshold: 1000,
      maxHeaderSize: 64 * 1024,
      // The caller's one deadline covers these.
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  }

  /** Fails the request in flight with `reason`, and resolves once the socket is closed. */
  async destroy(reason: Error | null = null): Promise<void> {
    this.#dialing.abort();
    await this.client.destroy(reason);
  }
}
