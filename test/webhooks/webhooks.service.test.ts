import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { eventually } from "../support/eventually.ts";
import { useService } from "../support/service.ts";

const { pollite, publishers } = useService();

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
  const route = `/webhooks/${webhook.id}/failed-events`;
  const failed = async () => (await pollite.api.get(route)).items;
  const titles = () => events().map((event) => (event as { data: { title: string } }).data.title);
  const becomes = (fields: object) => eventually(async () => expect(await state()).toMatchObject(fields));
  return { receiver, host, podcastId, webhook, events, state, route, failed, titles, becomes };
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

  test("that names them hears once that a source is failing, and then that it has recovered", async () => {
    const { host, podcastId, events, becomes } = await subscribe({
      events: ["source.failing", "source.recovered"],
    });
    const { id } = await pollite.api.addSource(host.feed("a"), { podcastId });
    for (const status of [500, 200, 500, 500, 500, 200, 200]) {
      host.feed("a", undefined, { status });
      await pollite.api.poll(id);
    }
    await becomes({ pending: 0 });
    expect(events()).toMatchObject([
      {
        type: "source.failing",
        data: { id, consecutiveFailures: 2, lastError: expect.stringContaining("500") },
      },
      { type: "source.recovered", data: { id, consecutiveFailures: 0 } },
    ]);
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

  test("sets an event aside after three days", async () => {
    const { receiver, host, podcastId, webhook, state, failed } = await subscribe();
    receiver.serve("/hook", { status: 500 });
    await pollite.api.addSource(host.feed("a"), { podcastId });
    await eventually(() => expect(receiver.requests).not.toEqual([]));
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
    expect(await failed()).toMatchObject([{ error: expect.stringMatching(/three days.*500/) }]);
  });

  test.for([413, 400, 422])("sets aside the events that get a %i, and sends them again", async (status) => {
    const { receiver, host, podcastId, route, failed, titles, becomes } = await subscribe();
    receiver.serve("/hook", ({ body }) =>
      body.includes("Poison") ? { status, body: "No,\nthanks" } : { status: 204 },
    );
    await pollite.api.addSource(host.feed("a", ["Z", "Y", "Poison 2", "Poison 1", "X"]), { podcastId });
    await becomes({ pending: 0, failedEvents: 2, dropped: 0, failures: 0 });
    expect(titles()).toEqual(["X", "Y", "Z"]);
    const [first, second] = await failed();
    expect(first).toMatchObject({
      id: receiver.requests[1].headers["webhook-id"],
      type: "article.created",
      data: { title: "Poison 1" },
      error: expect.stringMatching(new RegExp(`${status}.*: "No, thanks"$`)),
    });

    receiver.serve("/hook", { status: 204 });
    const resend = (body: object) => pollite.api.post(`${route}/resend`, body);
    expect(await resend({ ids: [second.id, podcastId] })).toEqual({ resent: 1, unknown: [podcastId] });
    expect(await resend({})).toEqual({ resent: 1, unknown: [] });
    await becomes({ pending: 0, failedEvents: 0 });
    expect(titles().slice(3)).toEqual(["Poison 2", "Poison 1"]);
    expect(receiver.requests.at(-1)?.headers["webhook-id"]).toBe(first.id);
  });

  test("sets nothing aside while the receiver refuses everything", async () => {
    const { receiver, host, podcastId, titles, becomes } = await subscribe();
    // A is refused twice, and then B.
    receiver.serve("/hook", (_request, nth) => ({ status: nth <= 3 ? 400 : 204 }));
    await pollite.api.addSource(host.feed("a", ["C", "B", "A"]), { podcastId });
    await becomes({ pending: 0, failedEvents: 0 });
    expect(titles()).toEqual(["A", "B", "C"]);
  });

  test("is disabled by a 410 until it is patched, and loses no event meanwhile", async () => {
    const { receiver, host, podcastId, webhook, titles, becomes } = await subscribe();
    receiver.serve("/hook", { status: 410 });
    await pollite.api.addSource(host.feed("a", ["Old"]), { podcastId });
    await becomes({ disabledAt: expect.any(String), nextAttemptAt: null });
    await pollite.sql(
      "update deliveries set created_at = now() - interval '73 hours' where webhook_id = $1",
      [webhook.id],
    );
    await pollite.api.addSource(host.feed("b", ["New"]), { podcastId });
    await eventually(async () =>
      expect(
        await pollite.sql(
          "update webhooks set next_attempt_at = null where id = $1 and dropped = 0 returning id",
          [webhook.id],
        ),
      ).toEqual([]),
    );
    await becomes({ pending: 1, failedEvents: 1 });
    expect(receiver.requests).toHaveLength(1);

    receiver.serve("/hook", { status: 204 });
    await pollite.api.patch(`/webhooks/${webhook.id}`, {});
    await becomes({ pending: 0, disabledAt: null });
    expect(titles()).toEqual(["New"]);
  });

  test("does not hold the old URL's late answer against a new URL", async () => {
    const { receiver, host, podcastId, webhook, titles, becomes } = await subscribe();
    receiver.serve("/hook", async () => {
      await pollite.api.patch(`/webhooks/${webhook.id}`, { url: receiver.serve("/new", { status: 204 }) });
      return { status: 503, headers: { "Retry-After": "3600" } };
    });
    await pollite.api.addSource(host.feed("a", ["A"]), { podcastId });
    await becomes({ pending: 0, failures: 0 });
    expect(titles()).toEqual(["A"]);
  });

  test("is sent one event at a time, though its workflow is replaced during a request", async () => {
    const { receiver, host, podcastId, webhook, titles, becomes } = await subscribe();
    receiver.serve("/hook", async (_request, nth) => {
      if (nth > 1) return { status: 204 };
      await pollite.temporal.workflow.getHandle(`webhook/${webhook.id}`).terminate();
      await pollite.api.patch(`/webhooks/${webhook.id}`, {});
      return { status: 204, delayMs: 3000 };
    });
    await pollite.api.addSource(host.feed("a", ["C", "B", "A"]), { podcastId });
    await becomes({ pending: 0 });
    expect(titles()).toEqual(["A", "B", "C"]);
    expect(receiver.shortestGapMs()).toBeGreaterThanOrEqual(0);
  });

  test("steps past an event that cannot be signed", async () => {
    const { host, podcastId, webhook, failed, becomes } = await subscribe();
    await pollite.sql("update webhooks set secret = 'whsec_?' where id = $1", [webhook.id]);
    await pollite.api.addSource(host.feed("a"), { podcastId });
    await becomes({ pending: 0, failedEvents: 1 });
    expect(await failed()).toMatchObject([{ error: expect.stringContaining("internal error") }]);
  });

  test("for mail is refused without a mail server", async () => {
    const { status, body } = await pollite.api.request("POST", "/webhooks", {
      url: "mailto:ann@example.org",
    });
    expect([status, body.detail]).toEqual([400, expect.stringContaining("SMTP_URL and MAIL_FROM")]);
  });

  test("is subject to the address guard", async () => {
    const { receiver, host, podcastId, state } = await subscribe({}, "127.0.0.1");
    await pollite.api.addSource(host.feed("a"), { podcastId });
    await eventually(async () => expect((await state()).lastError).toContain("ALLOW_PRIVATE_NETWORKS"));
    expect(receiver.connections).toBe(0);
  });
});

