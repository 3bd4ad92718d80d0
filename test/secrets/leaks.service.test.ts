import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { READ_ONLY_ROUTES } from "../../api/access/read-only-routes.ts";
import { EVENT_TYPES } from "../../domain/webhooks/event.ts";
import { FORMATS } from "../../domain/webhooks/formats.ts";
import { crawl, everyRequest } from "../access/walk.ts";
import { tone } from "../audio/programs.ts";
import { run } from "../cli/run.ts";
import { Api } from "../support/api.ts";
import { eventually } from "../support/eventually.ts";
import { page, rss } from "../support/feeds.ts";
import { Hub } from "../support/hub.ts";
import { MailServer } from "../support/mail-server.ts";
import { unusedPort } from "../support/process.ts";
import { Publishers } from "../support/publishers.ts";
import { useService } from "../support/service.ts";

const API_KEY = "the-operators-own-key";
const SECRETS = {
  path: "7c1f9e42b8d04a6f93e5a1c8",
  query: "m3mb3r.Zx8Qw3kLp9TvB2",
  brackets: "p4tr0n-4417-kq",
  unnamed: "9d2e77a0c4b1486f8e35",
  page: "b61d03f7a9c24e58d0a7",
  edited: "3b9a61d0e7f24c58a1b6",
  bearer: "Qm7xK2pW9vL4tZ8nR5yB",
  password: "h0rse-b4ttery-7",
  moved: "e5d2c81b7a904f36b2c7",
  redirected: "91ac47e0b3d8452f6e1d",
  deleted: "6f0b2d9c4e7a41d8b35a",
  later: "c40d8e1f6a2b47953d7e",
  failing: "58e1a7c3f09b4d26c8f4",
  previewed: "d93c5b08e6f1472a4b90",
};
const PUBLIC_ID = "2f8a6c14d7b9403e95c1";
const FOR_PROGRAMS = ["standard", "summary"];

const outside = new Publishers();
afterAll(() => outside.close());
const [llm, voice, receiver, hubHost] = await outside.hosts(4);
const hub = new Hub(hubHost);
const mailServer = new MailServer();
const completion = { choices: [{ message: { content: "News [1]." }, finish_reason: "stop" }] };
llm.serve("/chat/completions", {
  body: JSON.stringify(completion),
  headers: { "Content-Type": "application/json" },
});
voice.serve("/audio/speech", { body: Buffer.from(tone(1)) });
const speech = { "base-url": voice.url(""), model: "mock", voice: "mock", "cents-per-million-characters": 1 };

const { pollite, publishers } = useService(async () => {
  const port = await unusedPort();
  const env = {
    API_KEY,
    PORT: `${port}`,
    PUBLIC_URL: `http://127.0.0.1:${port}`,
    LOG_LEVEL: "debug",
    SMTP_URL: await mailServer.listen(),
    MAIL_FROM: "alerts@example.org",
    // The embedded Temporal, whose files in DATA_DIR are searched.
    TEMPORAL_ADDRESS: undefined,
    TEMPORAL_PORT: `${await unusedPort()}`,
    TEMPORAL_UI_PORT: `${await unusedPort()}`,
  };
  const prices = { "input-cents-per-mtok": 1, "output-cents-per-mtok": 1 };
  return { env, app: { speech, llm: { "base-url": llm.url(""), model: "mock", ...prices } } };
});

const percentEncoded = (text: string) => Buffer.from(text).toString("hex").replace(/../g, "%$&");

/** The names of the secrets of which the text has 12 characters in a row, in any spelling. */
function leaksIn(text: string) {
  const plain = text
    .replace(/=\r?\n|\\/g, "")
    .replace(/%(?:25)*([2-7][\da-f])|&(?:amp;)*#(\d+);/gi, (_, hex, decimal) =>
      String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number(decimal)),
    )
    .toLowerCase();
  return Object.entries(SECRETS)
    .filter(([, secret]) =>
      [secret.slice(0, 12), secret.slice(-12)].some((part) => plain.includes(part.toLowerCase())),
    )
    .map(([name]) => name);
}

const sources = {};
let podcast: { id: string; feedToken: string };
let digest: { id: string; text: string };
let search: { id: string; feedUrls: Record<string, string> };
let reader: Api;
let things: Record<string, string[]>;

