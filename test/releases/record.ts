import { execFileSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { PGlite } from "@electric-sql/pglite";
import { historyToJSON } from "@temporalio/common/lib/proto-utils";
import { VERSION } from "../../platform/config/package.ts";
import { findTemporalCli } from "../../platform/embedded/temporal-cli.ts";
import { postgresUrl } from "../support/database.ts";
import { Pollite } from "../support/pollite.ts";
import { unusedPort } from "../support/process.ts";
import { Publishers } from "../support/publishers.ts";
import { mockVoice } from "../support/voice.ts";
import { BATCH_ABOVE_HOSTS, hesitantLlm, liveThrough } from "./scenario.ts";

/** Records this version's workflow histories, database and replies, for every later version to be tested on. */

if (!postgresUrl) throw new Error("Set TEST_DATABASE_URL, and have a pg_dump for that server on PATH.");
process.env.TEMPORAL_CLI = await findTemporalCli({
  configured: process.env.TEMPORAL_CLI || null,
  say: console.log,
});
const folder = new URL(`./${VERSION}/`, import.meta.url);
// This fails if the folder exists: a release's record is never made again.
await mkdir(folder);
await mkdir(new URL("histories", folder));

const publishers = new Publishers();
const port = await unusedPort();
const env = { API_KEY: "example" };
const pollite = await new Pollite().start({
  env: {
    ...env,
    SCHEDULER_TICK: "2s",
    MAX_WORKERS: "2",
    PORT: `${port}`,
    PUBLIC_URL: `http://127.0.0.1:${port}`,
  },
  app: {
    llm: await hesitantLlm(publishers),
    speech: await mockVoice(publishers),
    scheduler: { "batch-above-hosts": BATCH_ABOVE_HOSTS },
  },
  historyEvents: 25,
});
try {
  const paths = await liveThrough(pollite, publishers);
  const { key: readOnlyKey } = await pollite.api.post("/keys", { name: "Reader" });
  await recordHistories();
  // A hub's lease runs out, so the replies are those of an installation that takes no pushes.
  await pollite.restart({ env: { PUBLIC_URL: undefined } });
  const replies = Object.fromEntries(
    await Promise.all(paths.map(async (path) => [path, await pollite.api.get(path)])),
  );
  const cursor = (await pollite.api.get("/changes?limit=1")).nextCursor;
  replies[`/changes?cursor=${cursor}`] = {
    items: (await pollite.api.get(`/changes?cursor=${cursor}`)).items,
  };
  const [{ major }] = (
    await new PGlite().query<{ major: number }>(
      "select current_setting('server_version_num')::int / 10000 as major",
    )
  ).rows;
  await writeFile(
    new URL("release.json", folder),
    `${JSON.stringify({ embeddedPostgres: major, env, readOnlyKey, replies }, leaveOutHealth, 1)}\n`,
  );

  await pollite.process.stop();
  const dump = execFileSync(
    "pg_dump",
    ["--column-inserts", "--no-owner", "--no-privileges", pollite.databaseUrl],
    { encoding: "utf8" },
  );
  await writeFile(
    new URL("database.sql", folder),
    dump.replace(/^(--|\\|SET |SELECT pg_catalog\.set_config).*\n/gm, "").replace(/\n{3,}/g, "\n\n"),
  );
} finally {
  await pollite.stop();
  publishers.close();
}
process.exit();

/** A source turns from `ok` to `silent` with time alone. */
function leaveOutHealth(name: string, value: unknown) {
  return name === "health" && value === "ok" ? undefined : value;
}

/** One history for each different course that a workflow took. */
async function recordHistories() {
  const courses = new Map<string, Set<string>>();
  for await (const { type, workflowId, runId } of pollite.temporal.workflow.list()) {
    const history = await pollite.temporal.workflow.getHandle(workflowId, runId).fetchHistory();
    const course = [...new Set(history.events?.map(({ eventType }) => eventType))].sort().join();
    const seen = courses.get(type) ?? new Set();
    if (seen.has(course)) continue;
    courses.set(type, seen.add(course));
    const json = JSON.stringify(JSON.parse(historyToJSON(history))).replaceAll(`@${hostname()}`, "@worker");
    await writeFile(new URL(`histories/${type}-${seen.size}.json`, folder), `${json}\n`);
  }
}
