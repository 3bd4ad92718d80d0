import { expect, test } from "vitest";
import { run } from "../cli/run.ts";
import { eventually } from "../support/eventually.ts";
import { useService } from "../support/service.ts";
import { afterTick, useQuickTicks } from "../support/ticks.ts";

const { pollite, publishers } = useService();
useQuickTicks(pollite);

test("when no host answers, nothing is counted, polling slows to probes, and it recovers by itself", async () => {
  const hosts = await publishers.hosts(30);
  let [isDown, dropped] = [false, 0];
  for (const { server } of hosts) {
    server.prependListener("request", ({ socket }) => {
      if (!isDown) return;
      dropped += 1;
      socket.resetAndDestroy();
    });
  }
  const urls = hosts.map((host) => host.feed("a", ["Before"]));
  const ids = (await pollite.api.post("/opml?enabled=false", urls.join("\n"))).created.map(({ id }) => id);
  await pollite.api.post("/sources/refresh", { ids, wait: true });
  await eventually(async () => expect((await pollite.api.get("/status")).queued).toBe(0));

  isDown = true;
  await pollite.api.patch("/sources", {
    ids,
    set: { enabled: true, pollIntervalMinutes: 0.02, maxFailures: 1 },
  });
  await eventually(async () =>
    expect(await pollite.api.get("/status")).toMatchObject({
      networkDownSince: expect.any(String),
      failing: 0,
      disabled: 0,
    }),
  );
  const doctor = await run(["doctor"], pollite.cliEnv);
  expect([doctor.code, doctor.stdout]).toEqual([
    6,
    expect.stringMatching(/network\s+seems\s+to\s+be\s+down/),
  ]);

  await afterTick(pollite, ...hosts);
  const [droppedBefore, since] = [dropped, performance.now()];
  await eventually(() => expect(dropped).toBeGreaterThan(droppedBefore + 3));
  // Three probes every five seconds, where the sources' intervals would make 25 requests a second.
  expect(dropped - droppedBefore).toBeLessThanOrEqual(3 * (2 + (performance.now() - since) / 5000));
  expect(await pollite.api.get("/status")).toMatchObject({ failing: 0, disabled: 0, pausedHosts: 0 });

  for (const host of hosts) host.feed("a", ["After", "Before"]);
  isDown = false;
  await eventually(async () => expect(await pollite.api.all("/articles")).toHaveLength(60));
  expect(await pollite.api.get("/status")).toMatchObject({ networkDownSince: null, failing: 0, disabled: 0 });
});
