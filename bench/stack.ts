import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client, Connection } from "@temporalio/client";
import { msToTs } from "@temporalio/common";
import { Api } from "../test/support/api.ts";
import { asPollite, createDatabase, runSql } from "../test/support/database.ts";
import { eventually, sleep } from "../test/support/eventually.ts";
import { type Env, PolliteProcess, unusedPort } from "../test/support/process.ts";
import { type Publisher, Publishers as Receivers } from "../test/support/publishers.ts";

const TIME_LIMIT_MS = 600_000;
/** The embedded Temporal writes its list of workflows once a second. */
const LIST_LAG_MS = 2000;

/** `pollite start` as it ships, with its embedded Temporal, on PGlite or on a PostgreSQL server. */
export class Stack {
  api!: Api;
  main!: PolliteProcess;
  databaseUrl!: string;
  temporal!: Client;
  /** Where the webhooks send their events. */
  receiver!: Publisher;
  private env!: Env;
  private readonly processes: PolliteProcess[] = [];
  private readonly undo: (() => Promise<unknown>)[] = [];

  static async start(serverUrl: string | null, env: Env = {}): Promise<Stack> {
    const stack = new Stack();
    const folder = await mkdtemp(join(tmpdir(), "pollite-bench-"));
    const database = serverUrl === null ? null : await createDatabase(serverUrl);
    stack.undo.push(
      () => rm(folder, { recursive: true, force: true }),
      async () => database?.drop(),
    );
    stack.env = {
      DATA_DIR: folder,
      DATABASE_URL: database?.url,
      PORT: `${await unusedPort()}`,
      TEMPORAL_PORT: `${await unusedPort()}`,
      TEMPORAL_UI_PORT: `${await unusedPort()}`,
      ALLOW_PRIVATE_NETWORKS: "127.0.0.0/8",
      // So that only a workload's own refresh or due times cause polls.
      FETCH_INTERVAL: "365d",
      ...env,
    };
    await stack.launch();
    stack.temporal = new Client({ connection: await Connection.connect({ address: stack.temporalAddress }) });
    stack.undo.push(() => stack.temporal.connection.close());
    return stack;
  }

  get dataDir(): string {
    return this.env.DATA_DIR as string;
  }

  get temporalAddress(): string {
    return `127.0.0.1:${this.env.TEMPORAL_PORT}`;
  }

  async launch(): Promise<void> {
    this.main = this.spawn("start");
    const { api, embeddedDatabase } = await this.main.ready;
    this.api = new Api(api);
    this.databaseUrl = this.env.DATABASE_URL ?? embeddedDatabase;
  }

  spawn(command: string, env: Env = {}): PolliteProcess {
    const process = new PolliteProcess([command], { ...this.env, ...env });
    this.processes.push(process);
    return process;
  }

  sql(text: string, values?: unknown[]): Promise<Record<string, string>[]> {
    return runSql(asPollite(this.databaseUrl), text, values);
  }

  /** One follows a name that is in the news. Each of the others follows a client that is not, as most do on any day. */
  async addWebhooks(count: number): Promise<void> {
    const receivers = new Receivers();
    this.undo.push(async () => receivers.close());
    this.receiver = await receivers.host();
    const url = this.receiver.serve("/hook", { status: 204 });
    for (let index = 0; index < count; index++) {
      const filter =
        index === 0
          ? "google"
          : `client${index} OR "brand ${index} holdings" OR product${index}x* NOT category:sponsored`;
      await this.api.post("/webhooks", { url, filter });
    }
  }

  /** Adds sources without polling them. */
  async add(urls: string[], set?: object): Promise<string[]> {
    const ids = (await this.api.post("/opml", urls.join("\n"))).created.map(({ id }: { id: string }) => id);
    if (set) await this.api.patch("/sources", { ids, set });
    await this.sql("update sources set last_polled = now(), next_poll_at = '2999-01-01' where id = any($1)", [
      ids,
    ]);
    return ids;
  }

  makeDue(ids: string[]): Promise<unknown> {
    return this.sql("update sources set next_poll_at = now() where id = any($1)", [ids]);
  }

  /** Seconds from `start` until that many more polls have been committed, by the log. A failed poll ends the run. */
  async timePolls(count: number, start: () => Promise<unknown>): Promise<number> {
    const read = this.processes.map(({ lines }) => lines.length);
    const startedAt = Date.now();
    let endedAt = startedAt;
    await start();
    for (let polled = 0; polled < count; await sleep(50)) {
      if (Date.now() - startedAt > TIME_LIMIT_MS) throw new Error(`Only ${polled} of ${count} polls came`);
      for (const [index, { lines }] of this.processes.entries()) {
        for (const line of lines.slice(read[index])) {
          if (line.includes('"outcome":"failed"')) throw new Error(line);
          if (!/"outcome":"(ok|not-modified)"/.test(line)) continue;
          polled += 1;
          endedAt = Math.max(endedAt, Date.parse(JSON.parse(line).time));
        }
        read[index] = lines.length;
      }
    }
    return (endedAt - startedAt) / 1000;
  }

  timeRefresh(ids: string[]): Promise<number> {
    return this.timePolls(ids.length, () => this.api.refresh(ids));
  }

  /** Waits until the work that a run leaves behind is done, so that it slows neither the next run nor a peer. */
  async settle(): Promise<void> {
    await this.indexed();
    await this.alertsSent();
    await this.workflowsEnded();
  }

  async indexed(): Promise<void> {
    const behind =
      "select from articles where created_position > (select indexed_position from service_state) limit 1";
    await eventually(async () => {
      await this.api.get("/articles?q=settle&limit=1");
      if ((await this.sql(behind)).length > 0) throw new Error("The search index is behind");
    }, TIME_LIMIT_MS);
  }

  async alertsSent(): Promise<void> {
    await eventually(async () => {
      if ((await this.sql("select from events union all select from deliveries limit 1")).length > 0)
        throw new Error("Events are waiting");
    }, TIME_LIMIT_MS);
  }

  async workflowsEnded(temporal = this.temporal): Promise<void> {
    await sleep(LIST_LAG_MS);
    await eventually(async () => {
      const { count } = await temporal.workflow.count(
        'ExecutionStatus = "Running" and WorkflowType in ("schedulerWorkflow", "hostWorkflow", "batchWorkflow")',
      );
      if (count > 0) throw new Error("Workflows are running");
    }, TIME_LIMIT_MS);
  }

  /** A client for a namespace that Pollite's worker does not serve. */
  async newNamespace(): Promise<Client> {
    const { connection, workflowService } = this.temporal;
    const namespace = randomUUID();
    await workflowService.registerNamespace({ namespace, workflowExecutionRetentionPeriod: msToTs("1d") });
    return new Client({ connection, namespace });
  }

  async stop(): Promise<void> {
    for (const process of this.processes.toReversed()) await process.stop();
    for (const undo of this.undo.toReversed()) await undo();
  }
}

/** With ten filtered webhooks unless told otherwise, as real installations have some. */
export async function withStack<Result>(
  serverUrl: string | null,
  env: Env,
  work: (stack: Stack) => Promise<Result>,
  { webhooks = 10 } = {},
): Promise<Result> {
  const stack = await Stack.start(serverUrl, env);
  try {
    await stack.addWebhooks(webhooks);
    return await work(stack);
  } finally {
    await stack.stop();
  }
}
