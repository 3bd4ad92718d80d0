import { once } from "node:events";
import { request } from "node:http";
import { beforeAll, describe, expect, test } from "vitest";
import { READ_ONLY_ROUTES } from "../../api/access/read-only-routes.ts";
import { run } from "../cli/run.ts";
import { Api } from "../support/api.ts";
import { API_KEY, configured } from "../support/configured.ts";
import { postgresUrl } from "../support/database.ts";
import { eventually } from "../support/eventually.ts";
import { unusedPort } from "../support/process.ts";
import { ON_POSTGRES, useService } from "../support/service.ts";
import { PLANTED, plantAudio, plantPodcast, plantSources, VIDEO } from "./installation.ts";
import { crawl, everyRequest } from "./walk.ts";

const RPC = "/feed.v1.FeedService";
const UNKNOWN = "11111111-1111-4111-8111-111111111111";
const OPEN_TO_ALL = ["GET /healthz", "GET /readyz", "GET /podcast-image.png"];

const { pollite, publishers } = useService(configured);

type Planted = Awaited<ReturnType<typeof plantPodcast>>;
let own: Planted;
let other: Planted;
let plain: Awaited<ReturnType<typeof plantSources>>;
let openApi: { paths: Record<string, object> };
let everything: Reader;
let onePodcast: Reader;

type Reader = Awaited<ReturnType<typeof newKey>>;
async function newKey(name: string, podcastId?: string) {
  const { id, key } = await pollite.api.post("/keys", { name, podcastId });
  return { id, key, api: new Api(pollite.api.url, key) };
}

const cli = (key: string, ...args: string[]) => run(args, { POLLITE_URL: pollite.api.url, API_KEY: key });

beforeAll(async () => {
  // The other podcast has each shared story first, so that anything which points at a first copy would point there.
  [other, plain] = await Promise.all([
    plantPodcast(pollite, publishers, "zebra"),
    plantSources(pollite, publishers, "walrus"),
  ]);
  own = await plantPodcast(pollite, publishers, "otter");
  openApi = await pollite.api.get("/openapi.json");
  everything = await newKey("everything");
  onePodcast = await newKey("one podcast", own.podcast.id);
});

/** A request for every route and RPC, about the things of this podcast. */
function requestsAbout({ podcast, feed, watched, failing, article, digest, webhook, host }: Planted) {
  return everyRequest(openApi, {
    sources: [feed.id, watched.id, failing.id],
    articles: [article.id],
    podcasts: [podcast.id],
    digests: [digest.id],
    webhooks: [webhook.id],
    keys: [everything.id],
    searches: [UNKNOWN],
    hosts: [host],
  });
}

/** Each reply, with its headers and its decoded cursor in `all`. */
async function walk(api: Api, about: Planted, only = (_route: string) => true) {
  const replies = [];
  for (const { route, method, path, body } of requestsAbout(about).filter(({ route }) => only(route))) {
    const { status, headers, text, body: reply } = await api.request(method, path, body);
    const cursor = Buffer.from((reply.nextCursor ?? "").split(".")[0], "base64url");
    replies.push({
      route,
      asked: path + JSON.stringify(body ?? ""),
      status,
      all: `${[...headers]} ${text} ${cursor}`,
    });
  }
  return replies;
}

const secrets = () => [PLANTED, API_KEY, ...own.secrets, ...other.secrets, ...plain.secrets];
const isOpen = (route: string) => route in READ_ONLY_ROUTES || OPEN_TO_ALL.includes(route);

/** What was found where. A reply may repeat what its own request said. */
function found(replies: Awaited<ReturnType<typeof walk>>, wanted: string[]) {
  return replies.flatMap(({ route, asked, all }) =>
    wanted.filter((text) => all.includes(text) && !asked.includes(text)).map((text) => `${text} in ${route}`),
  );
}

