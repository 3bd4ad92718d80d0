import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { eventually } from "../support/eventually.ts";
import { useService } from "../support/service.ts";

const { pollite, publishers } = useService({ env: { ALLOW_PRIVATE_NETWORKS: "127.1.0.0/16" } });

/** An endpoint for a podcast of its own. `events` throws unless every signature holds. */
async function subscribe(fields: object = {}, address?: string) {
  const [receiver, host] = [await publishers.host(address), await publishers.host()];
  const podcastId = (await pollite.api.addPodcast()).id;
  const webhook = await pollite.api.post("/webhooks", {
    url: receiver.serve("/hook", { status: 204 }),
    podcastId,
    ...fields,
  });
  const events = () =>
    receiver.requests
      .filter(({ status }) => status === 204)
      .map(({ body, headers }) => new Webhook(webhook.secret).verify(body, headers as never));
  const state = () => pollite.api.get(`/webhooks/${webhook.id}`);
  return { receiver, host, podcastId, webhook, events, state };
}

describe.concurrent("a webhook", () => {
  test("gets its podcast's articles, signed and in order, and shows its secret only once", async () => {
    const { host, podcastId, events, state } = await subscribe();
    await pollite.api.addSource(host.feed("elsewhere"));
    const { id } = await pollite.api.addSource(host.feed("a", ["B", "A"]), { podcastId });
    const [b, a] = await pollite.api.articles(id);
    host.feed("a", [{ title: "B", body: "Corrected" }, "A"]);
    await pollite.api.poll(id);

    const timestamp = expect.any(String);
    const expected = [
      { type: "article.created", timestamp, data: a },
      { type: "article.created", timestamp, data: b },
      { type: "article.updated", timestamp, data: await pollite.api.get(`/articles/${b.id}`) },
    ];
    await eventually(() => expect(events()).toEqual(expected));
    expect(JSON.stringify([await state(), await pollite.api.get("/webhooks")])).not.toContain("whsec_");
  });

  test("gets only the events that it asks for", async () => {
    const { host, podcastId, events } = await subscribe({
      events: ["article.created", "source.disabled", "host.paused"],
      includeBackfill: false,
    });
    const { id } = await pollite.api.addSource(host.feed("a", ["Backfill"]), {
      podcastId,
      headers: { "X-Token": "hunter2" },
    });
    for (const serve of [
      () => host.feed("a", ["New", { title: "Backfill", body: "Edited" }]),
      () => host.serve("/a", { status: 410 }),
      () => host.serve("/a", { status: 429 }),
    ]) {
      serve();
      await pollite.api.poll(id);
    }
    const expected = [
      { type: "article.created", data: { title: "New" } },
      { type: "source.disabled", data: { id, enabled: false, headers: { "X-Token": "[hidden]" } } },
      { type: "host.paused", data: { host: host.address, pausedUntil: expect.any(String) } },
    ];
    await eventually(() => expect(events()).toMatchObject(expected));
  });

  test("that is dead shows its error, holds up no other, and catches up when its URL is mended", async () => {
    const { receiver, host, podcastId, webhook, events, state } = await subscribe();
    receiver.serve("/hook", { status: 500 });
    const healthy = await publishers.host();
    await pollite.api.post("/webhooks", { url: healthy.serve("/hook", { status: 204 }), podcastId });
    await pollite.api.addSource(host.feed("a", ["B", "A"]), { podcastId });

    await eventually(async () =>
      expect(await state()).toMatchObject({ pending: 2, lastError: expect.stringContaining("500") }),
    );
    await eventually(() => expect(healthy.requests).toHaveLength(2));
    await pollite.api.patch(`/webhooks/${webhook.id}`, { url: receiver.serve("/new", { status: 204 }) });
    await eventually(async () => expect(await state()).toMatchObject({ pending: 0, lastError: null }));
    expect(events()).toMatchObject([{ data: { title: "A" } }, { data: { title: "B" } }]);
  });

  test("gives up on an event after three days", async () => {
    const { receiver, host, podcastId, webhook, state } = await subscribe();
    receiver.serve("/hook", { status: 500 });
    await pollite.api.addSource(host.feed("a"), { podcastId });
    await pollite.sql(
      "update deliveries set created_at = now() - interval '73 hours' where webhook_id = $1",
      [webhook.id],
    );
    await pollite.sql("update webhooks set failures = 400 where id = $1", [webhook.id]);
    await eventually(async () => {
      await pollite.sql("update webhooks set next_attempt_at = null where id = $1", [webhook.id]);
      await pollite.temporal.workflow
        .getHandle(`webhook/${webhook.id}`)
        .signal("wake")
        .catch(() => {});
      expect(await state()).toMatchObject({ pending: 0, dropped: 1 });
    });
  });

  test("is subject to the address guard", async () => {
    const { receiver, host, podcastId, state } = await subscribe({}, "127.0.0.1");
    await pollite.api.addSource(host.feed("a"), { podcastId });
    await eventually(async () => expect((await state()).lastError).toContain("ALLOW_PRIVATE_NETWORKS"));
    expect(receiver.connections).toBe(0);
  });
});

describe("a receiver that is down", () => {
  test("gets every event under its first id, though the worker is killed in between", async () => {
    const { receiver, host, podcastId, events } = await subscribe();
    receiver.serve("/hook", { status: 503 });
    await pollite.api.addSource(host.feed("a", ["C", "B", "A"]), { podcastId });
    await eventually(() => expect(receiver.requests.length).toBeGreaterThan(1));

    await pollite.process.stop("SIGKILL");
    receiver.serve("/hook", { status: 204 });
    await pollite.launch();
    await eventually(() =>
      expect(events()).toMatchObject(["A", "B", "C"].map((title) => ({ data: { title } }))),
    );
    expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(3);
  });
});
