import { beforeAll, describe, expect, test } from "vitest";
import { Api } from "../support/api.ts";
import { postgresUrl } from "../support/database.ts";
import { eventually } from "../support/eventually.ts";
import { useService } from "../support/service.ts";
import { recorded, releases } from "./recorded.ts";

describe.for(releases)("the database of release %s", (release) => {
  const { replies, embeddedPostgres, env, readOnlyKey } = JSON.parse(recorded(release, "release.json"));
  // The recorded sources' servers are gone, and the guard keeps whatever has their ports from being asked.
  const { pollite } = useService({
    dump: recorded(release, "database.sql"),
    env: { ...env, ALLOW_PRIVATE_NETWORKS: "false" },
  });
  // The record gets older than any retention.
  beforeAll(() => pollite.temporal.schedule.getHandle("cleanup").pause());

  test.for(Object.keys(replies))("gives the reply that it gave to %s", async (path) => {
    const port = new URL(pollite.api.url).port;
    const expected = JSON.parse(
      JSON.stringify(replies[path]).replace(
        /(?<="http:\/\/127\.0\.0\.1:)\d+(?=\/(podcasts|digests|searches))/g,
        port,
      ),
    );
    await eventually(async () => expect(await pollite.api.get(path)).toMatchObject(expected), 20_000);
  });

  test.runIf(readOnlyKey)("takes its read-only key, and serves its audio", async () => {
    const { id } = Object.values<{ items?: { id: string; audio?: object }[] }>(replies)
      .flatMap(({ items }) => items ?? [])
      .find(({ audio }) => audio);
    const reply = await new Api(pollite.api.url, readOnlyKey).request("GET", `/digests/${id}/audio.mp3`);
    expect([reply.status, reply.headers.get("Content-Type")]).toEqual([200, "audio/mpeg"]);
  });

  test.runIf(readOnlyKey)(
    "has its digests' stories, each with its summary, link and publishers",
    async () => {
      const digests = await pollite.sql("select text, stories from digests where stories <> '[]'");
      expect(digests).not.toEqual([]);
      for (const { text, stories } of digests)
        for (const { title, summary, url, publishers } of stories) {
          const credit = publishers.map(({ name, url }) => `[${name}](${url})`).join(", ");
          expect(text).toContain(
            [`## [${title}](${url})`, summary, `(${credit})`].filter(Boolean).join("\n\n"),
          );
        }
    },
  );

  test("has its waiting refresh carried out", async () => {
    const { id, host } = replies["/sources"].items.find(({ queued }) => queued !== null);
    await pollite.api.patch(`/hosts/${host}`, { pausedUntil: null, minDelaySeconds: null });
    await eventually(async () => expect((await pollite.api.polls(id))[0].trigger).toBe("refresh"));
  });

  // One major version of PostgreSQL cannot open another's files, so a change needs an upgrade step for DATA_DIR.
  test.skipIf(postgresUrl)("was embedded in the PostgreSQL version that is embedded today", async () => {
    expect(await pollite.sql("select current_setting('server_version_num')::int / 10000 as major")).toEqual([
      { major: embeddedPostgres },
    ]);
  });
});
