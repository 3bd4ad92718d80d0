import { type Publisher, Publishers, type SeenRequest } from "../../support/publishers.ts";
import type { Random } from "../random.ts";
import { Feed, VALIDATORS } from "./feed.ts";

/** A reply that a fault is to interrupt comes this late, which is well inside any fetch timeout. */
const HOLD_MS = 800;

export interface Host {
  publisher: Publisher;
  delaySeconds: number;
}

/** The poll that a fault struck. */
export interface Struck<Result> {
  feed: Feed;
  /** An article that the interrupted reply was the first to carry. */
  title: string;
  worker: string;
  at: number;
  result: Result;
}

interface Trap {
  catches(host: Host, request: SeenRequest): boolean;
  spring(feed: Feed, request: SeenRequest): void;
}

export function workerOf({ headers }: SeenRequest) {
  return /worker-\d/.exec(headers["user-agent"] ?? "")?.[0] ?? "embedded";
}

/** The hosts that Pollite polls. */
export class Web {
  readonly hosts: Host[] = [];
  /** Hosts that only `SmallHosts` has polled. */
  readonly smallHosts: Host[] = [];
  readonly feeds: Feed[] = [];
  private readonly publishers = new Publishers();
  private readonly traps = new Set<Trap>();

  /** Without `addressOf`, the hosts are on loopback. */
  constructor(
    private readonly random: Random,
    private readonly addressOf?: (index: number) => string,
  ) {}

  async open(delaysSeconds: number[], smallHosts = 0) {
    const next = () => this.publishers.host(this.addressOf?.(this.hosts.length + this.smallHosts.length));
    for (const delaySeconds of delaysSeconds) this.hosts.push({ publisher: await next(), delaySeconds });
    for (let number = 0; number < smallHosts; number++)
      this.smallHosts.push({ publisher: await next(), delaySeconds: number < 3 ? 0.5 : 0 });
    return this;
  }

  get hostOverrides() {
    return Object.fromEntries(
      [...this.hosts, ...this.smallHosts].map(({ publisher, delaySeconds }) => [
        publisher.address,
        { "poll-delay-seconds": delaySeconds },
      ]),
    );
  }

  /** Another origin of the host, on another port. Its requests count as the host's. */
  async addSite({ publisher }: Host) {
    return Object.assign(await this.publishers.host(publisher.address), { requests: publisher.requests });
  }

  /** With `redirect`, the feed's URL is at another host, which answers with that status. */
  addFeed(host: Host, redirect?: number) {
    const name = `feed-${this.feeds.length + 1}`;
    const random = this.random.fork(name);
    const feed = new Feed(name, random.pick(VALIDATORS), random.pick([0, 3]));
    this.feeds.push(feed);
    feed.hosts.push(host.publisher.address);
    feed.url = host.publisher.serve(`/${name}`, (request) => {
      const trap = [...this.traps].find(({ catches }) => catches(host, request));
      if (trap) this.traps.delete(trap);
      trap?.spring(feed, request);
      return { ...feed.reply(request.headers), delayMs: trap ? HOLD_MS : random.between(10, 200) };
    });
    if (redirect !== undefined) {
      const { publisher } = random.pick(this.hosts.filter((other) => other !== host));
      feed.hosts.push(publisher.address);
      feed.url = publisher.serve(`/${name}`, {
        status: redirect,
        headers: { Location: feed.url },
        delayMs: 20,
      });
    }
    return feed;
  }

  /** Runs `strike` when the next request for a feed has arrived, and before it is answered. */
  midPoll<Result>(
    strike: (worker: string) => Result,
    among = this.hosts,
    mayStrike = (_worker: string) => true,
  ) {
    return new Promise<Struck<Result>>((resolve) => {
      const spring = (feed: Feed, request: SeenRequest) => {
        const worker = workerOf(request);
        resolve({ feed, title: feed.publish(), worker, result: strike(worker), at: performance.now() });
      };
      this.traps.add({
        catches: (host, request) => among.includes(host) && mayStrike(workerOf(request)),
        spring,
      });
    });
  }

  requestsSince(time: number, { publisher }: Host) {
    return publisher.requests.filter(({ startedAt }) => startedAt > time);
  }
}
