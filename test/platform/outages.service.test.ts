import { spawnSync } from "node:child_process";
import { describe, expect, onTestFinished, test } from "vitest";
import { hostWorkflowId } from "../../domain/workflow-links.ts";
import { run } from "../cli/run.ts";
import { Api } from "../support/api.ts";
import { postgresUrl } from "../support/database.ts";
import { eventually } from "../support/eventually.ts";
import { rss } from "../support/feeds.ts";
import { ON_POSTGRES, useService } from "../support/service.ts";
import { afterTick, useQuickTicks } from "../support/ticks.ts";
import { Link } from "./db/link.ts";
import { BEHIND_PGBOUNCER, hasPgBouncer, startPgBouncer } from "./db/pgbouncer.ts";

const hasFaketime = spawnSync("faketime", ["-f", "+0", "true"]).status === 0;

describe("one process", () => {
  const { pollite, publishers } = useService();
  useQuickTicks(pollite);
  const cli = async (...args: string[]) => run([...args, "--json"], pollite.cliEnv);
  const progress = async () =>
    JSON.parse((await cli("doctor")).stdout).find(({ name }) => name === "progress");

  test("three hosts tell an outage of our own network, and are polled again as soon as it ends", async () => {
    const hosts = await publishers.hosts(3);
    let isDown = false;
    const ids: string[] = [];
    for (const host of hosts) {
      host.server.prependListener("request", ({ socket }) => isDown && socket.resetAndDestroy());
      ids.push((await pollite.api.addSource(host.feed("a", ["Before"]))).id);
    }
    const status = () => pollite.api.get("/status");

    isDown = true;
    await pollite.api.post("/sources/refresh", { ids: ids.slice(0, 2), wait: true });
    await afterTick(pollite);
    expect(await status()).toMatchObject({ networkDownSince: null, failing: 2 });
    await pollite.api.refresh(ids.slice(2));
    await eventually(async () =>
      expect(await status()).toMatchObject({ networkDownSince: expect.any(String), failing: 0 }),
    );

    for (const host of hosts) host.feed("a", ["After", "Before"]);
    isDown = false;
    await eventually(async () => expect(await pollite.api.all("/articles")).toHaveLength(6));
    expect(await status()).toMatchObject({ networkDownSince: null, failing: 0 });
  });

  test.each(["articles", "polls"])(
    "a feed whose write to %s keeps timing out is fetched once, frees its host, and says why",
    async (table) => {
      const host = await publishers.host();
      const bad = await pollite.api.addIdleSource(host.feed("bad"), { maxFailures: 0 });
      const good = await pollite.api.addIdleSource(host.feed("good"));
      await pollite.sql(`
        create function cancel_write() returns trigger language plpgsql as
          $$ begin raise 'canceling statement due to statement timeout' using errcode = '57014'; end $$;
        create trigger cancel_write before insert on ${table} for each row
          when (new.source_id = '${bad.id}') execute function cancel_write()`);
      onTestFinished(async () => void (await pollite.sql("drop function if exists cancel_write cascade")));
      await afterTick(pollite);
      await pollite.sql(
        "update sources set next_poll_at = now() - (id = $1)::int * interval '1s' where host = $2",
        [bad.id, host.address],
      );

      await eventually(async () => expect(await pollite.api.titles(good.id)).toEqual(["good one"]));
      await afterTick(pollite, host);
      expect(host.requests.map(({ path }) => path)).toEqual(["/bad", "/good"]);
      const cause = expect.stringContaining("statement timeout (57014)");
      expect(await pollite.api.source(bad.id)).toMatchObject({
        enabled: true,
        consecutiveFailures: 0,
        lastError: cause,
      });
      expect((await cli("why", bad.id)).stdout).toEqual(cause);
      expect(await progress()).toMatchObject({ result: "failed", detail: cause });

      await pollite.sql("drop function cancel_write cascade");
      expect(await pollite.api.poll(bad.id)).toMatchObject({ outcome: "ok" });
      expect((await pollite.api.get("/status")).internalErrors).toEqual({ sources: 0, lastError: null });
    },
  );

  test.concurrent("a webhook's workflow that stands still is replaced, and one that sleeps is not", async () => {
    const [host, receiver, busy] = await publishers.hosts(3);
    const { id: podcastId } = await pollite.api.addPodcast();
    const add = (url) => pollite.api.post("/webhooks", { url, podcastId, includeBackfill: true });
    const stuck = await add(receiver.serve("/hook", {}));
    const asleep = await add(busy.serve("/hook", { status: 429, headers: { "Retry-After": "3000" } }));
    const handleOf = ({ id }) => pollite.temporal.workflow.getHandle(`webhook/${id}`);
    await pollite.temporal.workflow.start("webhookWorkflow", {
      workflowId: handleOf(stuck).workflowId,
      taskQueue: "nobody",
    });
    await pollite.api.addSource(host.feed("a"), { podcastId });
    await eventually(() => expect(busy.requests).toHaveLength(1));
    await eventually(async () => expect((await pollite.api.get(`/webhooks/${asleep.id}`)).failures).toBe(1));
    const { runId } = await handleOf(asleep).describe();
    // With this the tick takes the sleeping workflow for due, and so looks at it.
    await pollite.sql("update webhooks set next_attempt_at = now() where id = $1", [asleep.id]);

    await eventually(() => expect(receiver.requests).toHaveLength(1), 60_000);
    await afterTick(pollite);
    await afterTick(pollite);
    expect(await handleOf(asleep).describe()).toMatchObject({ runId, status: { name: "RUNNING" } });
  });

  test.concurrent("a host's workflow that stands still is replaced, unless its host has to wait", async () => {
    const hosts = await publishers.hosts(2);
    const sources = await Promise.all(hosts.map((host) => pollite.api.addIdleSource(host.feed("a"))));
    await pollite.api.patch(`/hosts/${hosts[1].address}`, { pausedUntil: "2999-01-01T00:00:00Z" });
    // No worker is ever given these workflows' tasks. The paused host's is the older one.
    const startStuck = ({ address }) =>
      pollite.temporal.workflow.start("hostWorkflow", {
        workflowId: hostWorkflowId(address),
        workflowIdConflictPolicy: "TERMINATE_EXISTING",
        taskQueue: "nobody",
      });
    const [waiting, stuck] = [await startStuck(hosts[1]), await startStuck(hosts[0])];
    const ids = sources.map(({ id }) => id);
    await pollite.sql("update hosts set dispatched_until = now() + interval '40s' where host = $1", [
      hosts[1].address,
    ]);
    await pollite.sql("update sources set next_poll_at = now() where id = any($1)", [ids]);

    await eventually(async () => expect(await pollite.api.titles(ids[0])).toEqual(["a one"]), 45_000);
    const old = pollite.temporal.workflow.getHandle(stuck.workflowId, stuck.firstExecutionRunId);
    expect((await old.describe()).status.name).toBe("TERMINATED");
    expect(await waiting.describe()).toMatchObject({
      runId: waiting.firstExecutionRunId,
      status: { name: "RUNNING" },
    });
  });

  test("work that is due and stands still is reported, unless its host has to wait", async () => {
    const host = await publishers.host();
    const { id } = await pollite.api.addIdleSource(host.feed("a"));
    await afterTick(pollite);
    // No tick starts a host that counts as dispatched.
    await pollite.sql("update hosts set dispatched_until = now() + interval '1h' where host = $1", [
      host.address,
    ]);
    await pollite.sql("update hosts set cooldown_since = cooldown_since - interval '1h'");
    await pollite.sql("update sources set next_poll_at = now() - interval '5 min' where id = $1", [id]);
    expect((await pollite.api.get("/status")).stalled).toEqual({
      hosts: 1,
      webhooks: 0,
      since: expect.any(String),
    });
    expect(await progress()).toMatchObject({
      result: "failed",
      detail: expect.stringMatching(/1 host .* 5m/),
    });

    await pollite.api.patch(`/hosts/${host.address}`, { pausedUntil: "2999-01-01T00:00:00Z" });
    expect((await pollite.api.get("/status")).stalled).toEqual({ hosts: 0, webhooks: 0, since: null });
  });
});

