// biome-ignore-all lint/suspicious/noTemplateCurlyInString: that is how a manifest writes a variable
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { parse } from "yaml";
import { type Env, PolliteProcess } from "../support/process.ts";
import { useService } from "../support/service.ts";

const { pollite, publishers } = useService();

const send = (manifest: object, query = "") => pollite.api.post(`/manifest${query}`, manifest);
const changesOf = async (manifest: object, query = "") =>
  (await send(manifest, query)).changes.map(({ action, kind, fields }) =>
    [action, kind, ...fields].join(" "),
  );

async function command(args: string[], env: Env = {}) {
  const process = new PolliteProcess(args, { ...pollite.cliEnv, ...env });
  return { code: await process.exited, output: process.output };
}

async function apply(yaml: string, flags: string[] = [], env: Env = {}) {
  const file = join(process.env.TEST_SCRATCH as string, "pollite.yaml");
  await writeFile(file, yaml);
  return command(["apply", file, ...flags], env);
}

beforeEach(async () => void (await send({}, "?prune=true")));

test("a podcast's name is the same in both Unicode forms", async () => {
  const [composed, decomposed] = ["NFC", "NFD"].map((form) => "Café".normalize(form));
  const { id } = await pollite.api.addPodcast({ name: decomposed });
  const manifest = { podcasts: [{ name: composed }], searches: [{ name: "All", podcast: decomposed }] };
  expect(await changesOf(manifest)).toEqual(["create search"]);
  expect(await pollite.api.all("/searches")).toMatchObject([{ podcastId: id }]);
});

test("a file sets up an installation once, and its export changes nothing and has no secret", async () => {
  const [news, chat] = await publishers.hosts(2);
  const secrets = {
    FEED_TOKEN: "s3cr3t-header-77",
    KEY: "k9f3a1c7e5b2d8046",
    SLACK_URL: chat.url("/T0/hook"),
  };
  news.feed(`paid?token=${secrets.KEY}`);
  const yaml = `
podcasts:
  - { name: Morning, cron: "0 7 * * *", instructions: "Say $\${price}" }
sources:
  - url: ${news.url("/paid?token=${KEY}")}
    podcast: Morning
    headers: { Authorization: "Bearer \${FEED_TOKEN}", User-Agent: Ours }
webhooks:
  - { name: desk, url: "\${SLACK_URL}", format: slack, filter: acme, podcast: Morning }
searches:
  - { name: Acme, q: acme, podcast: Morning, includeCopies: false }
`;
  const first = await apply(yaml, ["--fetch"], secrets);
  expect(first).toMatchObject({ code: 0, output: expect.stringContaining("Created 4, updated 0") });
  expect(news.requests).toMatchObject([
    { status: 200, headers: { authorization: `Bearer ${secrets.FEED_TOKEN}` } },
  ]);
  const [podcast] = await pollite.api.all("/podcasts");
  expect(podcast.instructions).toBe("Say ${price}");
  expect(await pollite.api.all("/webhooks")).toMatchObject([
    { podcastId: podcast.id, url: secrets.SLACK_URL },
  ]);
  expect(await apply(yaml, ["--prune"], secrets)).toEqual({ code: 0, output: "Nothing to change." });

  const { output: exported } = await command(["export", "--format", "yaml"]);
  for (const secret of Object.values(secrets)) expect(exported + first.output).not.toContain(secret);
  expect(parse(exported).sources).toEqual([
    {
      url: expect.stringMatching(/paid\?token=\$\{\w+\}$/),
      podcast: "Morning",
      headers: { Authorization: expect.stringMatching(/^\$\{\w+\}$/), "User-Agent": "Ours" },
    },
  ]);
  expect(await apply(exported, ["--prune"])).toEqual({ code: 0, output: "Nothing to change." });
});