describe.concurrent("on every route and RPC", () => {
  test("the table opens only routes that exist, and none that writes or is about webhooks or keys", () => {
    const routes = requestsAbout(own).map(({ route }) => route);
    const open = Object.keys(READ_ONLY_ROUTES);
    expect(open.filter((route) => !routes.includes(route))).toEqual([]);
    expect(open.filter((route) => !/^GET (?!\/webhooks|\/keys)|FeedService\/(Get|List)/.test(route))).toEqual(
      [],
    );
  });

  test("API_KEY sees the secrets that the other tests search for", async () => {
    const replies = await walk(pollite.api, own, isOpen);
    const places = ["feed", "page", "edit", "header", "old-password", "old-url"];
    const wanted = [...places.map((place) => `${PLANTED}-of-${place}`), own.podcast.feedToken];
    expect(wanted.filter((secret) => found(replies, [secret]).length === 0)).toEqual([]);
    expect(found(replies, other.traces)).not.toEqual([]);
  });

  test("a key for everything reads what the table opens, is refused the rest, and sees no secret", async () => {
    const replies = await walk(everything.api, own);
    const unexpected = replies.filter(({ route, status }) => status !== (isOpen(route) ? 200 : 403));
    expect(unexpected).toEqual([]);
    expect(found(replies, secrets())).toEqual([]);
  });

  test("a podcast's key reads its podcast, and sees no secret and nothing of any other", async () => {
    const replies = await walk(onePodcast.api, own);
    const mayRead = (route: string) => isOpen(route) && READ_ONLY_ROUTES[route] !== "closed";
    expect(replies.filter(({ route, status }) => status !== (mayRead(route) ? 200 : 403))).toEqual([]);
    expect(found(replies, [...secrets(), ...other.traces, ...plain.traces])).toEqual([]);
    const lists = replies.filter(({ route }) => READ_ONLY_ROUTES[route] === "filter" || /\/List/.test(route));
    expect(lists.filter(({ all }) => !all.includes("otter"))).toEqual([]);
  });

  test("a podcast's key cannot tell another podcast's id from an id that does not exist", async () => {
    const nothing = { id: UNKNOWN };
    const unknown = { ...other, podcast: nothing, digest: nothing, article: nothing, webhook: nothing };
    const answers = async (about: Planted) =>
      (await walk(onePodcast.api, about))
        .filter(({ asked }) => /[\da-f-]{36}/.test(asked))
        .map(({ route, status, all }) =>
          [route, status, /"(detail|message)":"[^"]*/.exec(all)?.[0]].join(" "),
        )
        .map((answer) => answer.replace(/[\da-f-]{36}/, "{id}"));
    const expected = await answers({ ...unknown, feed: nothing, watched: nothing, failing: nothing });
    expect(expected.filter((answer) => !/ 40[34] /.test(answer))).toEqual([]);
    expect(await answers(other)).toEqual(expected);
    expect(await answers({ ...unknown, ...plain })).toEqual(expected);
  });

  test("a request with no key, or with a deleted one, gets a 401", async () => {
    const deleted = await newKey("deleted");
    await pollite.api.delete(`/keys/${deleted.id}`);
    for (const api of [new Api(pollite.api.url), deleted.api]) {
      const replies = await walk(api, own, (route) => !OPEN_TO_ALL.includes(route));
      expect(replies.filter(({ status }) => status !== 401)).toEqual([]);
    }
  });
});

test("the API needs its key on every route but health, the docs and the default cover", async () => {
  const { paths } = await pollite.api.get("/openapi.json");
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods as object).map((method) => [method.toUpperCase(), path.replace(/\{\w+\}/, UNKNOWN)]),
  );
  const open = [];
  for (const [method, path] of [
    ...routes,
    ["POST", "/feed.v1.FeedService/ListFeeds"],
    ["GET", "/docs"],
    ["GET", "/openapi.json"],
    ["GET", "/docs/../sources"],
  ]) {
    const reply = await pollite.api.request(method, path, undefined, { Authorization: `Bearer ${API_KEY}x` });
    if (reply.status !== 401) open.push(path);
  }
  expect(open).toEqual(["/healthz", "/readyz", "/podcast-image.png", "/docs", "/openapi.json"]);
  expect((await fetch(`${pollite.api.url}/sources`)).headers.get("WWW-Authenticate")).toBe("Bearer");
  expect((await pollite.api.request("GET", "/sources")).status).toBe(200);
});

test("the status pages show a read-only key no secret, and a podcast's key no other podcast", async () => {
  const [all, one] = await Promise.all([crawl(everything.api), crawl(onePodcast.api)]);
  expect(one.map(({ route }) => route)).toEqual(
    expect.arrayContaining([`/ui/sources/${own.watched.id}`, `/ui/digests/${own.digest.id}`]),
  );
  expect(found([...all, ...one], secrets())).toEqual([]);
  expect(found(one, [...other.traces, ...plain.traces])).toEqual([]);
});

