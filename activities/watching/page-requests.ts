import { setTimeout as pause } from "node:timers/promises";
import type { FailureCause } from "../../domain/polling/failure-cause.ts";
import { hostKey } from "../../domain/polling/host-key.ts";
import { MB } from "../../platform/db/batch.ts";
import { statusFailure } from "../../platform/http/failure.ts";
import type { RelayedRequest, RelayedResponse, RelayOptions } from "../../platform/http/relay.ts";
import type { FetchFailure } from "../../platform/http/result.ts";
import { retryAfterSeconds } from "../../platform/http/timing-headers.ts";
import { sendForPage } from "../polling/send.ts";
import type { WorkerServices } from "../services.ts";
import type { PageLeases } from "./page-leases.ts";

const MAX_REQUESTS = 300;
const MAX_MEGABYTES = 50;
const TICK_MS = 20;
/** A response often leads to the next request, and coming back to a host costs its cooldown. */
const LINGER_MS = 200;
/** Another host's lease is given back when the page has had nothing for it for this long. */
const IDLE_MS = 1000;
const DEFAULT_RETRY_SECONDS = 60;

/** Why a page cannot be read. */
export type Obstacle =
  | { kind: "failed"; cause: FailureCause; reason: string }
  /** It can be read later, when `host` takes requests again. */
  | { kind: "wait"; host: string; seconds: number };

interface WaitingRequest {
  host: string;
  request: RelayedRequest;
  answer(response: RelayedResponse | null): void;
}

/** Sends a page's requests one at a time, and those for one host in a run, so that they make one visit. */
export class PageRequests {
  /** The requests that got no response or a server's error. The page may do without them. */
  readonly failures: (FetchFailure & { host: string })[] = [];
  readonly #waiting: WaitingRequest[] = [];
  #count = 0;
  #bytes = 0;

  constructor(
    private readonly services: WorkerServices,
    private readonly leases: PageLeases,
    private readonly page: Omit<RelayOptions, "maySend"> & { host: string },
  ) {}

  fetch(request: RelayedRequest): Promise<RelayedResponse | null> {
    this.#count += 1;
    this.#bytes += request.body?.length ?? 0;
    const host = hostKey(request.url, this.services.settings.source.hostOverrides);
    return new Promise((answer) => {
      if (this.#excess() === null) this.#waiting.push({ host, request, answer });
    });
  }

  /** Sends requests until one stands in the page's way. When `signal` aborts, it ends the one in flight and gives null. */
  async serve(deadline: number, signal: AbortSignal): Promise<Obstacle | null> {
    const { leases } = this;
    for (let sentAt = performance.now(); !signal.aborted; ) {
      const excess = this.#excess();
      if (excess !== null) return { kind: "failed", cause: "too-large", reason: excess };
      const idleMs = performance.now() - sentAt;
      const next = this.#next(idleMs);
      if (next === undefined) {
        if (idleMs > IDLE_MS && leases.host !== this.page.host) await leases.release();
        await pause(TICK_MS);
        continue;
      }
      const obstacle = await this.#send(next, deadline, signal);
      if (obstacle !== null) return obstacle;
      sentAt = performance.now();
    }
    return null;
  }

  #excess(): string | null {
    if (this.#count > MAX_REQUESTS) return `the page makes more than ${MAX_REQUESTS} requests`;
    return this.#bytes > MAX_MEGABYTES * MB
      ? `the page's requests carry more than ${MAX_MEGABYTES} MB`
      : null;
  }

  #next(idleMs: number): WaitingRequest | undefined {
    const inRun = this.#waiting.findIndex(({ host }) => host === this.leases.host);
    if (inRun >= 0) return this.#waiting.splice(inRun, 1)[0];
    return this.leases.host === null || idleMs >= LINGER_MS ? this.#waiting.shift() : undefined;
  }

  async #send(waiting: WaitingRequest, deadline: number, signal: AbortSignal): Promise<Obstacle | null> {
    const { host, request, answer } = waiting;
    const lease = await this.leases.take(host, deadline, signal);
    if (lease === null) return null;
    if ("waitSeconds" in lease) {
      if (!lease.isOwnCooldown) return { kind: "wait", host, seconds: lease.waitSeconds };
      const reason = `the page keeps coming back to ${host}, and that host's delay leaves it no time`;
      return { kind: "failed", cause: "timeout", reason };
    }

    const result = await sendForPage(this.services, lease, request, this.page);
    if (result.kind === "not-sent" || (result.kind === "failed" && result.staleConnection)) {
      // The host may have seen the request, so the next try waits for its cooldown.
      await this.leases.release();
      void this.fetch(request).then(answer);
      return null;
    }
    if (result.kind === "failed") {
      this.failures.push({ ...result, host });
      answer(null);
      return null;
    }

    const { status, headers, bytes } = result;
    const seconds = retryAfterSeconds(headers, Date.now());
    if (status === 429) await this.leases.release({ status, retryAfterSeconds: seconds });
    if (status === 429 || (status === 503 && seconds !== null))
      return { kind: "wait", host, seconds: seconds ?? DEFAULT_RETRY_SECONDS };
    if (status >= 500) this.failures.push({ ...statusFailure(status), host });
    this.#bytes += bytes.length;
    answer(result);
    return null;
  }
}
