import { randomUUID } from "node:crypto";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { WORKFLOW_BUNDLE } from "../../platform/config/package.ts";
import { installSearchAttributes } from "../../platform/temporal/client.ts";
import { REQUEST_SIGNAL, TASK_QUEUES } from "../../platform/temporal/protocol.ts";
import { wakeHost } from "../../platform/temporal/signals.ts";
import { type Stack, withStack } from "../stack.ts";
import { timed, type Workload } from "../workload.ts";

const HOSTS = 600;

const RATE = { name: "Without batches, 600 hosts × 1 feed", unit: "feeds/s" };

/** With batches off, each poll costs a workflow of its own, so Temporal sets the ceiling. */
export const workflowPerHost: Workload = ({ publishers, serverUrl, runs, record }) =>
  withStack(serverUrl, { APP_SCHEDULER_BATCH_ABOVE_HOSTS: "null" }, async (stack) => {
    const urls = () => publishers.urls(HOSTS, 1, () => "/small?latency=100");
    for (let run = 0; run < runs; run++) {
      const rate = HOSTS / (await stack.timeRefresh(await stack.add(await urls())));
      await stack.settle();
      const ceiling = await rateWithEmptyActivities(stack);
      record(RATE, rate);
      record({ name: "Without batches, with empty activities", unit: "feeds/s" }, ceiling);
      record({ name: "Without batches, share of that", unit: "×", target: "≥ 0.7" }, rate / ceiling);
    }
  });

let hasRuntime = false;

/** The same workflows on the same server, in a namespace of their own, with no database and no HTTP. */
async function rateWithEmptyActivities(stack: Stack): Promise<number> {
  if (!hasRuntime)
    Runtime.install({
      logger: new DefaultLogger("ERROR"),
      telemetryOptions: { logging: { filter: "ERROR" } },
    });
  hasRuntime = true;
  const temporal = await stack.newNamespace();
  await installSearchAttributes(temporal);

  let left = HOSTS;
  let done = (): void => {};
  const allPolled = new Promise<void>((resolve) => {
    done = resolve;
  });
  const activities = {
    async wakeRequestedHosts(_: string, trigger: string, after: string) {
      const hosts = Array.from({ length: 100 }, (_, index) => `${Number(after) + index + 1}`);
      await Promise.all(hosts.map((host) => wakeHost({ temporal }, { host, lane: "requested" }, trigger)));
      return { woken: hosts.length, last: Number(after) + 100 < HOSTS ? hosts.at(-1) : null };
    },
    async pollHost() {
      if (--left === 0) done();
      return { turns: 1, outlook: null };
    },
  };
  const connection = await NativeConnection.connect({ address: stack.temporalAddress });
  const shared = { connection, activities, namespace: temporal.options.namespace };
  const main = await Worker.create({
    ...shared,
    taskQueue: TASK_QUEUES.main,
    workflowBundle: { codePath: WORKFLOW_BUNDLE },
  });
  const polls = await Worker.create({ ...shared, taskQueue: TASK_QUEUES.requested });

  const measure = async (): Promise<number> => {
    const start = {
      workflowId: "refresh",
      taskQueue: TASK_QUEUES.main,
      signal: REQUEST_SIGNAL,
      signalArgs: [{ requestId: randomUUID() }],
    };
    const ms = await timed(() =>
      Promise.all([temporal.workflow.signalWithStart("refreshWorkflow", start), allPolled]),
    );
    await stack.workflowsEnded(temporal);
    return (HOSTS * 1000) / ms;
  };
  return main.runUntil(() => polls.runUntil(measure)).finally(() => connection.close());
}