describe("large failed events", () => {
  test("end their page early, and are all sent again", async () => {
    const { receiver, webhook, route, becomes } = await subscribe();
    await pollite.sql(
      `insert into failed_events (number, id, webhook_id, body, error)
       select nextval(pg_get_serial_sequence('deliveries', 'number')), gen_random_uuid(), $1,
         '{"data":{"text":"' || repeat('x', size) || '"}}', 'refused'
       from unnest(array[17000000, 17000000, 1]) as size`,
      [webhook.id],
    );
    const page = await pollite.api.get(route);
    const rest = await pollite.api.get(`${route}?cursor=${page.nextCursor}`);
    const lengths = [page, rest].map(({ items }) => items.map(({ data }) => data.text.length));
    expect([lengths, rest.nextCursor]).toEqual([[[17_000_000], [17_000_000, 1]], null]);
    await pollite.api.post(`${route}/resend`, {});
    await becomes({ pending: 0, failedEvents: 0 });
    expect(receiver.requests.map(({ body }) => body.length)).toEqual([17_000_020, 17_000_020, 21]);
  });
});

describe("a receiver that is down", () => {
  test("gets every event under its first id, and a chat its roll-up, though the worker is killed in between", async () => {
    const { receiver, host, podcastId, events } = await subscribe();
    receiver.serve("/hook", { status: 503 });
    const chat = await subscribe({ podcastId, format: "slack", includeBackfill: true, rollUpMinutes: 0.15 });
    await pollite.api.addSource(host.feed("a", ["C", "B", "A"]), { podcastId });
    await eventually(() => expect(receiver.requests.length).toBeGreaterThan(1));

    await pollite.process.stop("SIGKILL");
    receiver.serve("/hook", { status: 204 });
    await pollite.launch();
    await eventually(() =>
      expect(events()).toMatchObject(["A", "B", "C"].map((title) => ({ data: { title } }))),
    );
    expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(3);
    await chat.becomes({ pending: 0 });
    expect(chat.events()).toMatchObject([{ text: expect.stringMatching(/^3 articles/) }]);
  });
});
