import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { beforeAll, describe, expect, test } from "vitest";
import { exec, lacks, needing } from "../audio/programs.ts";
import { run } from "../cli/run.ts";
import { Api } from "../support/api.ts";
import { API_KEY, configured } from "../support/configured.ts";
import { eventually } from "../support/eventually.ts";
import { useService } from "../support/service.ts";

const TOKEN = "7c1f9e42b8d04a6f93e5a1c8";
const { pollite, publishers } = useService(configured);

const LONG = `${"The tide came in as usual. ".repeat(1000)}Then Acme opened a yard. It rained.`;
const read = (url: string, headers = {}) => new Api("").request("GET", url, undefined, headers);
const titlesIn = async (url: string) => (await read(url)).body.items.map(({ title }) => title).sort();
let [podcast, coast, bugle] = [] as { id: string; feedUrls: { json: string } }[];

beforeAll(async () => {
  const [one, other] = await publishers.hosts(2);
  podcast = await pollite.api.addPodcast({ name: "Morning" });
  const items = [{ title: "A yard", body: LONG, link: one.url(`/read/${TOKEN}/yard`) }, "Rain"];
  coast = await pollite.api.addSource(one.feed(`private/${TOKEN}/feed`, items), {
    label: "Coast",
    tags: ["coast"],
    podcastId: podcast.id,
  });
  bugle = await pollite.api.addSource(other.feed("feed", ["Acme is sued"]), { label: "Bugle" });
});

describe("a saved search", () => {
  test("is a feed that only its own token opens, until it is deleted", async () => {
    const added = await run(["searches", "add", "Acme", "acme", "--json"], pollite.cliEnv);
    const { id, feedUrls } = added.json();
    const feed = await read(feedUrls.json);
    expect(feed.body.items.map(({ _pollite }) => _pollite.publisher).sort()).toEqual(["Bugle", "Coast"]);
    expect(feed.text).not.toContain(TOKEN);
    expect(await read(feedUrls.json, { "If-None-Match": feed.headers.get("ETag") })).toMatchObject({
      status: 304,
    });

    await pollite.api.patch(`/searches/${id}`, { tag: "coast" });
    expect(await titlesIn(`${feedUrls.json}&q=rain&tag=other`)).toEqual(["A yard"]);
    const { search: token } = new URL(feedUrls.json);
    const other = await pollite.api.post("/searches", { name: "Other" });
    for (const path of [
      `/searches/${other.id}/feed.json`,
      `/podcasts/${podcast.id}/feed.json`,
      `/searches/${id}`,
    ])
      expect(await read(pollite.api.url + path + token)).toMatchObject({ status: 401 });
    await pollite.api.delete(`/searches/${id}`);
    expect(await read(feedUrls.json)).toMatchObject({ status: 401 });
  });

  test("is refused for a mistake in its query, or a name that is taken", async () => {
    await expect(pollite.api.post("/searches", { name: "A", q: "acme OR" })).rejects.toThrow(
      "OR needs something",
    );
    await pollite.api.post("/searches", { name: "Taken" });
    await expect(pollite.api.post("/searches", { name: "taken" })).rejects.toThrow("409");
  });

  test.skipIf(lacks("newsboat"))(
    needing(["newsboat"], "shows each article's publisher in newsboat"),
    async () => {
      const { feedUrls } = await pollite.api.post("/searches", { name: "For newsboat", q: "acme" });
      const HOME = await mkdtemp(join(process.env.TEST_SCRATCH as string, "newsboat-"));
      await writeFile(join(HOME, "urls"), `${feedUrls.atom}\n`);
      await writeFile(join(HOME, "config"), 'ignore-article "*" "author !~ \\"Bugle\\""\n');
      const args = ["-u", "urls", "-c", "cache.db", "-C", "config", "-x", "reload", "print-unread"];
      const { stdout } = await exec("newsboat", args, { cwd: HOME, env: { PATH: process.env.PATH, HOME } });
      expect(stdout).toContain("1 unread");
    },
  );
});