/** Every secret that a source has is repeated in its links, titles and text, and in another source's. */
beforeAll(async () => {
  const { api } = pollite;
  podcast = await api.addPodcast({ name: "Paid", audio: true, targetWords: 2000 });
  const webhooks = await Promise.all(
    FORMATS.map((format) => {
      const url = format === "email" ? "mailto:ann@example.org" : receiver.serve(`/${format}`, {});
      return api.post("/webhooks", { url, format, events: EVENT_TYPES, includeBackfill: true });
    }),
  );
  receiver.gate = () => ({});

  const host = await publishers.host();
  const feed = (name: string, path: string, secret = SECRETS[name]) => {
    const item = {
      title: `The ${name} story for ${secret.toUpperCase()}`,
      guid: `${name}/${secret}`,
      link: host.serve(`/read/${secret}/${name}`, { body: page(`The ${name} page of ${secret}`) }),
      body: `<p>Word of ${name}: ${secret}. <a href="/in?next=${percentEncoded(secret)}">More</a></p>`,
    };
    const channel = hub.links(host.url(path)).replace("Pushed", `${name} feed of ${secret}`);
    return host.serve(path, { body: rss([item], channel) });
  };
  async function add(name: string, url: string, fields = {}) {
    sources[name] = await api.addSource(url, { podcastId: podcast.id, ...fields });
  }
  const redirect = (path: string, status: number, Location: string) =>
    host.serve(path, { status, headers: { Location } });

  await add("path", feed("path", `/private/${SECRETS.path}/feed`), { fullText: true, pollDelaySeconds: 0.5 });
  const membersUrl = feed("query", `/members?token=${SECRETS.query}`);
  await add("query", membersUrl, { label: membersUrl, filter: `story OR url:${SECRETS.query}` });
  await add("brackets", feed("brackets", `/patrons?user[token]=${SECRETS.brackets}`));
  await add("unnamed", feed("unnamed", `/friends?u=${SECRETS.unnamed}`));
  await add("bearer", feed("bearer", "/bearer"), { headers: { Authorization: `Bearer ${SECRETS.bearer}` } });
  await add("password", feed("password", "/basic").replace("//", `//ann:${SECRETS.password}@`));
  await add("moved", redirect("/old", 301, feed("moved", `/new/${SECRETS.moved}`)));
  await add("redirected", redirect("/signed", 302, feed("redirected", `/cdn?sig=${SECRETS.redirected}`)));
  await add("failing", redirect(`/gone/${SECRETS.failing}`, 302, `ftp://x/${SECRETS.failing}`), {
    maxFailures: 1,
  });
  await add("public", feed("public", `/open/${PUBLIC_ID}`, PUBLIC_ID), { urlIsPublic: true });
  await api.post("/sources/preview", {
    url: feed("previewed", `/${SECRETS.previewed}`),
    pollDelaySeconds: 0.5,
  });

  await add("edited", feed("edited", `/editors?access_token=${SECRETS.edited}`));
  await api.patch(`/sources/${sources.edited.id}`, { url: feed("rotated", "/editors", SECRETS.edited) });
  await api.poll(sources.edited.id);

  const watch = (text: string) =>
    host.serve(`/account/${SECRETS.page}/kettle`, {
      body: page(text),
      headers: { "Content-Type": "text/html" },
    });
  await add("page", watch(`Account ${SECRETS.page} owes 10`), { type: "website" });
  watch(`Account ${SECRETS.page} owes 20`);
  await api.poll(sources.page.id);

  await add("deleted", feed("deleted", `/left/${SECRETS.deleted}`));
  await api.delete(`/sources/${sources.deleted.id}`);
  const repeated = Object.entries(SECRETS).filter(
    ([name]) => !["later", "redirected", "previewed"].includes(name),
  );
  await add("other", host.feed("other", [`Overheard ${repeated.map(([, secret]) => secret).join(" ")}`]));

  // No webhook hears of this article, since it is stored before its secret is one.
  await eventually(() => expect(mailServer.offered.map(({ raw }) => raw).join()).toContain("Overheard"));
  await eventually(() => {
    for (const format of FORMATS.filter((each) => each !== "email"))
      expect(sentAs(format)).toContain("Overheard");
  });
  for (const { id } of webhooks) await api.patch(`/webhooks/${id}`, { includeBackfill: false });
  await add("earlier", host.feed("earlier", [`Foretold ${SECRETS.later}`]));
  await add("later", feed("later", `/late/${SECRETS.later}`));

  await eventually(async () => expect((await api.articles(sources.path.id))[0].fullTextStatus).toBe("done"));
  const { id } = await api.post(`/podcasts/${podcast.id}/digests`);
  digest = await eventually(async () => {
    const found = await api.get(`/digests/${id}`);
    expect(found).toMatchObject({ status: "completed", audio: { status: "done" } });
    return found;
  });
  await eventually(() => {
    for (const format of FORMATS) expect(sentAs(format)).toMatch(/digest/i);
  });

  const key = await api.post("/keys", { name: "Reader" });
  reader = new Api(api.url, key.key);
  search = await api.post("/searches", { name: "All" });
  things = {
    sources: (await api.all("/sources")).map(({ id }) => id),
    articles: (await api.all("/articles")).map(({ id }) => id),
    podcasts: [podcast.id],
    digests: [digest.id],
    webhooks: [webhooks[0].id],
    keys: [key.id],
    searches: [search.id],
    hosts: [host.address],
  };
});

