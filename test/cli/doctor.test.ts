import { tmpdir } from "node:os";
import { afterAll, describe, expect, test } from "vitest";
import { checkNode, checkSettings } from "../../cli/commands/doctor/local.ts";
import { checkServer } from "../../cli/commands/doctor/server.ts";
import { PolliteClient } from "../../client/index.ts";
import { Publishers } from "../support/publishers.ts";
import { HOST, SCHEDULER, STATUS } from "./replies.ts";

const servers = new Publishers();
afterAll(() => servers.close());

const problem = (status: number) => ({
  status,
  headers: { "Content-Type": "application/problem+json" },
  body: JSON.stringify({ status, detail: "No." }),
});

/** The checks that do not pass against a server with this status, or this problem in its place. */
async function faults(status: object | number, down: Record<string, "down"> = {}) {
  const server = await servers.host();
  const ready = Object.keys(down).length === 0;
  const checks = { database: "ok", temporal: "ok", ...down };
  const healthy = { ...STATUS, scheduler: { ...SCHEDULER, lastTickAt: null } };
  server.serve("/readyz", { status: ready ? 200 : 503, body: JSON.stringify({ ready, checks }) });
  server.serve(
    "/status",
    typeof status === "number" ? problem(status) : { body: JSON.stringify({ ...healthy, ...status }) },
  );
  server.serve("/hosts?sort=due&limit=1", { body: JSON.stringify({ items: [{ ...HOST, due: 900 }] }) });
  const url = server.url("");
  const all = await checkServer(() => new PolliteClient({ url }), url, false);
  expect(all).toHaveLength(8);
  return all
    .filter(({ advice }) => advice !== null)
    .map(({ result, name, advice }) => `${result} ${name}: ${advice}`);
}

const late = { oldestDueAt: "2020-01-01T00:00:00Z" };

describe("doctor", () => {
  test("finds no fault with a healthy server", async () => {
    expect(await faults({})).toEqual([]);
  });

  test.each<[string, Parameters<typeof faults>, RegExp]>([
    ["a missing key", [401], /^failed key: Set API_KEY/],
    ["a worker's port", [404], /^failed api: This is a worker's port/],
    ["a database that is away", [503, { database: "down" }], /^failed database: .*DATABASE_URL/],
    [
      "a Temporal that is away",
      [{ scheduler: null }, { temporal: "down" }],
      /^failed temporal: .*TEMPORAL_ADDRESS/,
    ],
    ["a paused scheduler", [{ scheduler: { ...SCHEDULER, paused: true } }], /^failed scheduler: Unpause/],
    [
      "no worker",
      [{ scheduler: { ...SCHEDULER, lastTickAt: null, workers: 0 } }],
      /^failed workers: Run pollite worker/,
    ],
    ["a stopped worker", [{}, { worker: "down" }], /^failed workers: See its log/],
    ["a backlog on one host", [{ ...late, due: 1000 }], /^warning backlog: Most are on news.test/],
    ["a backlog on many", [{ ...late, due: 9000 }], /^warning backlog: .*MAX_WORKERS/],
    ["failing sources", [{ failing: 2 }], /^warning sources: .*--failing/],
  ])("names %s, and nothing that only follows from it", async (_, server, fault) => {
    expect(await faults(...server)).toEqual([expect.stringMatching(fault)]);
  });

  test("compares Node's version by its numbers", () => {
    const results = ["20.9.0", "20.19.0", "100.0.0"].map((version) => checkNode(version).result);
    expect(results).toEqual(["failed", "ok", "ok"]);
  });

  test("names settings that would stop a start", async () => {
    expect(await checkSettings({ FETCH_INTERVAL: "soon" }, tmpdir())).toMatchObject({
      result: "failed",
      detail: expect.stringContaining("FETCH_INTERVAL"),
    });
    expect((await checkSettings({ HOST: "0.0.0.0" }, tmpdir())).advice).toContain("API_KEY");
    expect((await checkSettings({ HOST: "localhost" }, tmpdir())).result).toBe("ok");
  });
});
