import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exec, inScratch, lacks, needing, probe } from "../audio/programs.ts";
import { Api } from "../support/api.ts";
import { configured } from "../support/configured.ts";
import { eventually } from "../support/eventually.ts";
import { daysAgo, type TestItem } from "../support/feeds.ts";
import { useService } from "../support/service.ts";

const { pollite, publishers } = useService(configured);

const python = ["python3", "/usr/bin/python3"].find(
  (name) => spawnSync(name, ["-c", "import feedparser"]).status === 0,
);
const READ_FEED = `import feedparser, io, json, sys
print(json.dumps(feedparser.parse(io.BytesIO(sys.stdin.buffer.read())), default=str))`;

const NAME = "Q&A <daily>";
const AWKWARD = {
  id: "1",
  url: "https://example.org/a?x=1&y=2",
  title: 'Why <script> & "港口" ]]> stay text',
  content_html: "<p>1 &lt; 2</p><script>alert(1)</script>",
  authors: [{ name: "A <b> & Co" }],
  tags: ['"quoted" & <tag>'],
  attachments: [{ url: "https://example.org/a.mp3", mime_type: "audio/mpeg", size_in_bytes: 12 }],
  date_published: daysAgo(1).toISOString(),
};
const BARE = { id: "2", title: "Bare", date_published: daysAgo(2).toISOString() };

/** A feed reader: it has no API key. */
const subscriber = () => new Api(pollite.api.url);
const read = (url: string, headers = {}) => new Api("").request("GET", url, undefined, headers);

async function awkwardPodcast() {
  const podcast = await pollite.api.addPodcast({ name: NAME, topic: "bell\u0007", language: "pt-BR" });
  const host = await publishers.host();
  for (const item of [BARE, AWKWARD]) {
    const body = JSON.stringify({
      version: "https://jsonfeed.org/version/1.1",
      title: "Feed",
      items: [item],
    });
    await pollite.api.addSource(host.serve(`/${item.id}`, { body }), { podcastId: podcast.id });
  }
  return podcast;
}

