import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { parseArgs } from "node:util";
import { postgresUrl } from "../test/support/database.ts";
import { sleep } from "../test/support/eventually.ts";
import { unusedPort } from "../test/support/process.ts";
import { peakMb, peakWithChildrenMb, residentMb } from "./memory.ts";
import { addressOf, hostOf, type Seen, type Share } from "./scale/plan.ts";
import { type Stack, withStack } from "./stack.ts";

/** Many sources on their schedule, from their import on: lag, memory, disk, and what the publishers saw. */

const HOSTS_PER_PROCESS = 15_000;
const REPORTS = 6;

const { values } = parseArgs({
  options: {
    sources: { type: "string", default: "100000" },
    hosts: { type: "string", default: "60000" },
    interval: { type: "string", default: "10" },
    // The sources start with the validators of their feeds, as in an installation that has been running.
    "already-read": { type: "boolean" },
    minutes: { type: "string", default: "30" },
  },
});
const [sources, hosts, intervalMinutes, minutes] = [
  values.sources,
  values.hosts,
  values.interval,
  values.minutes,
].map(Number);
if (!postgresUrl) throw new Error("Set TEST_DATABASE_URL to a PostgreSQL server.");

const port = await unusedPort();
const publishers = Array.from({ length: Math.ceil(hosts / HOSTS_PER_PROCESS) }, (_, index) => {
  const first = index * HOSTS_PER_PROCESS;
  const share: Share = {
    first,
    count: Math.min(HOSTS_PER_PROCESS, hosts - first),
    port,
    intervalMs: intervalMinutes * 60_000,
  };
  return fork(new URL("./scale/publishers.ts", import.meta.url), [JSON.stringify(share)]);
});
await Promise.all(publishers.map((child) => once(child, "message")));

await withStack(postgresUrl, { FETCH_INTERVAL: `${intervalMinutes}m` }, async (stack) => {
  const urls = Array.from(
    { length: sources },
    (_, feed) => `http://${addressOf(hostOf(feed, sources, hosts))}:${port}/${feed}`,
  );
  const scheduler = stack.temporal.schedule.getHandle("scheduler");
  await scheduler.pause();
  await stack.api.post("/opml", urls.join("\n"));
  if (values["already-read"]) await markAsRead(stack);
  await scheduler.unpause();

  const startedAt = Date.now();
  const lags: number[] = [];
  console.log(
    "| Minutes | Polls a second | Failed | Lag, median (s) | Lag, 99th percentile (s) | Worker (MB) | Database (MB) | Temporal's files (MB) |",
  );
  for (let report = 1; report <= REPORTS; report++) {
    const polls = await collectPolls(stack, startedAt + (minutes * 60_000 * report) / REPORTS);
    const spell = polls.lags.toSorted((a, b) => a - b);
    for (const lag of spell) lags.push(lag);
    const rate = spell.length / ((minutes * 60) / REPORTS);
    const cells = [
      rate,
      polls.failed,
      percentile(spell, 50),
      percentile(spell, 99),
      polls.residentMb,
      ...(await diskMb(stack)),
    ];
    console.log(
      `| to ${((minutes * report) / REPORTS).toFixed(1)} | ${cells.map((cell) => Math.round(cell)).join(" | ")} |`,
    );
  }

  await scheduler.pause();
  const { due, oldestDueAt } = await stack.api.get("/status");
  await stack.workflowsEnded();
  lags.sort((a, b) => a - b);
  const pid = stack.main.child.pid as number;
  const [{ articles }] = await stack.sql("select count(*)::int as articles from articles");
  console.log({
    polls: lags.length,
    lagSeconds: { median: percentile(lags, 50), p99: percentile(lags, 99), longest: lags.at(-1) },
    dueAtTheEnd: { due, oldestDueAt },
    peakMb: { worker: Math.round(peakMb(pid)), withTemporal: Math.round(peakWithChildrenMb(pid)) },
    articles,
    publishers: await askPublishers(),
  });
});
for (const child of publishers) child.disconnect();

/** Their polls are spread over the next interval, which begins once this long statement has had time to end. */
async function markAsRead(stack: Stack): Promise<void> {
  const [{ start }] = await stack.sql("select now() + $1 * interval '0.2 ms' as start", [sources]);
  await stack.sql(
    `update sources set validators = jsonb_build_object('url', url, 'etag', '"0"', 'lastModified', null),
       last_read_at = now(), last_fetched_at = now(), last_polled = now(),
       next_poll_at = $1::timestamptz + random() * $2 * interval '1 minute'`,
    [start, intervalMinutes],
  );
  await stack.sql("vacuum analyze sources, hosts");
  await sleep(Math.max(0, new Date(start).getTime() - Date.now()));
}

/** Reads the log's polls until `until`, and drops the lines, of which there are too many to keep. */
async function collectPolls(
  { main }: Stack,
  until: number,
): Promise<{ lags: number[]; failed: number; residentMb: number }> {
  const lags: number[] = [];
  const memory: number[] = [];
  let failed = 0;
  while (Date.now() < until) {
    await sleep(Math.min(2000, until - Date.now()));
    memory.push(residentMb(main.child.pid as number));
    for (const line of main.lines.splice(0)) {
      if (!line.includes('"msg":"polled"')) continue;
      const { lagMs, outcome } = JSON.parse(line);
      lags.push(lagMs / 1000);
      failed += Number(outcome === "failed");
    }
  }
  return {
    lags,
    failed,
    residentMb: percentile(
      memory.toSorted((a, b) => a - b),
      50,
    ),
  };
}

function percentile(sorted: number[], rank: number): number {
  return sorted[Math.min(sorted.length - 1, Math.floor((sorted.length * rank) / 100))] ?? Number.NaN;
}

async function diskMb(stack: Stack): Promise<number[]> {
  const [{ bytes }] = await stack.sql("select pg_database_size(current_database()) as bytes");
  return [
    Number(bytes) / 2 ** 20,
    Number.parseInt(execFileSync("du", ["-sm", stack.dataDir], { encoding: "utf8" }), 10),
  ];
}

async function askPublishers(): Promise<Seen> {
  const answers = publishers.map(async (child): Promise<Seen> => {
    child.send("count");
    return (await once(child, "message"))[0];
  });
  return (await Promise.all(answers)).reduce((sum, seen) => {
    for (const name of Object.keys(seen) as (keyof Seen)[]) sum[name] += seen[name];
    return sum;
  });
}