function sentAs(format: string) {
  if (format === "email") return mailServer.offered.map(({ raw }) => raw).join("\n");
  const requests = receiver.requests.filter(({ path }) => path.includes(format));
  return requests.map(({ headers, body }) => JSON.stringify(headers) + body).join("\n");
}

async function repliesTo(api: Api, only = (_route: string) => true, query = "") {
  const replies = [];
  for (const { route, method, path, body } of everyRequest(await pollite.api.get("/openapi.json"), things)) {
    if (!only(route)) continue;
    const { status, headers, text } = await api.request(method, path + query, body);
    replies.push({ route, status, all: `${[...headers]} ${text}` });
  }
  return replies;
}

const leaking = (replies: { route: string; all: string }[]) =>
  replies.flatMap(({ route, all }) => leaksIn(all).map((name) => `${name} in ${route}`));

describe("no secret reaches", () => {
  test("a read-only key, on any route or page", async () => {
    const replies = [...(await repliesTo(reader)), ...(await crawl(reader))];
    expect(replies.filter(({ route, status }) => route in READ_ONLY_ROUTES && status !== 200)).toEqual([]);
    expect(leaking(replies)).toEqual([]);
    expect((await reader.source(sources.path.id)).url).toMatch(/\/private\/\[hidden\]\/feed$/);
  });

  test("the holder of a feed token, whose feeds have no dead link", async () => {
    const replies = await repliesTo(new Api(pollite.api.url), undefined, `?token=${podcast.feedToken}`);
    expect(
      replies.filter(({ status, all }) => status === 200 && all.includes("[hidden]")).length,
    ).toBeGreaterThan(2);
    expect(leaking(replies)).toEqual([]);
    const { items } = await new Api(pollite.api.url).get(
      `/podcasts/${podcast.id}/feed.json?token=${podcast.feedToken}`,
    );
    expect(items.map(({ url }) => url).join()).not.toContain("hidden");
  });

  test("the holder of a saved search's token", async () => {
    for (const url of Object.values(search.feedUrls)) {
      const { pathname, search: token } = new URL(url);
      const { text } = await new Api(pollite.api.url).request("GET", pathname + token);
      expect([text.includes("[hidden]"), leaksIn(text)]).toEqual([true, []]);
    }
  });

  test.for(FORMATS.filter((format) => !FOR_PROGRAMS.includes(format)))("a webhook of format %s", (format) => {
    expect(sentAs(format)).toContain("hidden");
    expect(leaksIn(sentAs(format))).toEqual([]);
    expect(sentAs(format).replace(/=\n/g, "")).not.toMatch(/\/read\/(\\*\[|%5B)hidden/);
    expect(sentAs(format).replace(/=\n/g, "")).toContain(`/read/${PUBLIC_ID}/public`);
  });

  test("a hub, an LLM or a voice", () => {
    const sent = [hubHost, llm, voice].map(({ requests }) => requests.map(({ body }) => body).join());
    for (const text of sent) expect([text.length > 0, leaksIn(text)]).toEqual([true, []]);
    expect(hub.forms.map((form) => form["hub.topic"])).toContain(sources.public.url);
  });

  test("the log or Temporal's files", () => {
    const folder = join(pollite.dataDir, "temporal");
    const files = readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), "latin1"))
      .join();
    expect(files).toContain("/private/[hidden]/feed");
    expect(leaksIn(files)).toEqual([]);
    expect(pollite.process.logged("polled").length).toBeGreaterThan(10);
    expect(leaksIn(pollite.process.output)).toEqual([]);
  });
});

