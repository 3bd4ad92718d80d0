import { once } from "node:events";
import { afterAll, describe, expect, test } from "vitest";
import { Publishers } from "../support/publishers.ts";
import { launch, run } from "./run.ts";

const servers = new Publishers();
afterAll(() => servers.close());

async function serving(body: string) {
  const server = await servers.host();
  server.gate = () => ({ body });
  return { POLLITE_URL: server.url("") };
}

const article = (title: string) => ({
  title,
  sourceId: "00000000",
  url: null,
  firstSeenAt: "2026-01-01T00:00:00Z",
});
const page = (items: object[], nextCursor: string | null = null) => JSON.stringify({ items, nextCursor });
const LONG = "x".repeat(3_000_000);

describe.concurrent("the command's output", () => {
  test("is whole in a pipe, however far it exceeds the pipe's buffer", async () => {
    const { code, stdout } = await run(["export"], await serving(LONG));
    expect([code, stdout.length]).toEqual([0, LONG.length]);
  });

  test("ends quietly, with no more pages read, when its reader leaves", async () => {
    const endless = await serving(page([article(LONG)], "more"));
    const { stdout, ended } = launch(["articles", "--all", "--json"], endless);
    await once(stdout, "data");
    stdout.destroy();
    expect(await ended).toEqual({ code: 0, stderr: "" });
  });

  test("as JSON keeps a publisher's controls, but only as escapes", async () => {
    const title = "\x1b[2J\x9b1m\x7f\u202e";
    const { stdout, json } = await run(["articles", "--json"], await serving(page([article(title)])));
    expect(json()[0].title).toBe(title);
    expect(stdout).toMatch(/^[ -~\n]+$/);
  });

  test("as OPML has references for the controls that XML allows", async () => {
    expect((await run(["export"], await serving('<a b="\x9b"/>\n'))).stdout).toBe('<a b="&#155;"/>\n');
  });

  test("names an API that is away, with an exit code of its own", async () => {
    const server = await servers.host();
    const POLLITE_URL = server.url("");
    await once(server.server.close(), "close");
    const { code, stdout, stderr } = await run(["list", "--json"], { POLLITE_URL });
    expect([code, stdout]).toEqual([4, ""]);
    expect(stderr).toContain(`${POLLITE_URL}: connect ECONNREFUSED`);
  });

  test.each([
    [["list", "--limit", "0"], "above 0"],
    [["refresh"], "--all"],
    [["why", "nonsense"], "is not a source's id"],
    [["import", "no-such.opml"], "no such file"],
    [["add", "http://127.0.0.1/", "--header", "s3cret"], "Name: value"],
  ])("for the bad input %j is an error alone, and exit code 2", async (args, words) => {
    const { code, stdout, stderr } = await run(args, await serving("{}"));
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr).toContain(words);
    expect(stderr).not.toContain("s3cret");
  });

  test("comes without loading the server's libraries", async () => {
    const { stderr } = await run(["list"], { ...(await serving(page([]))), NODE_DEBUG: "esm" });
    expect(stderr).toContain("node_modules/commander/");
    expect(
      stderr.match(/node_modules\/(zod|hono|pino|undici|@temporalio|@mikro-orm)\//)?.[0],
    ).toBeUndefined();
  });
});