describe.concurrent("a podcast's key", () => {
  test("finds nothing outside its podcast by any filter, or with another's cursor", async () => {
    const { nextCursor } = await pollite.api.get("/sources?limit=1");
    const paths = [
      `/sources?host=${other.host}`,
      `/sources?url=${encodeURIComponent(other.feed.url)}`,
      `/articles?sourceId=${plain.feed.id}`,
      "/sources?q=zebra",
      "/articles?q=zebra",
      "/changes?tag=walrus",
    ];
    for (const path of paths) {
      expect((await pollite.api.get(path)).items, path).not.toEqual([]);
      expect((await onePodcast.api.get(path)).items, path).toEqual([]);
    }
    const { items } = await onePodcast.api.get(`/sources?cursor=${nextCursor}`);
    expect(items.map(({ podcastId }) => podcastId)).toEqual(Array(4).fill(own.podcast.id));
    expect(await onePodcast.api.get("/podcasts?limit=1")).toMatchObject({
      items: [{ id: own.podcast.id }],
      nextCursor: null,
    });
  });

  test("may name its own podcast in a filter, and no other", async () => {
    const statusOf = async (query: string) =>
      (await onePodcast.api.request("GET", `/articles?${query}`)).status;
    expect(await statusOf(`podcastId=${own.podcast.id.toUpperCase()}`)).toBe(200);
    expect(await statusOf(`podcastId=${other.podcast.id}`)).toBe(403);
    expect(await statusOf(`podcastId=${UNKNOWN}`)).toBe(403);
    expect(await statusOf(`podcastId=${own.podcast.id}&podcastId=${other.podcast.id}`)).toBe(403);
  });

  test("opens the feed and audio URLs that it is shown, and is held to its podcast on a HEAD too", async () => {
    const { feedUrls, feedToken } = await onePodcast.api.get(`/podcasts/${own.podcast.id}`);
    expect(feedToken).toBe("[hidden]");
    const { audio } = await onePodcast.api.get(`/digests/${own.digest.id}`);
    for (const url of [...Object.values<string>(feedUrls), audio.url])
      expect(await onePodcast.api.request("HEAD", url.replace(pollite.api.url, ""))).toMatchObject({
        status: 200,
      });
    const foreign = `/podcasts/${other.podcast.id}/feed.atom`;
    expect((await onePodcast.api.request("HEAD", foreign)).status).toBe(404);
    expect((await onePodcast.api.request("GET", `${foreign}?token=`)).status).toBe(401);
  });

  test("sees a URL but for its credential, and a publisher's own links as they are", async () => {
    const { url } = await onePodcast.api.source(own.feed.id);
    expect(url).toMatch(/\/otter\?page=1&token=\[hidden\]$/);
    for (const path of ["/articles", `/podcasts/${own.podcast.id}/feed.atom`])
      expect((await onePodcast.api.request("GET", path)).text).toContain(VIDEO);
  });

  test("cannot spell out a credential by searching for its start", async () => {
    const { api } = onePodcast;
    expect(await api.all("/sources?q=page%3D1")).toHaveLength(1);
    expect(await api.all(`/sources?q=${PLANTED}`)).toEqual([]);
    const query = `url:key=${PLANTED}`;
    await eventually(async () => expect(await pollite.api.all(`/articles?q=${query}`)).not.toEqual([]));
    expect(await api.all(`/articles?q=${query}`)).toEqual([]);
    expect((await api.get(`/podcasts/${own.podcast.id}/feed.json?q=${query}`)).items).toEqual([]);
    expect((await api.post(`${RPC}/ListItems`, { query })).items).toEqual([]);
    expect(await api.get(`/ui/search?q=${query}`)).not.toContain("otter-page");
  });

  test("goes with its podcast", async () => {
    const podcast = await pollite.api.addPodcast();
    const { id, api } = await newKey("short-lived", podcast.id);
    expect(await api.all("/sources")).toEqual([]);
    await pollite.api.delete(`/podcasts/${podcast.id}`);
    expect((await api.request("GET", "/sources")).status).toBe(401);
    expect((await pollite.api.request("DELETE", `/keys/${id}`)).status).toBe(404);
  });
});

