import type { Api } from "../../support/api.ts";
import { eventually } from "../../support/eventually.ts";
import { Hub } from "../../support/hub.ts";
import type { Feed } from "./feed.ts";
import type { Web } from "./web.ts";

/** A feed that no schedule polls, so that only its hub's pushes bring its articles. */
export class Pushes {
  /** The articles whose push Pollite answered with 202. */
  readonly owed: string[] = [];
  private readonly hub: Hub;
  private readonly feed: Feed;

  constructor(
    private readonly api: Api,
    web: Web,
  ) {
    this.hub = new Hub(web.hosts[1].publisher);
    this.feed = web.addFeed(web.hosts[0]);
    this.feed.channel = this.hub.links(this.feed.url);
  }

  async subscribe() {
    await this.api.addSource(this.feed.url, { tags: [this.feed.name], pollIntervalMinutes: 1e9 });
    await eventually(() => {
      if (this.hub.confirmed.length === 0) throw new Error("The hub was not asked");
    });
  }

  async push() {
    const title = this.feed.publish();
    if ((await this.hub.push(this.hub.confirmed[0]).catch(() => null)) === 202) this.owed.push(title);
  }
}
