import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isHidden } from "../../domain/secrets/hide.ts";
import { type Credentials, KnownSecrets, secretsOfSource } from "../../domain/secrets/known.ts";
import { concealed, revealed } from "../../domain/secrets/originals.ts";
import { concealedEvent, withUncutSecrets } from "../../domain/secrets/rows.ts";
import { diffWords } from "../../domain/watching/diff.ts";

const TOKEN = "7c1f9e42b8d04a6f93e5a1c8";
const UUID = "0193a5c2-7b1e-7c3d-9f00-5a6b7c8d9e0f";
const SITE = "https://example.org";

function knowing(...sources: Partial<Credentials>[]) {
  const known = new KnownSecrets();
  for (const source of sources)
    for (const secret of secretsOfSource({
      id: "own",
      url: SITE,
      headers: null,
      urlIsPublic: false,
      ...source,
    }))
      known.add(secret);
  return known;
}

const hiderOf = (source: Partial<Credentials>) => knowing(source).hiderFor(["own"]);

describe("in a source's URL", () => {
  test.each([
    [`/private/${TOKEN}/feed`, "/private/[hidden]/feed"],
    [`/feeds/${UUID}.xml`, "/feeds/[hidden].xml"],
    ["/a/Zx8-Qw_3kLp9TvB2mN4s/feed", "/a/[hidden]/feed"],
    ["/a/qzkxvhwpmtrbnlgd/feed", "/a/[hidden]/feed"],
    ["/a/4815162342108151/feed", "/a/[hidden]/feed"],
    ["/feed;jsessionid=abc123?page=2", "/feed;jsessionid=[hidden]?page=2"],
    ["/feed?user=ann&pw=abc", "/feed?user=ann&pw=[hidden]"],
    ["/feed?tokens[0]=abc", "/feed?tokens[0]=[hidden]"],
    ["/app#/news?access_token=abc&view=list", "/app#/news?access_token=[hidden]&view=list"],
    ["/feed?page=2&token=abc&x=1", "/feed?page=2&token=[hidden]&x=1"],
    ["/feed?user[token]=abc", "/feed?user[token]=[hidden]"],
    ["/feed?user%5Btoken%5D=abc", "/feed?user%5Btoken%5D=[hidden]"],
    ["/feed?auth[user]=ann&X-Amz-Signature=a%2Bb", "/feed?auth[user]=[hidden]&X-Amz-Signature=[hidden]"],
    ["/feed?u=9d2e77a0c4b1486f8e35", "/feed?u=[hidden]"],
    [`/feed?${TOKEN}`, "/feed?[hidden]"],
    [
      "/proxy?url=https%3A%2F%2Fa.example%2F%3Fkey%3Dabc",
      "/proxy?url=https%3A%2F%2Fa.example%2F%3Fkey%3D[hidden]",
    ],
  ])("%s is shown as %s", (path, shown) => {
    expect(hiderOf({ url: SITE + path })(SITE + path)).toBe(SITE + shown);
    expect(isHidden(SITE + shown) && isHidden(encodeURI(SITE + shown))).toBe(true);
  });

  test.each([
    "https://www.youtube.com/feeds/videos.xml?channel_id=UC_x5XG1OV2P6uZZ5FSM9Ttw",
    `${SITE}/?feed=rss2&author=ann&keyword=tides`,
    `${SITE}/category/artificial-intelligence-and-machine-learning/feed`,
    `${SITE}/bundesverfassungsgericht/RSSNewsfeed_Pressemitteilungen.xml`,
    `${SITE}/2024-01-15-12-30-45/world-news-12345678/TheDailyShowWithJonStewart`,
    `${SITE}/rss/search?q=climate+change+policy+europe&ceid=US:en`,
    `${SITE}/${encodeURIComponent("новости-науки-и-техники")}/${encodeURIComponent("日本語のニュースと天気予報のフィードです")}`,
  ])("%s holds no secret", (url) => expect(hiderOf({ url })(url)).toBe(url));

  test("a token is known apart from the words around it", () => {
    expect(hiderOf({ url: `${SITE}/members-${TOKEN}.rss` })(`/episodes/${TOKEN}/1`)).toBe(
      "/episodes/[hidden]/1",
    );
  });

  test("a public URL hides nothing, though the source's headers still do", () => {
    const url = `${SITE}/${TOKEN}?key=abc`;
    const hide = hiderOf({ url, urlIsPublic: true, headers: { "X-Key": UUID } });
    expect(hide(`${url} ${UUID}`)).toBe(`${url} [hidden]`);
  });
});

