import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { DEFAULT_EVENTS } from "../../domain/webhooks/event.ts";
import { run } from "../cli/run.ts";
import { configured, mailServer } from "../support/configured.ts";
import { eventually } from "../support/eventually.ts";
import { page, rss } from "../support/feeds.ts";
import { headerOf } from "../support/mail-server.ts";
import { MAIN } from "../support/process.ts";
import { useService } from "../support/service.ts";
import { corpusFeeds, needingShared, sharedDir } from "../support/shared.ts";

const { pollite, publishers } = useService(configured);

const cli = (...args: string[]) => run(["webhooks", ...args], pollite.cliEnv);
const becomes = (id: string, fields: object) =>
  eventually(async () => expect(await pollite.api.get(`/webhooks/${id}`)).toMatchObject(fields));

/** An endpoint that takes everything, for a podcast of its own unless `fields` names one. */
async function subscribe(fields: object = {}, path = "/hook") {
  const receiver = await publishers.host();
  receiver.gate = () => ({ body: "ok" });
  const { id, podcastId, secret } = await pollite.api.post("/webhooks", {
    url: receiver.url(path),
    includeBackfill: true,
    ...("podcastId" in fields ? {} : { podcastId: (await pollite.api.addPodcast({ name: "Harbour" })).id }),
    ...fields,
  });
  /** What it has taken, once nothing is waiting. */
  const bodies = async () => {
    await becomes(id, { pending: 0 });
    return receiver.requests.filter(({ status }) => status === 200).map(({ body }) => JSON.parse(body));
  };
  const titles = async () => (await bodies()).map(({ data }) => data.title);
  return { id, podcastId, secret, receiver, bodies, titles };
}

const STORY = {
  title: "Acme recalls its rocket skates after a desert crash",
  link: "https://wire.example/skates",
};

