import assert from "node:assert/strict";
import { rss } from "../../support/feeds.ts";
import { type BadPublisher, inTheEnd, MB, pollOnce, requestOnce, timeCreate } from "./stage.ts";

/** A feed whose one article has about this many bytes, in 50,000 different words. */
function feedWithArticleOf(bytes: number) {
  const words = Array.from({ length: 50_000 }, (_, index) => (index * 7919).toString(36)).join(" ");
  return Buffer.from(rss([{ title: "Large", body: "".padEnd(bytes, `${words} `) }]));
}

/** Far longer than DNS allows, so no resolver is asked. */
const LONG_HOST_URL = `http://${`${"a".repeat(49)}.`.repeat(44)}invalid/story`;

/** Publishers and users that send something too large, by what Pollite promises about each. */
export const OVERSIZED: Record<string, BadPublisher> = {
  "articles of 20 MB on many hosts are all stored": async (stage) => {
    const body = feedWithArticleOf(20 * MB);
    const hosts = await stage.publishers.hosts(stage.scale.hugeHosts);
    const polls = await pollOnce(
      stage,
      hosts.map((host) => host.serve("/a", { body })),
    );
    const errors = polls.filter(({ newArticles }) => newArticles !== 1).map(({ error }) => error);
    assert(errors.length === 0, `${errors.length} were not: ${errors[0]}`);
  },

  "an article with a word of 3 million letters is found": async (stage) => {
    const host = await stage.publishers.host();
    await pollOnce(stage, [host.feed("a", [{ title: "Long", body: `${"ж".repeat(3_000_000)} lighthouse` }])]);
    await inTheEnd(stage, async () =>
      assert.equal((await stage.api.get("/articles?q=lighthouse")).items.length, 1),
    );
  },

  "articles of 8 MB come in pages of about 32 MB": async (stage) => {
    const { api, publishers, scale } = stage;
    const host = await publishers.host();
    const body = feedWithArticleOf(8 * MB);
    const urls = Array.from({ length: scale.largeArticles }, (_, index) => host.serve(`/${index}`, { body }));
    await pollOnce(stage, urls, { tags: ["large"] });
    const pageBytes: number[] = [];
    let [seen, cursor] = [0, ""];
    await inTheEnd(stage, async () => {
      const page = await api.request("GET", `/changes?tag=large${cursor}`);
      pageBytes.push(page.text.length);
      seen += page.body.items.length;
      cursor = `&cursor=${page.body.nextCursor}`;
      assert.equal(seen, urls.length);
    });
    const largest = Math.max(...pageBytes);
    assert(largest < 33 * MB, `a page has ${Math.round(largest / MB)} MB`);
  },

  "a long xml:base with 70,000 relative images gets a named result": async (stage) => {
    const body = `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://example.org/${"a".repeat(8000)}/">
      <entry><id>1</id><title>Gallery</title>
      <content type="html"><![CDATA[${"<img src=a>".repeat(70_000)}]]></content></entry></feed>`;
    const [{ error, warning }] = await pollOnce(stage, [
      (await stage.publishers.host()).serve("/a", { body }),
    ]);
    assert(error ?? warning, "the poll has no error and no warning");
    assert.doesNotMatch(error ?? "", /took over|internal/i);
  },

  "a feed is read while four deeply nested pages are": async (stage) => {
    const branch = `${"<div>".repeat(500)}<p>Calm</p>${"</div>".repeat(500)}`;
    const body = `<!doctype html><html><body>${branch.repeat(stage.scale.deepBranches)}</body></html>`;
    const hosts = await stage.publishers.hosts(4);
    await requestOnce(
      stage,
      hosts.map((host) => host.serve("/page", { body })),
      { type: "website" },
    );
    await inTheEnd(stage, async () =>
      assert(
        hosts.every((host) => host.requestsFor("/page").length > 0),
        "a page was not fetched",
      ),
    );
    await timeCreate(stage, "a create beside deeply nested pages");
  },

  "a redirect to a host name of 2,200 characters fails by name": async (stage) => {
    const url = (await stage.publishers.host()).serve("/a", {
      status: 302,
      headers: { Location: LONG_HOST_URL },
    });
    const [{ outcome, error }] = await pollOnce(stage, [url]);
    assert.equal(outcome, "failed");
    assert.match(error, /host/i);
  },

  "a full text on a host name of 2,200 characters is given up": async (stage) => {
    const url = (await stage.publishers.host()).feed("a", [{ title: "Far", link: LONG_HOST_URL }]);
    const [{ id }] = await pollOnce(stage, [url], { fullText: true });
    await inTheEnd(stage, async () =>
      assert.notEqual((await stage.api.articles(id))[0].fullTextStatus, "pending", "it is still pending"),
    );
  },

  "a tag of 1,000 Korean characters is stored": async ({ api, publishers }) => {
    const tag = String.fromCharCode(
      ...Array.from({ length: 1000 }, (_, at) => 0xac00 + ((at ** 2 * 7919) % 11_171)),
    );
    const { tags } = await api.addIdleSource((await publishers.host()).feed("a"), { tags: [tag] });
    assert.deepEqual(tags, [tag]);
  },
};