describe("of a source's headers", () => {
  test.each([
    [{ "X-Key": TOKEN }, TOKEN],
    [{ Authorization: `Bearer ${TOKEN}` }, TOKEN],
    [{ Authorization: `Token token="${TOKEN}", v=1` }, TOKEN],
    [{ Cookie: `theme=dark; session=${TOKEN}` }, TOKEN],
    [{ Authorization: `Basic ${btoa("ann:correct horse: battery")}` }, "correct+horse%3A+battery"],
    [{ Authorization: `Basic ${btoa(`${TOKEN}:`)}` }, TOKEN],
  ])("%j hides %s", (headers, secret) => expect(hiderOf({ headers })(`(${secret})`)).toBe("([hidden])"));

  test("an ordinary header, and a short value, hide nothing", () => {
    const headers = {
      "User-Agent": "Mozilla/5.0",
      Accept: "application/rss+xml",
      Referer: SITE,
      "X-Key": "tide",
    };
    const text = Object.values(headers).join(" ");
    expect(hiderOf({ headers })(text)).toBe(text);
  });

  test("a short password is hidden only in a URL", () => {
    const hide = hiderOf({ headers: { Authorization: `Basic ${btoa("ann:tide")}` } });
    expect(hide("The tide: https://ann:tide@example.org/")).toBe(
      "The tide: https://ann:[hidden]@example.org/",
    );
  });
});