describe.skipIf(!postgresUrl)(`several processes ${ON_POSTGRES}`, () => {
  const { pollite, publishers } = useService({ app: { fetch: { "timeout-seconds": 5 } } });
  useQuickTicks(pollite);

  test.runIf(hasPgBouncer)(`${BEHIND_PGBOUNCER}, polls work and doctor says where`, async () => {
    await pollite.process.stop();
    const pooler = await startPgBouncer(pollite.databaseUrl);
    const process = pollite.spawn("start", { DATABASE_URL: pooler.url });
    onTestFinished(() => process.stop().then(pooler.stop));
    const api = new Api((await process.ready).api);

    const hosts = await publishers.hosts(8);
    const sources = await Promise.all(hosts.map((host) => api.addSource(host.feed("a"))));
    for (const host of hosts) host.feed("a", ["a two", "a one"]);
    const { results } = await api.post("/sources/refresh", { ids: sources.map(({ id }) => id), wait: true });
    expect(results).toMatchObject(Array(8).fill({ outcome: "ok", newArticles: 1 }));
    const { stdout } = await run(["doctor"], { POLLITE_URL: api.url });
    expect(stdout).toMatch(/database\s+PostgreSQL, behind a pooler/);
    expect(stdout).not.toContain("embedded");
  });

  test.runIf(hasFaketime)(
    `a worker whose clock is ten minutes ahead schedules and signs by the database's${hasFaketime ? "" : " (skipped: faketime is not on PATH)"}`,
    async () => {
      await pollite.process.stop();
      const LD_PRELOAD = spawnSync("faketime", ["-f", "+0", "printenv", "LD_PRELOAD"])
        .stdout.toString()
        .trim();
      const worker = pollite.spawn("worker", {
        LD_PRELOAD,
        FAKETIME: "+10m",
        FAKETIME_DONT_FAKE_MONOTONIC: "1",
      });
      const server = pollite.spawn("api");
      onTestFinished(async () => void (await Promise.all([worker.stop(), server.stop()])));
      const api = new Api((await server.ready).api);
      expect(Date.parse((await worker.ready).time) - Date.now()).toBeGreaterThan(300_000);

      const [host, receiver] = await publishers.hosts(2);
      await api.post("/webhooks", { url: receiver.serve("/hook", {}), includeBackfill: true });
      const { id } = await api.addSource(host.feed("a"), { fetchNow: false, pollIntervalMinutes: 0.02 });
      await eventually(() => expect(receiver.requests).not.toEqual([]), 120_000);
      const signedAt = Number(receiver.requests[0].headers["webhook-timestamp"]) * 1000;
      expect(Math.abs(signedAt - Date.now())).toBeLessThan(120_000);
      await api.delete(`/sources/${id}`);
    },
  );

  test("a worker that is cut off from the database in mid-request gives up its hosts, and takes work again once healed", async () => {
    const link = new Link();
    onTestFinished(() => link.close());
    await pollite.process.stop();
    const cutOff = pollite.spawn("worker", { DATABASE_URL: await link.open(pollite.databaseUrl) });
    const api = new Api((await pollite.spawn("api").ready).api);
    const health = new Api((await cutOff.ready).health);

    const hosts = await publishers.hosts(3);
    const ids: string[] = [];
    for (const host of hosts) {
      const url = host.serve("/feed", (_, nth) => {
        if (host === hosts[0] && nth === 1) link.cut();
        return { body: rss([`Item ${nth}`]) };
      });
      ids.push((await api.addIdleSource(url)).id);
    }
    await api.refresh(ids);
    await eventually(() => expect(hosts[0].requests).toHaveLength(1));
    const other = pollite.spawn("worker");
    await eventually(async () => {
      for (const id of ids) expect(await api.titles(id)).toHaveLength(1);
    });
    expect(await api.titles(ids[0])).toEqual(["Item 2"]);
    expect((await health.request("GET", "/readyz")).body.checks.database).toBe("down");
    expect(await api.get("/status")).toMatchObject({ failing: 0 });

    await other.stop();
    link.heal();
    await api.refresh([ids[0]]);
    await eventually(async () => expect(await api.titles(ids[0])).toEqual(["Item 2", "Item 3"]));
    expect(hosts[0].shortestGapMs()).toBeGreaterThan(0);
  });
});
