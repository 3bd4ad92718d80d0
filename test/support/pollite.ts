import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { WorkflowNotFoundError } from "@temporalio/client";
import { stringify } from "yaml";
import { Api } from "./api.ts";
import { asPollite, createDatabase, postgresUrl, prepareDataDir, runSql } from "./database.ts";
import { eventually, sleep } from "./eventually.ts";
import { type Env, PolliteProcess, unusedPort } from "./process.ts";
import { startTemporal } from "./temporal.ts";

export interface Options {
  env?: Env;
  /** What stands under `app:` in the settings file. */
  app?: object;
  /** SQL that makes the database before the first start. */
  dump?: string;
  /** The length of history at which Temporal suggests that a workflow continue as new. */
  historyEvents?: number;
}

/** The addresses that Pollite may fetch from. A test of the address guard listens outside them. */
const ALLOWED = "127.1.0.0/16,127.2.0.0/16";
const DEFAULT_TICK = "15s";

/** `pollite start` on a Temporal server and a database of its own. */
export class Pollite {
  api!: Api;
  process!: PolliteProcess;
  databaseUrl!: string;
  private server!: Awaited<ReturnType<typeof startTemporal>>;
  private folder!: string;
  private env: Env = {};
  private readonly processes: PolliteProcess[] = [];
  private hasOtherSettings = false;
  private dropDatabase?: () => Promise<unknown>;

  get temporal() {
    return this.server.client;
  }

  get dataDir() {
    return this.env.DATA_DIR;
  }

  /** For the `pollite` command. */
  get cliEnv() {
    return { POLLITE_URL: this.api.url, API_KEY: this.env.API_KEY };
  }

  async start(options: Options = {}) {
    this.folder = await mkdtemp(join(process.env.TEST_SCRATCH ?? tmpdir(), "pollite-"));
    const dataDir = join(this.folder, "data");
    const [server, database] = await Promise.all([
      startTemporal(options.historyEvents),
      postgresUrl ? createDatabase(postgresUrl, options.dump) : prepareDataDir(dataDir, options.dump),
    ]);
    this.server = server;
    this.dropDatabase = database?.drop;
    this.env = {
      PORT: String(await unusedPort()),
      DATA_DIR: dataDir,
      DATABASE_URL: database?.url,
      DATABASE_POOL_SIZE: "6",
      TEMPORAL_ADDRESS: server.address,
      CONFIG_FILE: join(this.folder, "application.yaml"),
      ALLOW_PRIVATE_NETWORKS: ALLOWED,
      // No result may depend on the process's own time zone being UTC.
      TZ: "Asia/Tokyo",
    };
    await this.launch({ app: {}, ...options });
    this.hasOtherSettings = false;
    return this;
  }

  /** Starts the process again on the same state. Settings that are not given stay. */
  async launch({ env, app }: Options = {}) {
    if (env || app) this.hasOtherSettings = true;
    Object.assign(this.env, env);
    if (app) await writeFile(this.env.CONFIG_FILE as string, stringify({ app }));
    this.process = this.spawn("start");
    const { api, embeddedDatabase } = await this.process.ready;
    this.api = new Api(api, this.env.API_KEY);
    this.databaseUrl = this.env.DATABASE_URL ?? embeddedDatabase;
  }

  async restart(options: Options = {}, signal: NodeJS.Signals = "SIGTERM") {
    await this.process.stop(signal);
    await this.launch(options);
  }

  /** Another process on the same services. All but `start` need a real PostgreSQL. */
  spawn(command: string, env: Env = {}) {
    const process = new PolliteProcess([command], { ...this.env, ...env });
    this.processes.push(process);
    return process;
  }

  sql(text: string, values?: unknown[]) {
    return runSql(asPollite(this.databaseUrl), text, values);
  }

  /** As a restart with this SCHEDULER_TICK would. */
  async tickEvery(every = DEFAULT_TICK) {
    this.env.SCHEDULER_TICK = every;
    await this.temporal.schedule
      .getHandle("scheduler")
      .update((schedule) => ({ ...schedule, spec: { intervals: [{ every }] } }));
  }

  /** Whether it runs as one process, with the settings that `start` gave it. */
  get isAsStarted() {
    const running = this.processes.filter(({ child }) => child.exitCode === null && !child.killed);
    return (
      !this.hasOtherSettings && this.api !== undefined && running.length === 1 && running[0] === this.process
    );
  }

  /** Ends its workflows, and forgets its rows and its log. The scheduler stays paused until `resume`. */
  async empty() {
    const { schedule, workflow } = this.temporal;
    await schedule.getHandle("scheduler").pause();
    const tables = await this.sql(
      `select tablename from pg_tables
       where schemaname = 'public' and tablename not in ('mikro_orm_migrations', 'service_state')`,
    );
    // A commit in flight can deadlock with the truncation.
    await eventually(() =>
      this.sql(
        `truncate ${tables.map(({ tablename }) => `"${tablename}"`).join()};
         update service_state set network_down_since = null, next_probe_at = null, last_cleanup = null`,
      ),
    );
    // The list of workflows is up to a second behind.
    await sleep(1500);
    for await (const { workflowId } of workflow.list({ query: 'ExecutionStatus = "Running"' }))
      await workflow.getHandle(workflowId).terminate().catch(ignoreEnded);
    this.process.lines.length = 0;
  }

  resume() {
    return this.temporal.schedule.getHandle("scheduler").unpause();
  }

  async stop() {
    // A request to a process that has died fails with no hint of the cause.
    for (const { child, lines } of this.processes) {
      if (child.exitCode || child.signalCode === "SIGABRT" || child.signalCode === "SIGSEGV")
        console.error(
          `pollite ended with ${child.exitCode ?? child.signalCode}:\n${lines.slice(-40).join("\n")}`,
        );
    }
    await Promise.all(this.processes.map((process) => process.stop("SIGKILL")));
    await Promise.all([this.server?.stop(), this.dropDatabase?.()]);
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function ignoreEnded(error: unknown) {
  if (!(error instanceof WorkflowNotFoundError)) throw error;
}
