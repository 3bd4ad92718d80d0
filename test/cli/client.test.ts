import { inspect } from "node:util";
import { afterAll, describe, expect, test } from "vitest";
import { ConnectionError, PolliteClient } from "../../client/index.ts";
import { Publishers, type Reply } from "../support/publishers.ts";

const servers = new Publishers();
afterAll(() => servers.close());

async function answering(reply: Reply, options: { timeoutMs?: number } = {}) {
  const server = await servers.host();
  server.gate = () => reply;
  return {
    server,
    client: new PolliteClient({ url: server.url("/pollite/"), apiKey: "s3cret", ...options }),
  };
}

describe("the client", () => {
  test("keeps a proxy's path, sends its key, and encodes what it is given", async () => {
    const { server, client } = await answering({ body: "{}" });
    await client.articles.list({ since: new Date(0), q: "a&b", backfill: false, tag: undefined }).page();
    await client.hosts.get("a/b?c");

    expect(server.requests.map(({ path }) => path)).toEqual([
      "/pollite/articles?since=1970-01-01T00%3A00%3A00.000Z&q=a%26b&backfill=false",
      "/pollite/hosts/a%2Fb%3Fc",
    ]);
    expect(server.requests[0].headers.authorization).toBe("Bearer s3cret");
    expect(inspect(client, { depth: null })).not.toContain("s3cret");
    expect(() => client.podcasts.sources("..")).toThrow("not an id");
  });

  test("asks for a page only when the loop reaches it", async () => {
    const { server, client } = await answering({
      body: JSON.stringify({ items: [1, 2], nextCursor: "next" }),
    });
    let seen = 0;
    for await (const _ of client.sources.list()) if (++seen === 4) break;
    expect(server.requests.map(({ path }) => path)).toEqual([
      "/pollite/sources",
      "/pollite/sources?cursor=next",
    ]);
  });

  test.each<[string, Reply, string]>([
    ["a web page", { headers: { "Content-Type": "text/html" }, body: "<p>Hi" }, "HTTP 200, text/html"],
    ["a proxy's error", { status: 502, body: "Bad gateway" }, "HTTP 502"],
    ["a redirect", { status: 301, headers: { Location: "/elsewhere" } }, "a redirect to /elsewhere"],
  ])("takes %s for no answer of Pollite's", async (_, reply, words) => {
    const { server, client } = await answering(reply);
    const error = await client.podcasts.create({ name: "x" }).catch((error) => error);
    expect(error).toBeInstanceOf(ConnectionError);
    expect(error.message).toContain(words);
    expect(server.requests).toHaveLength(1);
  });

  test("gives up on a silent server", async () => {
    const { client } = await answering({ delayMs: 600_000 }, { timeoutMs: 50 });
    await expect(client.service.status()).rejects.toThrow("none came within 0.05 s");
  });

  test("stops following changes at an abort, whether it waits for a reply or rests", async () => {
    for (const delayMs of [0, 600_000]) {
      const { server, client } = await answering({});
      const stop = new AbortController();
      server.gate = () => {
        setTimeout(() => stop.abort(), 100);
        return { delayMs, body: JSON.stringify({ items: [], nextCursor: "same" }) };
      };
      const pages = client.changes.follow({ cursor: "same" }, { signal: stop.signal, idleMs: 600_000 });
      expect((await pages[Symbol.asyncIterator]().next()).done).toBe(true);
      expect(server.requests).toHaveLength(1);
    }
  });

  test.each([
    [{ url: "localhost:8080" }, "must start with http://"],
    [{ url: "http://me:s3cret@127.0.0.1" }, "cannot hold a user or password"],
    [{ url: "http://127.0.0.1", apiKey: "s3cret\n" }, "printable ASCII"],
  ])("refuses the options %j", (options, words) => {
    expect(() => new PolliteClient(options)).toThrow(words);
  });
});