describe("in other text", () => {
  const hide = hiderOf({ url: `${SITE}/${TOKEN}?key=1` });

  test.each([
    [`Key ${TOKEN.toUpperCase()}.`, "Key [hidden]."],
    [`${TOKEN.slice(0, 9)}<wbr>${TOKEN.slice(9, 15)}&shy;${TOKEN.slice(15)}`, "[hidden]"],
    [`İ &amp; %C3%A9 ${TOKEN}${TOKEN} 100%`, "İ &amp; %C3%A9 [hidden][hidden] 100%"],
    [`Cut at ${TOKEN.slice(0, 14)}…`, "Cut at [hidden]…"],
    ["Chapter 1, ?key=12, ?monkey=1, ?a=b&amp;key=1", "Chapter 1, ?key=12, ?monkey=1, ?a=b&amp;key=[hidden]"],
    [
      "https://video.example/play?token=the-publishers-own",
      "https://video.example/play?token=the-publishers-own",
    ],
  ])("%s is shown as %s", (text, shown) => expect(hide(text)).toBe(shown));

  test("a secret is hidden however it is spelt, and the text around it stays", () => {
    const each = (write: (code: number) => string) => (text: string) =>
      [...text].map((character) => write(character.charCodeAt(0))).join("");
    const spellings = fc.constantFrom<(text: string) => string>(
      (text) => text,
      (text) => text.toUpperCase(),
      encodeURIComponent,
      (text) => encodeURIComponent(encodeURIComponent(text)),
      (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;"),
      (text) => text.replaceAll("/", "\\/"),
      each((code) => `%${code.toString(16)}`),
      each((code) => `&#${code};`),
      each((code) => `&amp;#x${code.toString(16)};`),
    );
    const secrets = fc.stringMatching(/^begin[\w +/=&<"'.~:@-]{2,30}finish$/);
    const around = fc.string({ unit: fc.constantFrom("é", "İ", "%2F", "&lt;", " ", "+", "😀", "\\_", "x") });
    const property = fc.property(secrets, spellings, around, around, (secret, spell, before, after) => {
      const hide = hiderOf({ url: `${SITE}/?token=${encodeURIComponent(secret)}` });
      const shown = hide(`${before} ${spell(secret)} ${after}`);
      expect(shown).toBe(`${before} [hidden] ${after}`);
      expect(hide(shown)).toBe(shown);
    });
    fc.assert(property, { seed: 20, numRuns: 500 });
  });
});

describe("in another source's text", () => {
  const url = `${SITE}/${TOKEN}?key=entertainment&pass=1`;

  test("a secret is hidden, unless it could be there by chance", () => {
    expect(knowing({ url }).hiderFor(["other"])(`Entertainment: ${url}`)).toBe(
      `Entertainment: ${SITE}/[hidden]?key=[hidden]&pass=1`,
    );
  });

  test("a value is shown once every source that has it says that it is public", () => {
    const shown = (...sources: Partial<Credentials>[]) => knowing(...sources).hiderFor(["other"])(TOKEN);
    expect(shown({ url }, { url, urlIsPublic: true })).toBe(TOKEN);
    expect(shown({ url, id: "private" }, { url, urlIsPublic: true })).toBe("[hidden]");
    expect(knowing({ url, id: "private" }, { url, urlIsPublic: true }).hiderFor(["own"])(url)).toBe(url);
  });
});

test("a page's change hides a secret that the marks of its changed words would cut", () => {
  const hide = hiderOf({ url: `${SITE}/?token=tide-4417-kq9` });
  const edits = ["tide-4418-kq9 owes 1", "tide-4417-kq9 owes 2"].map((after) => ({
    under: null,
    parts: diffWords("tide-4417-kq9 owes 1", after),
  }));
  const { change } = concealed({ change: withUncutSecrets({ edits }, hide) }, hide);
  expect(change.edits.map(({ parts }) => parts.map(({ text }) => text))).toEqual([
    ["[hidden] owes 1", "tide-4418-kq9 owes 1"],
    ["[hidden] owes ", "1", "2"],
  ]);
});

test("a row is revealed as it was before it was concealed, however often, and keeps its ids", () => {
  const row = {
    podcastId: UUID,
    title: `${TOKEN} ${UUID}`,
    at: new Date(0),
    links: [{ url: UUID }],
    author: "Ann",
  };
  const once = concealed(row, hiderOf({ url: `${SITE}/${TOKEN}` }));
  const { originals, ...shown } = concealed(once, hiderOf({ url: `${SITE}/${UUID}` }));
  expect(shown).toEqual({ ...row, title: "[hidden] [hidden]", links: [{ url: "[hidden]" }] });
  expect(revealed({ ...shown, originals })).toEqual(row);
  expect(concealed(row, hiderOf({}))).toEqual({ ...row, originals: null });
});

test("a watched value is hidden even if its name is that of an id", () => {
  const { values } = concealed({ values: { sessionId: TOKEN } }, hiderOf({ url: `${SITE}/${TOKEN}` }));
  expect(values).toEqual({ sessionId: "[hidden]" });
});

test("an event that was queued before its secret was known loses it, and a digest's keeps no dead link", () => {
  const known = knowing({ url: `${SITE}/${TOKEN}/feed` });
  const sent = (type: string, data: object) =>
    JSON.parse(concealedEvent(JSON.stringify({ type, data }), known)).data;
  expect(sent("article.created", { sourceId: "other", values: { key: TOKEN } }).values).toEqual({
    key: "[hidden]",
  });
  expect(sent("digest.completed", { text: `[Story](${SITE}/${TOKEN}/1)` }).text).toBe("Story");
  expect(sent("host.paused", { pauseReason: `No ${TOKEN}` }).pauseReason).toBe("No [hidden]");
});
