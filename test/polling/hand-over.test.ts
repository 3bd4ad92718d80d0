import { expect, test, vi } from "vitest";
import { HandOvers } from "../../activities/polling/hand-over.ts";
import { addSeconds } from "../../domain/time.ts";
import { failed, statusFailure } from "../../platform/http/failure.ts";
import { aHost, aPoll } from "./rows.ts";
import { NOW, settingsWith } from "./settings.ts";

const TIMED_OUT = failed("timeout", "timed out", { unanswered: true });

/** `others` has how many seconds ago Temporal last saw each other worker. */
function workerBeside(others: number[], uptime = 3600) {
  vi.spyOn(process, "uptime").mockReturnValue(uptime);
  const pollers = [0, ...others].map((ago, index) => ({
    identity: `worker ${index}`,
    lastAccessTime: { seconds: 10_000 - ago },
  }));
  const temporal = {
    options: { identity: "worker 0" },
    withDeadline: (_, call) => call(),
    workflowService: { describeTaskQueue: async () => ({ pollers }) },
  };
  return new HandOvers({ temporal, settings: { source: settingsWith() }, log: { warn: () => {} } });
}

function aVisit({ host = "a.example", handedOverBy = undefined, freeFor = 0, network = "up" } = {}) {
  const job = aPoll();
  return {
    queue: { host: aHost({ host, cooldownSince: NOW }), now: addSeconds(NOW, freeFor), network },
    job: { ...job, continuation: { ...job.continuation, handedOverBy } },
    crawlDelaySeconds: null,
  };
}

test.each([
  ["no answer", TIMED_OUT, true],
  ["a body that stalls", failed("timeout", "timed out", { status: 200 }), true],
  ["a redirect that used up the time", failed("timeout", "timed out"), true],
  ["a 408", statusFailure(408), false],
  ["a 500", statusFailure(500), false],
])("after %s, whether another worker repeats the request", async (_, response, isRepeated) => {
  expect((await workerBeside([10]).resultsOf(aVisit(), response)) !== null).toBe(isRepeated);
});

test("a request is repeated only once", async () => {
  expect(await workerBeside([10]).resultsOf(aVisit({ handedOverBy: "worker 1" }), TIMED_OUT)).toBeNull();
});

test.each([
  ["never had company", [], 3600],
  ["has outlived the other", [120], 3600],
  ["has just replaced the other", [10], 8],
])("a worker that %s hands nothing over", async (_, others, uptime) => {
  expect(await workerBeside(others, uptime).resultsOf(aVisit(), TIMED_OUT)).toBeNull();
});

test("a worker takes back a job that it handed over only when no other has taken it for half a minute", () => {
  const waits = (given) => workerBeside([10]).waitBefore(aVisit(given), 0) !== null;
  expect(waits({ handedOverBy: "worker 0", freeFor: 29 })).toBe(true);
  expect(waits({ handedOverBy: "worker 0", freeFor: 31 })).toBe(false);
  expect(waits({ handedOverBy: "worker 1" })).toBe(false);
});

test("a worker that three hosts have not answered makes a tenth of its visits, until any host answers", async () => {
  const worker = workerBeside([10]);
  const visits = (random: number, network = "up") => worker.waitBefore(aVisit({ network }), random) === null;
  for (const host of ["a", "a", "b"]) await worker.resultsOf(aVisit({ host }), TIMED_OUT);
  expect(visits(0.99)).toBe(true);
  await worker.resultsOf(aVisit({ host: "c" }), TIMED_OUT);
  expect([visits(0.09), visits(0.1), visits(0.99, "down")]).toEqual([true, false, true]);
  await worker.resultsOf(aVisit(), statusFailure(404));
  expect(visits(0.99)).toBe(true);
});