describe.concurrent("a podcast's feeds", () => {
  test.skipIf(!python)(
    `feedparser reads the Atom without complaint${python ? "" : " (skipped: no Python with feedparser)"}`,
    async () => {
      const reply = await read((await awkwardPodcast()).feedUrls.atom);
      const parsed = JSON.parse(
        spawnSync(python as string, ["-c", READ_FEED], { input: reply.text }).stdout.toString(),
      );

      expect(reply.headers.get("Content-Type")).toBe("application/atom+xml; charset=utf-8");
      expect(parsed).toMatchObject({
        bozo: false,
        version: "atom10",
        feed: { title: NAME, language: "pt-BR" },
      });
      expect(parsed.entries).toMatchObject([
        {
          title_detail: { type: "text/plain", value: AWKWARD.title },
          author: "A <b> & Co",
          tags: [{ term: AWKWARD.tags[0] }],
          links: [{ href: AWKWARD.url }, { rel: "enclosure", type: "audio/mpeg", length: "12" }],
          content: [{ type: "text/html", value: "<p>1 &lt; 2</p>" }],
        },
        { title: "Bare" },
      ]);
    },
  );

  test("the JSON Feed has all its sources' articles, newest first, and no null", async () => {
    const { feedUrls } = await awkwardPodcast();
    const { body, text } = await read(feedUrls.json);

    expect(body).toMatchObject({
      version: "https://jsonfeed.org/version/1.1",
      title: NAME,
      feed_url: feedUrls.json,
    });
    expect(body.items).toMatchObject([
      { ...AWKWARD, id: expect.any(String), content_html: "<p>1 &lt; 2</p>" },
      { title: "Bare", content_text: "" },
    ]);
    expect(text).not.toContain("null");
    expect((await read(`${feedUrls.json}&limit=1&readers-own=1`)).body.items).toHaveLength(1);
  });

  test("an article that is too large goes out with its summary", async () => {
    const podcast = await pollite.api.addPodcast();
    const url = (await publishers.host()).feed("a", [{ title: "Long", body: "word ".repeat(250_000) }]);
    await pollite.api.addSource(url, { podcastId: podcast.id });
    const [item] = (await read(podcast.feedUrls.json)).body.items;
    expect(item.content_html).toBeUndefined();
    expect(item.content_text).toMatch(/^word word/);
  });

  test.each(["atom", "json"])("feed.%s answers 304 until something in it changes", async (format) => {
    const podcast = await pollite.api.addPodcast();
    const host = await publishers.host();
    const source = await pollite.api.addSource(host.feed("a", ["One"]), { podcastId: podcast.id });
    const publish = (items: (string | TestItem)[]) => host.feed("a", items) && pollite.api.poll(source.id);
    const url = podcast.feedUrls[format];
    const changes = [
      () => publish(["One", "Two"]),
      () => publish(["One", { title: "Two", body: "Corrected" }]),
      () => pollite.api.patch(`/podcasts/${podcast.id}`, { name: "Renamed" }),
      () => pollite.api.delete(`/sources/${source.id}`),
    ];
    for (const change of changes) {
      const tag = (await read(url)).headers.get("ETag");
      expect(await read(url, { "If-None-Match": `"other", W/${tag}` })).toMatchObject({
        status: 304,
        text: "",
      });
      await change();
      expect((await read(url, { "If-None-Match": tag })).status).toBe(200);
    }
  });

  test("a token reads its own podcast's two feeds and nothing else", async () => {
    const [{ id, feedToken }, other] = await Promise.all([
      pollite.api.addPodcast(),
      pollite.api.addPodcast(),
    ]);
    const status = async (method: string, path: string) => (await subscriber().request(method, path)).status;
    const own = `/podcasts/${id}`;

    expect(await status("GET", `${own}/feed.atom?token=${feedToken}`)).toBe(200);
    expect(await status("HEAD", `${own}/feed.json?token=${feedToken}`)).toBe(200);
    for (const query of ["", "?token", "?token=", "?token=wrong", `?token=${other.feedToken}`])
      expect(await status("GET", `${own}/feed.atom${query}`), query).toBe(401);
    for (const path of [own, `${own}/digests`, "/articles", `/podcasts/${randomUUID()}/feed.atom`])
      expect(await status("GET", `${path}?token=${feedToken}`), path).toBe(401);
    expect(await status("GET", `/podcasts/${randomUUID()}/feed.atom?token=`)).toBe(401);
    expect(await status("POST", `${own}/feed-token?token=${feedToken}`)).toBe(401);
    expect((await new Api(pollite.api.url, feedToken).request("GET", own)).status).toBe(401);
    expect(pollite.process.output).not.toContain(feedToken);
  });

  test("the API key reads a feed too, and is told of an unknown podcast", async () => {
    const { id, feedToken } = await pollite.api.addPodcast();
    const reply = await pollite.api.request("GET", `/podcasts/${id}/feed.atom`);
    expect(reply.status).toBe(200);
    expect(reply.text).not.toContain(feedToken);
    expect((await pollite.api.request("GET", `/podcasts/${randomUUID()}/feed.atom`)).status).toBe(404);
  });

  test("a new token ends the old one", async () => {
    const before = await pollite.api.addPodcast();
    const after = await pollite.api.post(`/podcasts/${before.id}/feed-token`);
    expect((await read(before.feedUrls.atom)).status).toBe(401);
    expect((await read(after.feedUrls.atom)).status).toBe(200);
    expect(await pollite.api.get(`/podcasts/${before.id}`)).toEqual(after);
  });

  const PROGRAMS = ["espeak-ng", "gpo", "ffprobe"];
  test.skipIf(lacks(...PROGRAMS))(
    needing(
      PROGRAMS,
      "gPodder subscribes and downloads what espeak-ng spoke, and ffprobe agrees on its length",
    ),
    async () => {
      const podcast = await pollite.api.addPodcast({ name: "Harbour news", audio: true });
      const body =
        "The old bridge closes on Monday for repairs. Ferries will run every ten minutes until it opens.";
      const feed = (await publishers.host()).feed("news", [{ title: "The old bridge closes", body }]);
      await pollite.api.addSource(feed, { podcastId: podcast.id });
      const { id } = await pollite.api.post(`/podcasts/${podcast.id}/digests`, {});
      const { audio } = await eventually(async () => {
        const digest = await pollite.api.get(`/digests/${id}`);
        expect(digest.audio?.status).toMatch(/done|failed/);
        return digest;
      });
      expect(audio).toMatchObject({ status: "done", error: null });

      await inScratch(async (home) => {
        const env = { PATH: process.env.PATH, HOME: home, GPODDER_HOME: home };
        await exec("gpo", ["subscribe", podcast.feedUrls.digests], { env });
        await exec("gpo", ["download"], { env });
        const folder = join(home, "Downloads", "Harbour news");
        const episodes = (await readdir(folder)).filter((name) => name.endsWith(".mp3"));
        expect(episodes).toHaveLength(1);
        expect(audio.durationSeconds).toBeGreaterThan(5);
        expect(await probe(await readFile(join(folder, episodes[0])))).toEqual({
          seconds: expect.closeTo(audio.durationSeconds, 1),
          decodedSeconds: expect.closeTo(audio.durationSeconds, 1),
          warnings: "",
        });
      });
    },
  );
});
