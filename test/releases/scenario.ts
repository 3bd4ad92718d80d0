import { eventually, sleep } from "../support/eventually.ts";
import { page, rss } from "../support/feeds.ts";
import type { Pollite } from "../support/pollite.ts";
import type { Publishers } from "../support/publishers.ts";

/** So that no source comes due, and no article ages out, in the years for which the record is tested. */
const NEVER_DUE = { pollIntervalMinutes: 1e9 };
const CENTURY_DAYS = 36_500;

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
  });
  const hook = receiver.serve("/hook", (_, nth) => ({ status: nth === 1 ? 500 : 204 }));
  await api.post("/webhooks", { url: hook, podcastId: podcast.id });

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

  // A tick starts two actors for one slot, and a refresh takes the second out of that backlog.
  const slow = await api.addIdleSource(busy.serve("/a", { body: rss(["Slow"]), delayMs: 6000 }));
  const behind = await api.addIdleSource(waiting.feed("a"));
  for (const { id } of [slow, behind]) {
    await pollite.sql("update sources set last_polled = now(), next_poll_at = now() where id = $1", [id]);
    await sleep(2000);
  }
  await api.poll(behind.id);

  // This actor's sleep is cut short once, and is still running in the record.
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
    `/sources/${feed.id}/polls`,
    ...podcastPaths,
  ];
}