test("no search by a read-only key or a feed token confirms a part of a secret", async () => {
  const count = async (api: Api, path: string, q: string) =>
    (await api.get(path + encodeURIComponent(q))).items.length;
  const feed = `/podcasts/${podcast.id}/feed.json?token=${podcast.feedToken}&q=`;
  expect(await count(reader, "/articles?q=", "foretold")).toBe(1);
  for (const secret of Object.values(SECRETS)) {
    const start = secret.slice(0, 6);
    for (const q of [`${start}*`, `title:${start}*`, `url:${start}`, `"${secret}"`])
      expect([await count(reader, "/articles?q=", q), await count(pollite.api, feed, q)], q).toEqual([0, 0]);
    expect(await count(reader, "/sources?q=", start), start).toBe(0);
  }
  expect(await count(reader, "/sources?url=", sources.path.url)).toBe(0);
  expect(await count(pollite.api, "/sources?url=", sources.path.url)).toBe(1);
  expect(await count(pollite.api, "/sources?q=", SECRETS.path)).toBe(1);
  expect(await count(pollite.api, "/articles?q=", `url:read/${SECRETS.path}`)).toBe(1);
});

test("the owner and the owner's programs see everything whole", async () => {
  const link = `/read/${SECRETS.path}/path`;
  const replies = await repliesTo(pollite.api, (route) => route in READ_ONLY_ROUTES);
  const withLink = new Set(replies.filter(({ all }) => all.includes(link)).map(({ route }) => route));
  const routes = ["/articles", "/articles/{id}", "/changes", "/podcasts/{id}/feed.atom"].map(
    (path) => `GET ${path}`,
  );
  expect([...withLink]).toEqual(expect.arrayContaining([...routes, "POST /feed.v1.FeedService/ListItems"]));
  expect(leaksIn(digest.text)).not.toEqual([]);
  expect(await pollite.api.source(sources.query.id)).toMatchObject({
    label: sources.query.url,
    title: `query feed of ${SECRETS.query}`,
  });
  for (const format of FOR_PROGRAMS) {
    expect(sentAs(format)).toContain(link);
    expect(sentAs(format)).toContain(sources.failing.url);
    expect(sentAs(format)).not.toContain("originals");
  }
});

test("a worker hides a new secret in older text, and clean-up keeps a deleted source's while text of its time is left", async () => {
  const [{ id }] = await pollite.api.articles(sources.other.id);
  await pollite.sql("update articles set author = $2 where id = $1", [id, SECRETS.deleted]);
  await pollite.sql("update secrets set unsearched = 'older'");
  await pollite.api.post("/cleanup");
  await eventually(async () =>
    expect(
      await pollite.sql("select value from secrets where orphaned_at is not null or unsearched is not null"),
    ).toEqual([{ value: SECRETS.deleted }]),
  );
  expect((await reader.get(`/articles/${id}`)).author).toBe("[hidden]");
});

test("urlIsPublic shows what is already stored, until it is turned off or the URL gets another secret", async () => {
  const { id, url } = sources.unnamed;
  const edit = (flag: string) => run(["edit", id, flag], pollite.cliEnv);
  const seen = async () => leaksIn(JSON.stringify([await reader.source(id), await reader.articles(id)]));
  const found = async () => (await reader.all(`/articles?sourceId=${id}&q=${SECRETS.unnamed}`)).length;

  expect(await edit("--url-is-public")).toMatchObject({ code: 0 });
  expect(await reader.source(id)).toMatchObject({ url, title: expect.stringContaining(SECRETS.unnamed) });
  expect(await found()).toBe(1);
  await edit("--no-url-is-public");
  expect([await seen(), await found()]).toEqual([[], 0]);

  await edit("--url-is-public");
  expect(await pollite.api.patch(`/sources/${id}`, { url: `${url}&token=abc` })).toMatchObject({
    urlIsPublic: false,
  });
  expect(await seen()).toEqual([]);
});
