import type { Api } from "../../support/api.ts";
import { sleep } from "../../support/eventually.ts";
import { page } from "../../support/feeds.ts";
import type { Random } from "../random.ts";
import type { Feed } from "./feed.ts";
import { Pages } from "./pages.ts";
import { Pushes } from "./pushes.ts";
import { SmallHosts } from "./small-hosts.ts";
import type { Web } from "./web.ts";

const SCHEDULED = { fetchNow: false, pollIntervalMinutes: 0.1 };
/** No scheduled poll can then stand in for a request that was dropped. */
const ON_REQUEST_ONLY = { pollIntervalMinutes: 1e9 };
const STEP_MS = 1000;
/** The host with a delay of 1 s is asked for about as much as it may answer, so its queue would grow with each fault. */
const MAX_OWED_AT_A_HOST = 15;

/** A create or refresh that the API took on. It is carried out once the article `title` is stored. */
export interface Accepted {
  kind: "create" | "refresh";
  feed: Feed;
  title: string;
}

/** What goes on throughout: feeds gain articles, and sources are created, refreshed, previewed and pushed. */
export class Users {
  readonly scheduled: Feed[] = [];
  readonly accepted: Accepted[] = [];
  /** The status of every create and refresh. Null where no reply came. */
  readonly statuses: (number | null)[] = [];
  /** A source is refreshed only when it owes nothing, or a later refresh would hide a lost one. */
  private readonly idle = new Map<Feed, string>();
  private readonly owing = new Map<Accepted, string>();
  private readonly calls: Promise<unknown>[] = [];
  private active = true;
  readonly pages: Pages;
  readonly pushes: Pushes;
  readonly smallHosts: SmallHosts;

  constructor(
    readonly api: Api,
    private readonly web: Web,
    private readonly random: Random,
  ) {
    this.pages = new Pages(api, web, random.fork("pages"));
    this.pushes = new Pushes(api, web);
    this.smallHosts = new SmallHosts(api, web);
  }

  async start() {
    for (const [index, host] of this.web.hosts.entries()) {
      for (const feed of [this.web.addFeed(host), this.web.addFeed(host, [302, 307, 301][index % 3])]) {
        await this.api.addSource(feed.url, { ...SCHEDULED, tags: [feed.name] });
        this.scheduled.push(feed);
      }
    }
    await Promise.all([this.addSharedFeed(), this.pushes.subscribe(), this.smallHosts.add()]);
    this.calls.push(this.act(), this.notice());
  }

  /** One URL with two sources, both of which want the full texts, which are on another host. */
  private async addSharedFeed() {
    const [host, { publisher: site }] = this.web.hosts;
    const feed = this.web.addFeed(host);
    feed.isShared = true;
    feed.linkOf = (title) =>
      site.serve(`/${encodeURIComponent(title)}`, { body: page(`About ${title}`), delayMs: 50 });
    const fields = { ...SCHEDULED, tags: [feed.name], fullText: true };
    await this.api.addSource(feed.url, fields);
    await this.api.addSource(feed.url, { ...fields, podcastId: (await this.api.addPodcast()).id });
    this.scheduled.push(feed);
  }

  async stop() {
    this.active = false;
    await Promise.all(this.calls);
  }

  async isStored(feed: Feed, title: string) {
    return (await this.api.all(`/articles?tag=${feed.name}`)).some((article) => article.title === title);
  }

  async create() {
    const { random, web } = this;
    const feed = web.addFeed(
      random.pick(web.hosts),
      random.pick([undefined, undefined, undefined, 302, 308]),
    );
    const reply = await this.post("/sources", { url: feed.url, tags: [feed.name], ...ON_REQUEST_ONLY });
    if (reply?.status === 201) this.owe({ kind: "create", feed, title: feed.title(1) }, reply.body.id);
    return reply;
  }

  async refresh() {
    const owedAt = (host: string) => [...this.owing.keys()].filter(({ feed }) => feed.hosts.includes(host));
    const open = [...this.idle].filter(([feed]) =>
      feed.hosts.every((host) => owedAt(host).length < MAX_OWED_AT_A_HOST),
    );
    const chosen = this.random.shuffled(open).slice(0, this.random.pick([1, 2]));
    if (chosen.length === 0) return;
    const titles = chosen.map(([feed]) => feed.publish());
    for (const [feed] of chosen) this.idle.delete(feed);
    const reply = await this.post("/sources/refresh", { ids: chosen.map(([, id]) => id) });
    for (const [index, [feed, id]] of chosen.entries()) {
      if (reply?.status === 202) this.owe({ kind: "refresh", feed, title: titles[index] }, id);
      else this.idle.set(feed, id);
    }
  }

  private async act() {
    for (let step = 0; this.active; step++, await sleep(STEP_MS)) {
      this.random.pick(this.scheduled).publish();
      this.calls.push(step % 3 === 0 ? this.create() : this.refresh());
      if (step % 4 === 0) this.calls.push(this.pushes.push());
      if (step % 15 === 0) this.calls.push(this.pages.visitNewSite());
      if (step % 30 === 10) this.calls.push(this.smallHosts.refresh());
    }
  }

  private async notice() {
    for (; this.active; await sleep(STEP_MS)) {
      for (const [request, id] of [...this.owing]) {
        const { feed, title } = request;
        if (feed.served < feed.published || !(await this.isStored(feed, title).catch(() => false))) continue;
        this.owing.delete(request);
        this.idle.set(feed, id);
      }
    }
  }

  private owe(request: Accepted, sourceId: string) {
    this.accepted.push(request);
    this.owing.set(request, sourceId);
  }

  private async post(path: string, body: object) {
    const reply = await this.api.request("POST", path, body).catch(() => null);
    this.statuses.push(reply?.status ?? null);
    return reply;
  }
}