test("a mistake names its line, and nothing before it is applied", async () => {
  const yaml =
    "podcasts:\n  - name: A\nsources:\n  - url: a.invalid/rss\n    podcast: B\nwebhooks:\n  - url: mailto:ann@example.org";
  const { code, output } = await apply(yaml);
  expect(code).toBe(2);
  expect(output).toMatch(
    /line 5: sources.0.podcast: no podcast is named "B"\n.*line 7: webhooks.0.url: .*SMTP_URL/,
  );
  expect(await pollite.api.all("/podcasts")).toEqual([]);
});

test("pruning counts the articles that would go, and needs --yes where it cannot ask", async () => {
  const { id } = await pollite.api.addSource((await publishers.host()).feed("a", ["One", "Two"]));
  expect(await changesOf({ sources: [] })).toEqual([]);
  expect(await send({ sources: [] }, "?prune=true&dryRun=true")).toMatchObject({ deletedArticles: 2 });
  expect(await apply("sources:", ["--prune"])).toMatchObject({
    code: 2,
    output: expect.stringContaining("2 articles"),
  });
  expect(await pollite.api.titles(id)).toHaveLength(2);
  expect(await apply("sources:", ["--prune", "--yes"])).toMatchObject({ code: 0 });
  expect(await pollite.api.all("/sources")).toEqual([]);
});

test("a changed selector is an edit, a field that is left out is reset, and watches are told apart", async () => {
  const watch = (selector: string, more = {}) => ({
    url: "page.invalid",
    type: "website",
    enabled: false,
    selector,
    ...more,
  });
  await send({ sources: [watch(".a", { label: "A" }), watch(".b")] });
  const edited = { sources: [watch(".b"), watch(".c")] };
  expect(await changesOf(edited)).toEqual(["update source label selector"]);
  expect(await pollite.api.all("/sources")).toMatchObject([
    { selector: ".c", label: null },
    { selector: ".b" },
  ]);
  expect(await changesOf(edited, "?prune=true")).toEqual([]);
});

test("a source that has moved, or that its failures have disabled, is left as it is", async () => {
  const host = await publishers.host();
  const old = host.serve("/old", { status: 301, headers: { Location: host.feed("new") } });
  await pollite.api.addSource(old);
  await pollite.api.addSource(host.url("/none"), { maxFailures: 1 });
  expect(await pollite.api.all("/sources")).toMatchObject([{ url: host.url("/new") }, { enabled: false }]);
  expect(
    await changesOf({ sources: [{ url: old }, { url: host.url("/none"), maxFailures: 1 }] }, "?prune=true"),
  ).toEqual([]);
  await expect(send({ sources: [{ url: old }, { url: host.url("/new") }] })).rejects.toThrow(
    "sources.0.url: has moved",
  );
});

test("a webhook is known by its name, or else by its URL, and keeps its id through a new URL", async () => {
  const { changes } = await send({
    webhooks: [
      { url: "a.invalid", tag: "x" },
      { url: "a.invalid", tag: "y" },
    ],
  });
  expect(changes[0].secret).toMatch(/^whsec_/);
  const named = { name: "Desk", tag: "y", headers: { "X-Key": "1" } };
  expect(
    await changesOf({
      webhooks: [
        { url: "a.invalid", tag: "x" },
        { url: "a.invalid", ...named },
      ],
    }),
  ).toEqual(["update webhook name headers"]);
  expect(await changesOf({ webhooks: [{ url: "b.invalid", ...named }] })).toEqual(["update webhook url"]);
  expect(await pollite.api.get(`/webhooks/${changes[1].id}`)).toMatchObject({
    url: "https://b.invalid/",
    headers: { "X-Key": "[hidden]" },
  });
});

test("a name that two podcasts have is an error, in the file or in the installation", async () => {
  await expect(send({ podcasts: [{ name: "A" }, { name: "A" }] })).rejects.toThrow("podcasts.1: repeats");
  await Promise.all([pollite.api.addPodcast({ name: "A" }), pollite.api.addPodcast({ name: "A" })]);
  await expect(send({ podcasts: [{ name: "A" }] })).rejects.toThrow("2 podcasts are named");
  expect(await pollite.api.request("GET", "/manifest")).toMatchObject({ status: 409 });
});