test("a podcast's feed honours tag", async () => {
  expect(await titlesIn(`${podcast.feedUrls.json}&tag=coast`)).toEqual(["A yard", "Rain"]);
  expect(await titlesIn(`${podcast.feedUrls.json}&tag=other`)).toEqual([]);
});

test("a summary of an article has a snippet around the match in place of its content, and until ends a list", async () => {
  const [article, ...others] = await pollite.api.all(`/articles?view=summary&q=acme&sourceId=${coast.id}`);
  expect([article.snippet, others]).toEqual([{ text: "Then Acme opened a yard.", marks: [[5, 9]] }, []]);
  expect(JSON.stringify(article).length).toBeLessThan(3000);
  const [{ firstSeenAt }] = await pollite.api.articles(bugle.id);
  expect(await pollite.api.all(`/articles?q=acme&until=${firstSeenAt}`)).toMatchObject([{ title: "A yard" }]);
});

describe("an agent", () => {
  async function agentWith(key: string) {
    const client = new Client({ name: "test", version: "1" });
    const requestInit = { headers: { Authorization: `Bearer ${key}` } };
    await client.connect(
      new StreamableHTTPClientTransport(new URL("/mcp", pollite.api.url), { requestInit }),
    );
    async function call(name: string, args = {}) {
      const { content, isError } = await client.callTool({ name, arguments: args });
      expect(content[0].text).not.toContain(TOKEN);
      if (isError) throw new Error(content[0].text);
      return JSON.parse(content[0].text);
    }
    return { client, call };
  }

  test("searches, reads and asks why with tools that only read, and is shown no secret even under API_KEY", async () => {
    const { client, call } = await agentWith(API_KEY);
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual([
      "search_articles",
      "get_article",
      "list_sources",
      "why",
      "get_digest",
    ]);
    expect(tools.every(({ annotations }) => annotations?.readOnlyHint)).toBe(true);

    const { items } = await call("search_articles", { query: "acme yard" });
    expect(items).toMatchObject([
      { title: "A yard", publisher: "Coast", snippet: "Then Acme opened a yard." },
    ]);
    const first = await call("get_article", { id: items[0].id });
    const second = await call("get_article", { id: items[0].id, offset: first.nextOffset });
    expect([first.text + second.text, second.nextOffset]).toEqual([LONG, null]);
    expect((await call("list_sources")).items.map(({ name }) => name)).toEqual(["Coast", "Bugle"]);
    expect(await call("why", { id: coast.id })).toMatchObject({
      state: "interval",
      lastPoll: { outcome: "ok" },
    });

    await expect(call("get_digest")).rejects.toThrow("no completed digest");
    await pollite.api.post(`/podcasts/${podcast.id}/digests`);
    expect((await eventually(() => call("get_digest", { podcast: "morning" }))).text).toContain("A yard");
    await expect(call("search_articles", { since: "yesterday" })).rejects.toThrow(
      "since: expected an ISO 8601",
    );
  });

  test("needs a key, and sees only its podcast with a podcast's", async () => {
    await expect(agentWith("wrong")).rejects.toThrow("neither this server's API_KEY");
    const { call } = await agentWith(
      (await pollite.api.post("/keys", { name: "A", podcastId: podcast.id })).key,
    );
    expect((await call("search_articles", { query: "acme" })).items).toMatchObject([{ publisher: "Coast" }]);
    expect((await call("list_sources")).items).toMatchObject([{ name: "Coast" }]);
    expect(await call("why", { id: coast.id })).toMatchObject({ state: "interval" });
    await expect(call("why", { id: bugle.id })).rejects.toThrow("There is no source");
    const [{ id }] = await pollite.api.articles(bugle.id);
    await expect(call("get_article", { id })).rejects.toThrow("There is no article");
  });
});