describe.concurrent("an alert", () => {
  test("is set up by the three commands of the docs", async () => {
    const [slack, news, other] = await publishers.hosts(3);
    const docs = await readFile(new URL("../../docs/alerts.md", import.meta.url), "utf8");
    const commands = /```sh\n(.*?)```/s.exec(docs)?.[1] ?? "";
    expect(commands.match(/^pollite /gm)).toHaveLength(3);
    const script = commands
      .replace("https://news.example.com/feed.xml", news.feed("news", ["Acme in 1949"]))
      // Only a URL of Slack's own names its format.
      .replace('"$SLACK_URL"', "$& --format slack");
    await promisify(execFile)("sh", ["-ec", `pollite() { "$NODE" "$MAIN" "$@"; }\n${script}`], {
      env: {
        NODE: process.execPath,
        MAIN,
        ...pollite.cliEnv,
        SLACK_URL: slack.serve("/hook", { body: "ok" }),
      },
    });

    await pollite.api.addSource(other.feed("other", ["Acme in 1950"]), { tags: ["news"], label: "Other" });
    const advert = "<item><title>Buy Acme anvils</title><category>Sponsored</category></item>";
    news.serve("/news", { body: rss([STORY, "Rain"], `<title>Test feed</title>${advert}`) });
    other.feed("other", [STORY, "Acme sponsored a race"]);
    for (const { id } of await pollite.api.all("/sources?tag=news")) await pollite.api.poll(id);
    const { id } = (await pollite.api.all("/webhooks")).find(({ tag }) => tag === "news");
    await becomes(id, { pending: 0 });
    expect(slack.requests.map(({ body }) => JSON.parse(body).text.split("\n", 2))).toEqual([
      ["<https://example.com/|A test from Pollite>", "Pollite"],
      [`<${STORY.link}|${STORY.title}>`, "Test feed"],
      ["<https://example.org/Acme%20sponsored%20a%20race|Acme sponsored a race>", "Other"],
    ]);
    expect(slack.gapsMs()[1]).toBeGreaterThan(990);
  });

  test("is sent for a copy that matches where the first did not, and then for its updates alone", async () => {
    const { podcastId, bodies } = await subscribe({ filter: "-sponsored", includeCopies: false });
    const host = await publishers.host();
    const feed = (name: string, body: string) => host.feed(name, [{ ...STORY, body }]);
    const ids: Record<string, string> = {};
    for (const name of ["sponsored", "second", "third"])
      ids[name] = (await pollite.api.addSource(feed(name, name), { podcastId, label: name })).id;
    for (const name of ["third", "second"]) {
      feed(name, "Corrected");
      await pollite.api.poll(ids[name]);
    }
    expect(await bodies()).toMatchObject([
      { type: "article.created", data: { sourceLabel: "second", copyOf: expect.any(String) } },
      { type: "article.updated", data: { sourceLabel: "second" } },
    ]);
  });

  test("is sent once for copies that are committed at once", async () => {
    const { podcastId, titles } = await subscribe({ includeCopies: false });
    const everything = await subscribe({ podcastId });
    const hosts = await publishers.hosts(4);
    const allAsked = () =>
      eventually(() => expect(hosts.every(({ requests }) => requests.length > 0)).toBe(true));
    const body = rss([STORY]);
    const urls = hosts.map((host) => host.serve("/a", () => allAsked().then(() => ({ body }))));
    await Promise.all(urls.map((url) => pollite.api.addSource(url, { podcastId })));
    await eventually(async () => expect(await everything.titles()).toHaveLength(4));
    expect(await titles()).toEqual([STORY.title]);
  });

  test("comes once, with its sentence, when only the full text has the word", async () => {
    const { podcastId, bodies } = await subscribe({
      format: "discord",
      filter: "acme",
      includeBackfill: false,
    });
    const program = await subscribe({ podcastId, filter: "acme", includeBackfill: false });
    const host = await publishers.host();
    const item = (title: string) => ({
      title,
      link: host.serve(`/${title}`, {
        body: page(title).replace("</article>", "<p>Then Acme sued the port.</p></article>"),
      }),
    });
    const source = await pollite.api.addSource(host.feed("a", [item("Old")]), { podcastId, fullText: true });
    for (const title of ["New", "New!"]) {
      host.feed("a", [{ ...item("New"), guid: "New", title }, item("Old")]);
      await pollite.api.poll(source.id);
      await eventually(async () =>
        expect(await pollite.api.articles(source.id)).toMatchObject(
          Array(2).fill({ fullTextStatus: "done" }),
        ),
      );
    }
    expect(await bodies()).toMatchObject([
      { embeds: [{ title: "New", description: "Then **Acme** sued the port." }] },
    ]);
    expect((await program.bodies()).map(({ type }) => type)).toEqual([
      "article.created",
      "article.updated",
      "article.updated",
    ]);
  });

  test("comes for each selector of a page that has found nothing so far and then finds something", async () => {
    const { podcastId, titles } = await subscribe({ includeBackfill: false, includeCopies: false });
    const host = await publishers.host();
    const serve = (html: string) =>
      host.serve("/shop", { body: page("Shop").replace("</article>", `${html}</article>`) });
    const ids: string[] = [];
    for (const selector of [".buy", ".sale"])
      ids.push((await pollite.api.addSource(serve(""), { podcastId, type: "website", selector })).id);
    serve('<a class="buy">Buy</a><p class="sale">Half price</p>');
    for (const id of ids) await pollite.api.poll(id);
    expect(await titles()).toHaveLength(2);
  });

  test("is sent once for a story that several podcasts hold", async () => {
    const { titles } = await subscribe({ podcastId: null, tag: "held-twice", includeCopies: false });
    const host = await publishers.host();
    for (const name of ["a", "b", "c"]) {
      const podcastId = name === "b" ? null : (await pollite.api.addPodcast()).id;
      await pollite.api.addSource(host.feed(name, [`Only in ${name}`, STORY]), {
        podcastId,
        tags: ["held-twice"],
      });
    }
    expect(await titles()).toEqual([STORY.title, "Only in a", "Only in b", "Only in c"]);
  });

  test("lists 80 matches in a few messages", async () => {
    const { podcastId, bodies } = await subscribe({ format: "slack", filter: "acme" });
    const headlines = Array.from({ length: 80 }, (_, index) => `Acme story ${index}`);
    await pollite.api.addSource((await publishers.host()).feed("a", headlines), { podcastId });
    const texts = (await bodies()).map(({ text }) => text);
    expect(texts.length).toBeLessThan(4);
    expect(texts.join().match(/(?<=\|)Acme story \d+(?=>)/g)).toEqual(headlines.toReversed());
  });

  test("is rolled up while other events pass, and is found by its name", async () => {
    const { id, podcastId, receiver } = await subscribe({
      format: "ntfy",
      name: "Hourly",
      rollUpMinutes: 60,
    });
    const host = await publishers.host();
    for (const name of ["a", "b"]) await pollite.api.addSource(host.feed(name), { podcastId });
    await pollite.api.addSource(host.serve("/gone", { status: 410 }), { podcastId, label: "Gone" });
    await becomes(id, { pending: 2, lastDeliveredAt: expect.any(String) });
    expect((await cli("edit", "hourly", "--roll-up", "3s")).stdout).toMatch(/Roll-up +3s/);
    await becomes(id, { pending: 0, rollUpMinutes: 0.05 });
    expect(receiver.requests.map(({ headers }) => headers.title)).toEqual([
      "Source disabled: Gone",
      "2 articles",
    ]);
    const taken = await pollite.api.request("POST", "/webhooks", { url: receiver.url("/"), name: "HOURLY" });
    expect([taken.status, taken.body.detail]).toEqual([409, expect.stringContaining("HOURLY")]);
  });

  test("is sent for a copy when the first was set aside, which is then not sent again", async () => {
    const { id, podcastId, receiver, bodies } = await subscribe({ includeCopies: false });
    receiver.gate = () => ({ status: receiver.requests.length === 1 ? 413 : 200 });
    const host = await publishers.host();
    for (const label of ["first", "second"])
      await pollite.api.addSource(host.feed(label, [STORY]), { podcastId, label });
    await becomes(id, { pending: 0, failedEvents: 1 });
    expect((await cli("failed", id)).stdout).toMatch(/article.created .* Acme recalls .* 413/);
    expect((await cli("resend", id)).stdout).toContain("1 event");
    expect(await bodies()).toMatchObject([{ data: { sourceLabel: "second" } }]);
  });

  test("waits only if it matches while the receiver is gone, and an edit of the filter applies to it", async () => {
    const { id, podcastId, receiver, titles } = await subscribe({ filter: "acme" });
    receiver.gate = () => ({ status: 410 });
    const host = await publishers.host();
    await pollite.api.addSource(host.feed("a", ["Acme boats", "Rain", "Acme anvils"]), { podcastId });
    await becomes(id, { pending: 2, disabledAt: expect.any(String) });
    receiver.gate = () => ({});
    await pollite.api.patch(`/webhooks/${id}`, { filter: "acme -anvils" });
    expect(await titles()).toEqual(["Acme boats"]);
  });

  test("steps past an event that cannot be filtered", async () => {
    const { id, podcastId, titles } = await subscribe({ filter: "acme" });
    await pollite.sql("insert into deliveries (webhook_id, body) values ($1, '{}')", [id]);
    await pollite.api.addSource((await publishers.host()).feed("a", ["Acme"]), { podcastId });
    expect(await titles()).toEqual(["Acme"]);
    await becomes(id, { failedEvents: 1 });
  });

  test("that is not about an article passes the filter, and has the tag if one of its sources does", async () => {
    const { podcastId, bodies } = await subscribe({ format: "discord", filter: "nothing", tag: "sea" });
    const noTrials = await subscribe({ podcastId, includeTrials: false, events: ["digest.completed"] });
    const otherTag = await subscribe({ podcastId, tag: "land" });
    const host = await publishers.host();
    const untagged = await pollite.api.addSource(host.feed("untagged"), { podcastId });
    const tagged = await pollite.api.addSource(host.feed("tagged"), {
      podcastId,
      tags: ["sea"],
      label: "Sea",
    });
    for (const consume of [false, true]) {
      const { id } = await pollite.api.post(`/podcasts/${podcastId}/digests`, { consume });
      await eventually(async () =>
        expect((await pollite.api.get(`/digests/${id}`)).status).toBe("completed"),
      );
    }
    for (const [{ id }, status] of [
      [untagged, 410],
      [tagged, 410],
      [tagged, 429],
    ]) {
      host.gate = () => ({ status });
      await pollite.api.poll(id);
    }
    expect((await bodies()).map(({ embeds }) => embeds[0].title)).toEqual([
      "Trial digest: Harbour",
      "Digest: Harbour",
      "Source disabled: Sea",
      `Host paused: ${host.address}`,
    ]);
    expect(await noTrials.bodies()).toMatchObject([{ data: { consume: true } }]);
    expect(await otherTag.bodies()).toEqual([]);
  });

  test("tells ntfy each change of a page, though copies are left out", async () => {
    const { id, podcastId, receiver } = await subscribe({ format: "ntfy", includeCopies: false });
    const host = await publishers.host();
    const serve = (text: string) =>
      host.serve("/shop", { body: page("Welcome").replace("</article>", `<p>${text}</p></article>`) });
    const source = await pollite.api.addSource(serve("In stock"), {
      podcastId,
      type: "website",
      selector: "article",
    });
    serve("Sold out");
    await pollite.api.poll(source.id);
    await becomes(id, { pending: 0 });
    expect(receiver.requests).toMatchObject([
      { headers: { title: "Harbour" } },
      { headers: { title: "Changed: Harbour" }, body: "Harbour\n− In stock\n+ Sold out" },
    ]);
  });

  test("waits as long as Discord's 429 asks", async () => {
    const { podcastId, receiver, bodies } = await subscribe({ format: "discord" });
    receiver.gate = () => (receiver.requests.length > 1 ? {} : { status: 429, body: '{"retry_after": 2.5}' });
    await pollite.api.addSource((await publishers.host()).feed("a"), { podcastId });
    expect(await bodies()).toHaveLength(1);
    expect(receiver.shortestGapMs()).toBeGreaterThan(2490);
  });

  test("shows its URL and headers nowhere, though the receiver repeats them", async () => {
    const { id, podcastId, receiver } = await subscribe(
      {
        format: "slack",
        headers: { "X-Key": "token-of-the-header" },
      },
      "/services/token-of-the-url",
    );
    receiver.gate = ({ path, headers }) => ({ status: 403, body: `No ${path} for ${headers["x-key"]}` });
    await pollite.api.addSource((await publishers.host()).feed("a"), { podcastId });
    const answer = "No [hidden] for [hidden]";
    await becomes(id, { lastError: expect.stringContaining(answer), headers: { "X-Key": "[hidden]" } });

    const [tested, missing, ...others] = await Promise.all([
      cli("test", id, "--json"),
      cli("show", receiver.url("/token-of-another-url")),
      cli(),
      run(["doctor"], pollite.cliEnv),
    ]);
    expect(tested.json()).toEqual({
      delivered: false,
      status: 403,
      answer,
      error: expect.stringContaining("403"),
    });
    expect([tested.code, missing.code]).toEqual([6, 3]);
    for (const { stdout } of others) expect(stdout).toContain(answer);
    const history = await pollite.temporal.workflow.getHandle(`webhook/${id}`).fetchHistory();
    const payloads = JSON.stringify(history).replace(/(?<="data":")[^"]+/g, atob);
    expect(payloads).toContain(`"${id}"`);
    const logged = pollite.process.logged("delivery failed");
    expect(logged).toContainEqual(expect.objectContaining({ webhook: id }));
    expect(JSON.stringify([missing, others, payloads, logged])).not.toContain("token-of");
  });

  test("gets the default events again after --clear events", async () => {
    const { id } = await subscribe({ tag: "none", events: ["source.disabled"] });
    expect((await cli("edit", id, "--clear", "events", "--json")).json().events).toEqual(DEFAULT_EVENTS);
  });

  test("is edited from the command line, and keeps its headers only on its host", async () => {
    const { id, secret, receiver } = await subscribe({ headers: { A: "1" }, tag: "x", includeCopies: false });
    const flags = ["--format", "summary", "--header", "B: 2", "--clear", "tag", "--no-trials", "--json"];
    expect((await cli("edit", id.slice(-8), ...flags)).json()).toMatchObject({
      tag: null,
      includeBackfill: true,
      includeCopies: false,
      includeTrials: false,
    });
    expect(await pollite.api.post(`/webhooks/${id}/test`)).toEqual({
      delivered: true,
      status: 200,
      answer: "ok",
      error: null,
    });
    const [{ body, headers }] = receiver.requests;
    expect(headers).toMatchObject({ a: "1", b: "2" });
    expect(new Webhook(secret).verify(body, headers as never)).toMatchObject({ test: true });
    expect(body).not.toContain("contentHtml");

    const outsideTheGuard = await publishers.host("127.0.0.1");
    expect((await cli("edit", id, "--url", outsideTheGuard.url("/"))).stderr).toContain(
      "dropped the headers",
    );
    expect((await pollite.api.post(`/webhooks/${id}/test`)).error).toContain("ALLOW_PRIVATE_NETWORKS");
    expect(outsideTheGuard.connections).toBe(0);
    await cli("remove", id);
    expect((await pollite.api.request("POST", `/webhooks/${id}/test`)).status).toBe(404);
  });

  test.for([
    [{ filter: "acme AND (" }, /filter.*character/],
    [{ format: "teams" }, /format/],
    [{ format: "email" }, /format.*mailto/],
    [{ url: "mailto:ann@example.org", format: "slack" }, /format.*email/],
    [{ url: "mailto:ann" }, /url.*not a mail address/],
    [{ rollUpMinutes: 60 }, /rollUpMinutes.*chats and mail/],
    [{ format: "slack", rollUpMinutes: 0 }, /rollUpMinutes/],
    [{ headers: { "Webhook-Id": "1" } }, /Pollite's own/],
    [{ headers: { A: "1\r\nB: 2" } }, /line break/],
  ] as const)("with %j is refused", async ([fields, cause]) => {
    const { status, body } = await pollite.api.request("POST", "/webhooks", {
      url: "http://127.1.0.1/",
      ...fields,
    });
    expect([status, body.detail]).toEqual([400, expect.stringMatching(cause)]);
  });
});

describe.concurrent("a mail", () => {
  /** `publish` adds an article to a feed that the mailboxes follow. */
  async function mailTo(...addresses: string[]) {
    const host = await publishers.host();
    const { id: podcastId } = await pollite.api.addPodcast();
    const webhook = (await cli("add", `mailto:${addresses}`, "--podcast", podcastId, "--json")).json();
    const source = await pollite.api.addSource(host.feed("a", ["Backfill"]), { podcastId, label: "News" });
    const publish = (title: string) => {
      host.feed("a", [title]);
      return pollite.api.poll(source.id);
    };
    return { ...webhook, publish };
  }

  test("reaches each recipient alone, and keeps its Message-ID when a 4xx has it retried", async () => {
    const [ann, bo] = ["ann@a.example", "bo@a.example"];
    const { id, publish, ...webhook } = await mailTo(ann, bo);
    expect(webhook).toMatchObject({ format: "email", includeBackfill: false, includeCopies: false });
    mailServer.answers[ann] = mailServer.answers[bo] = { toData: "451 later" };
    await publish("Ferry");
    await becomes(id, {
      lastError: expect.stringContaining("451 later"),
      failures: expect.toSatisfy((count) => count > 0),
    });
    mailServer.answers[ann] = mailServer.answers[bo] = {};
    await becomes(id, { pending: 0, failedEvents: 0 });
    expect([mailServer.taken(ann), mailServer.taken(bo)]).toEqual([["Ferry (News)"], ["Ferry (News)"]]);
    const offers = mailServer.offered.filter(({ to }) => to === ann).map(({ raw }) => raw);
    expect(new Set(offers.map((raw) => headerOf(raw, "Message-ID")))).toEqual(
      new Set([expect.stringMatching(/@example.org>$/)]),
    );
    expect(offers.join()).not.toContain(bo);
  });

  test("that one recipient refuses and another defers reaches the third at once, and nobody twice", async () => {
    const [unknown, full, fine] = ["unknown@b.example", "full@b.example", "fine@b.example"];
    const { id, publish } = await mailTo(unknown, full, fine);
    mailServer.answers[unknown] = { toRecipient: "550 no such user" };
    mailServer.answers[full] = { toRecipient: "452 mailbox full" };
    expect(await pollite.api.post(`/webhooks/${id}/test`)).toMatchObject({ delivered: false, status: 550 });
    for (const title of ["One", "Two"]) await publish(title);
    await eventually(() => expect(mailServer.taken(fine)).toHaveLength(3));
    mailServer.answers[full] = {};
    await becomes(id, { pending: 0, failedEvents: 2, lastError: expect.stringContaining(unknown) });
    mailServer.answers[unknown] = {};
    await cli("resend", id);
    await becomes(id, { pending: 0, failedEvents: 0 });
    const both = ["One (News)", "Two (News)"];
    expect([unknown, full, fine].map((to) => mailServer.taken(to).sort())).toEqual([
      both,
      both,
      ["A test from Pollite", ...both],
    ]);
  });
});

describe.skipIf(!sharedDir)(needingShared("on real feeds"), () => {
  const QUERIES = [
    "title:the OR category:s* OR author:j*",
    "new* NOT (apple OR google)",
    '"of the" -"in the"',
    "url:.com/",
    "-the -und -de -title:a*",
    "記事",
  ];
  const named = (articles: { sourceLabel: string; guid: string; title: string }[]) =>
    articles.map(({ sourceLabel, guid, title }) => `${sourceLabel} ${guid} ${title}`).sort();

  test("search, a source's filter and a webhook's filter choose the same articles", async () => {
    const sample = corpusFeeds()
      .filter(({ bytes, expected }) => expected !== null && bytes.length < 60_000)
      .filter(({ expected }, index) => index % 10 === 0 || JSON.stringify(expected).includes("記事"));
    const webhooks = await Promise.all(
      QUERIES.map((filter) => subscribe({ podcastId: null, tag: "unfiltered", format: "summary", filter })),
    );
    const variants = [{ tags: ["unfiltered"] }, ...QUERIES.map((filter) => ({ tags: [filter], filter }))];
    await pLimit(4).map(sample, async ({ name, bytes }) => {
      const host = await publishers.host();
      for (const [index, fields] of variants.entries())
        await pollite.api.addSource(host.serve(`/feed?${index}`, { body: bytes }), {
          label: name,
          ...fields,
        });
    });

    const stored = await pollite.api.all("/articles?tag=unfiltered");
    for (const [index, q] of QUERIES.entries()) {
      const sent = named((await webhooks[index].bodies()).map(({ data }) => data));
      expect(sent.length, q).toBeGreaterThan(0);
      expect(sent.length, q).toBeLessThan(stored.length);
      expect(named(await pollite.api.all(`/articles?${new URLSearchParams({ tag: q })}`)), q).toEqual(sent);
      const search = `/articles?${new URLSearchParams({ tag: "unfiltered", q })}`;
      await eventually(async () => expect(named(await pollite.api.all(search)), q).toEqual(sent));
    }
  });
});
