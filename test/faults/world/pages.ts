import type { Api } from "../../support/api.ts";
import { page } from "../../support/feeds.ts";
import type { Findings } from "../check/findings.ts";
import type { Random } from "../random.ts";
import type { Web } from "./web.ts";

/** Traffic that passes through robots.txt: watched pages and previews, on sites whose file is on another host. */
export class Pages {
  /** The titles of the pages whose sources were accepted. */
  readonly owed: string[] = [];
  private readonly previews: (number | null)[] = [];
  private count = 0;

  constructor(
    private readonly api: Api,
    private readonly web: Web,
    private readonly random: Random,
  ) {}

  /** A site's robots.txt is read once a day, so each call opens a new site. Its two pages and a preview race for that file. */
  async visitNewSite() {
    const [host, other] = this.random.shuffled(this.web.hosts);
    const site = await this.web.addSite(host);
    const rules = other.publisher.serve("/rules", { body: "User-agent: *\nAllow: /", delayMs: 300 });
    site.serve("/robots.txt", { status: 301, headers: { Location: rules } });

    const post = async (path: string) => {
      const title = `page ${++this.count}`;
      const url = site.serve(`/${this.count}`, { body: page(title).replace("Harbour", title), delayMs: 50 });
      const reply = await this.api
        .request("POST", path, { url, type: "website", pollIntervalMinutes: 1e9 })
        .catch(() => null);
      if (path === "/sources/preview") this.previews.push(reply?.status ?? null);
      else if (reply?.status === 201) this.owed.push(title);
    };
    await Promise.all(["/sources", "/sources", "/sources/preview"].map(post));
  }

  /** 503 and 504 say that a fault held the preview up, and null that the API itself was killed. */
  checkPreviews(findings: Findings) {
    const odd = this.previews.filter((status) => ![200, 503, 504, null].includes(status));
    findings.add(
      "a preview is read, or says that it was held up",
      this.previews.filter((status) => status === 200).length,
      odd.map(String),
    );
  }
}
