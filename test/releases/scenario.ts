import { eventually, sleep } from "../support/eventually.ts";
import { page, rss } from "../support/feeds.ts";
import { Hub } from "../support/hub.ts";
import type { Pollite } from "../support/pollite.ts";
import type { Publishers } from "../support/publishers.ts";

/** So that no source comes due, and no article ages out, in the years for which the record is tested. */
const NEVER_DUE = { pollIntervalMinutes: 1e9 };
const CENTURY_DAYS = 36_500;
export const BATCH_ABOVE_HOSTS = 3;

/** The settings of an LLM that refuses its first call. */
export async function hesitantLlm(publishers: Publishers) {
  const server = await publishers.host();
  const body = JSON.stringify({
    choices: [{ finish_reason: "stop", message: { content: "The ferry is late [1]." } }],
    usage: { prompt_tokens: 200, completion_tokens: 100 },
  });
  server.serve("/chat/completions", (_, nth) =>
    nth === 1 ? { status: 429 } : { headers: { "Content-Type": "application/json" }, body },
  );
  return {
    "base-url": server.url(""),
    model: "mock",
    "input-cents-per-mtok": 10,
    "output-cents-per-mtok": 20,
  };
}

/** Runs every workflow down its main branches and fills every table. Gives the paths whose replies must last. */
export async function liveThrough(pollite: Pollite, publishers: Publishers) {
  const { api, temporal } = pollite;
  const [feeds, site, busy, waiting, paused, receiver] = await publishers.hosts(6);
  const podcast = await api.addPodcast({
    name: "Harbour",
    topic: "ferries",
    maxArticleAgeDays: CENTURY_DAYS,
    targetWords: 80,
    audio: true,
    filter: "NOT sponsored",
  });
  const hook = receiver.serve("/hook", (_, nth) => ({ status: nth === 1 ? 500 : 204 }));
  await api.post("/webhooks", { url: hook, podcastId: podcast.id });
  await api.post("/webhooks", {
    url: receiver.serve("/slack", { body: "ok" }),
    format: "slack",
    filter: "ferry OR title:harbour*",
    includeCopies: false,
    headers: { "X-Token": "example" },
  });
  await api.post("/webhooks", { url: receiver.serve("/small", { status: 413 }), tag: "news" });

  const fields = {
    ...NEVER_DUE,
    podcastId: podcast.id,
    pollDelaySeconds: 1,
    tags: ["news", "港"],
    headers: { "X-Token": "example" },
  };
  const items = [{ title: "Ferry delayed", link: site.serve("/story", { body: page("The ferry is late") }) }];
  const feed = await api.addSource(feeds.feed("a", items, { headers: { ETag: '"1"' } }), {
    ...fields,
    fullText: true,
  });
  await api.poll(feed.id);
  await api.addSource(site.serve("/", { body: page("Notices") }), { ...NEVER_DUE, type: "website" });
  await api.addSource(feeds.url("/missing"), { ...NEVER_DUE, maxFailures: 0, maxBackoffHours: 3 });
  await api.delete(`/sources/${(await api.addSource(feeds.feed("deleted"), NEVER_DUE)).id}`);
  await api.post("/sources/preview", { url: feeds.feed("preview") });

  await pollInBatches(pollite, publishers);
  await takePushes(pollite, publishers);
  await keepSecrets(pollite, publishers);
  const briefing = await watchForBriefing(pollite, publishers);

  // A tick starts two host workflows for one slot, and a refresh takes the second out of that backlog.
  const slow = await api.addIdleSource(busy.serve("/a", { body: rss(["Slow"]), delayMs: 6000 }));
  const behind = await api.addIdleSource(waiting.feed("a"));
  for (const { id } of [slow, behind]) {
    await pollite.sql("update sources set last_polled = now(), next_poll_at = now() where id = $1", [id]);
    await sleep(2000);
  }
  await api.poll(behind.id);

  // This workflow's sleep is cut short once, and is still running in the record.
  const held = await api.addSource(paused.feed("a"), NEVER_DUE);
  await api.patch(`/hosts/${paused.address}`, { pausedUntil: "2998-01-01T00:00:00Z", minDelaySeconds: 5 });
  await api.refresh([held.id]);
  await sleep(1000);
  await api.patch(`/hosts/${paused.address}`, { pausedUntil: "2999-01-01T00:00:00Z" });

  await eventually(async () => {
    if ((await api.get("/status")).queued !== 1 || (await api.source(slow.id)).lastFetchedAt === null)
      throw new Error("busy");
  });
  for (const _ of ["completed after a retry", "skipped"]) {
    const { id } = await api.post(`/podcasts/${podcast.id}/digests`);
    await eventually(() => temporal.workflow.getHandle(`digest/${id}`).result());
  }
  const draft = await api.post(`/podcasts/${briefing.id}/digests`);
  await eventually(() => temporal.workflow.getHandle(`digest/${draft.id}`).result());
  await api.patch(`/podcasts/${podcast.id}`, { cron: "0 7 1 1 *", timezone: "Europe/Oslo" });
  await sleep(2000);
  for await (const { scheduleId, action } of temporal.schedule.list()) {
    if (action?.workflowType === "scheduledDigestWorkflow")
      await temporal.schedule.getHandle(scheduleId).trigger();
  }
  await temporal.workflow.getHandle((await api.post("/cleanup")).workflowId).result();
  await sleep(4000);

  const podcastPaths = ["", "/digests"].map((rest) => `/podcasts/${podcast.id}${rest}`);
  return [
    "/sources",
    "/articles",
    "/articles?q=ferry",
    "/hosts",
    "/webhooks",
    "/keys",
    "/searches",
    `/podcasts/${briefing.id}/digests?status=draft`,
    "/articles?includeCopies=false",
    `/sources/${feed.id}/polls`,
    ...podcastPaths,
  ];
}