describe.concurrent("a key", () => {
  const listed = async (id: string) => (await pollite.api.all("/keys")).find((key) => key.id === id);

  test("is shown once, stored as a hash, and listed with its last use", async () => {
    const { id, key, api } = await newKey("Ann");
    const shown = { id, name: "Ann", podcastId: null, createdAt: expect.any(String), lastUsedAt: null };
    expect(await listed(id)).toEqual(shown);
    expect(JSON.stringify(await pollite.sql("select * from keys"))).not.toContain(key.slice(-20));

    await api.get("/status");
    const { lastUsedAt } = await listed(id);
    expect(Date.parse(lastUsedAt)).toBeGreaterThan(0);
    await eventually(async () => {
      await api.get("/status");
      expect((await listed(id)).lastUsedAt > lastUsedAt).toBe(true);
    });
  });

  test.each([
    [{}, "name"],
    [{ name: " " }, "name"],
    [{ name: "Ann", podcastId: UNKNOWN }, "podcastId"],
    [{ name: "Ann", write: true }, "write"],
  ])("is not made from %j", async (body, field) => {
    expect((await pollite.api.request("POST", "/keys", body)).body).toMatchObject({
      status: 400,
      errors: [{ field }],
    });
  });

  test("that is deleted while its request is open gets no reply but a 401", async () => {
    const { id, key } = await newKey("slow");
    const headers = { Authorization: `Bearer ${key}`, "Content-Type": "application/json" };
    const open = request(`${pollite.api.url}${RPC}/ListFeeds`, { method: "POST", headers });
    open.write("{");
    await eventually(async () => expect((await listed(id)).lastUsedAt).not.toBeNull());
    await pollite.api.delete(`/keys/${id}`);
    const [response] = await once(open.end("}"), "response");
    expect(response.statusCode).toBe(401);
    expect(JSON.parse((await response.toArray()).join(""))).toMatchObject({ code: "unauthenticated" });
  });

  test("that is deleted during a download of audio does not get the rest", async () => {
    const podcast = await pollite.api.addPodcast();
    const digest = await pollite.api.post(`/podcasts/${podcast.id}/digests`);
    await eventually(async () =>
      expect((await pollite.api.get(`/digests/${digest.id}`)).status).toBe("skipped"),
    );
    // More than the buffers of a connection hold.
    await plantAudio(pollite, digest.id, 64);
    const { id, key } = await newKey("listener");
    const headers = { Authorization: `Bearer ${key}` };
    const [response] = await once(
      request(`${pollite.api.url}/digests/${digest.id}/audio.mp3`, { headers }).end(),
      "response",
    );
    expect(response.statusCode).toBe(200);
    await pollite.api.delete(`/keys/${id}`);
    await expect(response.toArray()).rejects.toThrow("aborted");
  });

  test.skipIf(!postgresUrl)(`stops at once in another process, ${ON_POSTGRES}`, async () => {
    const second = await pollite.spawn("api", { PORT: `${await unusedPort()}` }).ready;
    const { id, key } = await newKey("everywhere");
    const api = new Api(second.api, key);
    expect((await api.request("GET", "/sources")).status).toBe(200);
    await pollite.api.delete(`/keys/${id}`);
    expect((await api.request("GET", "/sources")).status).toBe(401);
  });
});

describe.concurrent("the command", () => {
  test("adds, lists and removes a key", async () => {
    const added = await cli(API_KEY, "keys", "add", "Bo", "--podcast", "Otter Podcast", "--json");
    const api = new Api(pollite.api.url, added.json().key);
    expect(await api.all("/podcasts")).toMatchObject([{ id: own.podcast.id }]);
    expect((await cli(API_KEY, "keys")).stdout).toMatch(
      /^[\da-f]{8} +Bo +podcast otter podcast .* (ago|now)$/m,
    );
    expect(await cli(API_KEY, "keys", "remove", "bo")).toMatchObject({ code: 0 });
    expect((await api.request("GET", "/podcasts")).status).toBe(401);
  });

  test("reads with a podcast's key, and says why it cannot write", async () => {
    const [why, refresh] = await Promise.all([
      cli(onePodcast.key, "why", own.feed.id),
      cli(onePodcast.key, "refresh", own.feed.id),
    ]);
    expect(why).toMatchObject({ code: 0, stdout: expect.stringContaining("otter feed") });
    expect(refresh).toMatchObject({ code: 5, stderr: expect.stringContaining("This key is read-only") });
  });
});
