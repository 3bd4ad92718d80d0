import { ConnectionPool } from "./connection-pool.ts";
import { basicHeader } from "./credentials.ts";
import { dial, type Network } from "./dial.ts";
import { exchange, type WireRequest, type WireResponse, Withheld } from "./exchange.ts";
import { describeError, errorCode, FetchError, failed } from "./failure.ts";
import { wireUrl } from "./http-url.ts";
import { type ProxySettings, proxyFor } from "./proxy.ts";
import type { FetchFailure } from "./result.ts";

export type Hop = Omit<WireRequest, "path"> & {
  url: URL;
  /** How much of the deadline earlier hops have used. */
  spentMs: number;
};

const CLOSED_BY_PEER = new Set(["UND_ERR_SOCKET", "ECONNRESET", "EPIPE"]);

/** Carries single requests: guarded, within the deadline, and wholly over before it returns. */
export class Transport {
  readonly #pool = new ConnectionPool();
  readonly #network: Network;
  readonly #proxy: ProxySettings;
  readonly #timeoutSeconds: number;

  constructor(network: Network, proxy: ProxySettings, timeoutSeconds: number) {
    this.#network = network;
    this.#proxy = proxy;
    this.#timeoutSeconds = timeoutSeconds;
  }

  /** Resolves to what `read` makes of the response, or to why there was none. */
  async send<T>(
    hop: Hop,
    read: (response: WireResponse) => Promise<T>,
  ): Promise<T | FetchFailure | { kind: "withheld" }> {
    let status: number | null = null;
    try {
      return await this.#carry(hop, (response) => {
        status = response.status;
        return read(response);
      });
    } catch (error) {
      if (error instanceof Withheld) return { kind: "withheld" };
      const failure = describeError(error, hop.url.hostname);
      return status === null ? failure : failed(failure.reason, { status });
    }
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  async #carry<T>(
    { url, spentMs, ...request }: Hop,
    read: (response: WireResponse) => Promise<T>,
  ): Promise<T> {
    const leftMs = this.#timeoutSeconds * 1000 - spentMs;
    if (leftMs <= 0) throw this.#deadlinePassed(false);
    const proxy = proxyFor(url, this.#proxy);
    const connection = this.#pool.take(url.origin, (signal) => dial(url, proxy, this.#network, signal));
    const deadline = setTimeout(() => connection.destroy(this.#deadlinePassed(true)), leftMs);
    let response: WireResponse | undefined;
    try {
      response = await exchange(connection.client, addressed(request, url, proxy));
      return await read(response);
    } catch (error) {
      if (response || !connection.reused || !CLOSED_BY_PEER.has(errorCode(error))) throw error;
      this.#pool.distrust(url.origin);
      const { reason } = describeError(error, url.hostname);
      throw new FetchError(reason, { unanswered: true, staleConnection: true });
    } finally {
      clearTimeout(deadline);
      await (response?.complete ? this.#pool.keep(connection) : this.#pool.drop(connection));
    }
  }

  #deadlinePassed(unanswered: boolean): FetchError {
    const reason = `the deadline passed: timed out after ${this.#timeoutSeconds} s (app.fetch.timeout-seconds)`;
    return new FetchError(reason, { unanswered });
  }
}

/** A proxy of plain http is asked for the whole URL. An https request goes through a tunnel, unchanged. */
function addressed(request: Omit<WireRequest, "path">, url: URL, proxy: URL | null): WireRequest {
  if (proxy === null || url.protocol === "https:") return { ...request, path: url.pathname + url.search };
  const headers = { ...request.headers, ...basicHeader("Proxy-Authorization", proxy) };
  return { ...request, path: wireUrl(url), headers };
}