/** Small hosts that carry one article, and another that a filter leaves out: by a refresh, then by a tick. */
async function pollInBatches(pollite: Pollite, publishers: Publishers) {
  const { api } = pollite;
  const items = [{ title: "The harbour wall is mended", link: "https://news.example/wall" }, "Sponsored"];
  const hosts = await publishers.hosts(BATCH_ABOVE_HOSTS + 1);
  const fields = { filter: "-sponsored", pollDelaySeconds: 0.2 };
  const urls = [...hosts.map((host) => host.feed("a", items)), hosts[0].feed("b")];
  const ids = (await Promise.all(urls.map((url) => api.addIdleSource(url, fields)))).map(({ id }) => id);
  await api.post("/sources/refresh", { ids, wait: true });
  await sleep(2000);
  await pollite.sql("update sources set next_poll_at = now() where id = any($1)", [ids]);
  await eventually(async () => {
    for (const id of ids) if ((await api.polls(id)).length < 2) throw new Error("not polled again");
  });
}

/** A feed repeats the token of its URL, and a worker searches the older text for it. */
async function keepSecrets(pollite: Pollite, publishers: Publishers) {
  const host = await publishers.host();
  const token = "k7Qx2mVb9TzR4wLp8sYd";
  const items = [{ title: "For members", link: `https://news.example/members?token=${token}` }];
  await pollite.api.addSource(host.serve(`/feed?token=${token}`, { body: rss(items) }), NEVER_DUE);
  await pollite.sql("update secrets set unsearched = 'older'");
  await eventually(() => pollite.temporal.workflow.getHandle("secrets").result());
}

/** A price and a list change. That leaves a saved search, a roll-up that is still open, and a draft. */
async function watchForBriefing(pollite: Pollite, publishers: Publishers) {
  const { api } = pollite;
  const [shop, receiver] = await publishers.hosts(2);
  const podcast = await api.addPodcast({
    name: "Briefing",
    review: true,
    maxArticleAgeDays: CENTURY_DAYS,
    intro: "Good morning.",
    sections: [{ title: "Kettles", query: "kettle" }, { title: "Other news" }],
  });
  const podcastId = podcast.id;
  await api.post("/searches", { name: "Kettles", q: "kettle", podcastId });
  const rollUp = {
    name: "weekly",
    format: "ntfy",
    podcastId,
    rollUpMinutes: 10_080,
    events: ["article.created"],
  };
  const webhook = await api.post("/webhooks", { ...rollUp, url: receiver.serve("/topic", {}) });
  await api.post("/webhooks", { url: receiver.serve("/hook", {}), podcastId, filter: "welder" });

  const watches = [
    [
      { values: { price: { selector: ".price" } } },
      (nth) => `<p>The kettle costs <b class="price">€${nth}9</b>.</p>`,
    ],
    [
      { itemSelector: "li" },
      (nth) => `<ul><li><a href="/job">${nth === 1 ? "Night welder" : "Night clerk"}</a></li></ul>`,
    ],
  ];
  for (const [index, [fields, html]] of watches.entries()) {
    const url = shop.serve(`/${index}`, (_, nth) => ({
      headers: { "Content-Type": "text/html; charset=utf-8" },
      body: `<title>The shop</title><main>${html(nth)}</main>`,
    }));
    await api.poll((await api.addSource(url, { ...NEVER_DUE, type: "website", podcastId, ...fields })).id);
  }
  await eventually(async () => {
    const held = await pollite.sql(
      "update deliveries set due_at = '2999-01-01' where webhook_id = $1 returning id",
      [webhook.id],
    );
    if (held.length === 0) throw new Error("nothing is rolled up");
  });
  return podcast;
}

/** One subscription is pushed to and stays, and one ends with its source. */
async function takePushes({ api }: Pollite, publishers: Publishers) {
  for (const stays of [true, false]) {
    const [host, hubHost] = await publishers.hosts(2);
    const hub = new Hub(hubHost);
    const url = host.serve("/feed", { body: rss(["Pushed"], hub.links(host.url("/feed"))) });
    const { id } = await api.addSource(url, NEVER_DUE);
    const confirmed = (count: number) =>
      eventually(() => {
        if (hub.confirmed.length < count) throw new Error("not confirmed");
      });
    await confirmed(1);
    if (stays) await hub.push(hub.confirmed[0]);
    else await api.delete(`/sources/${id}`).then(() => confirmed(2));
  }
}
