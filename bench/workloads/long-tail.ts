import { randomUUID } from "node:crypto";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { wakeHost } from "../../activities/wake.ts";
import { WORKFLOW_BUNDLE } from "../../worker/bundle-path.ts";
import { installSearchAttributes } from "../../worker/temporal-client.ts";
import { REQUEST_SIGNAL, TASK_QUEUES } from "../../workflows/protocol.ts";
import { newsboatVersion, reloadWithNewsboat } from "../newsboat.ts";
import { type Stack, withStack } from "../stack.ts";
import { timed, type Workload } from "../workload.ts";

const HOSTS = 600;

const RATE = { name: "Long tail, 600 hosts × 1 feed", unit: "feeds/s", charted: true };

/** Here each poll costs a workflow of its own, so Temporal sets the ceiling. */
export const longTail: Workload = ({ publishers, serverUrl, runs, record }) =>
  withStack(serverUrl, {}, async (stack) => {
    const urls = () => publishers.urls(HOSTS, 1, () => "/small?latency=100");
    for (let run = 0; run < runs; run++) {
      const rate = HOSTS / (await stack.timeRefresh(await stack.add(await urls())));
      await stack.settle();
      const ceiling = await rateWithEmptyActivities(stack);
      record(RATE, rate);
      record({ name: "Long tail, with empty activities", unit: "feeds/s" }, ceiling);
      record({ name: "Long tail, share of that", unit: "×", target: "≥ 0.7" }, rate / ceiling);
      if (newsboatVersion) record(RATE, HOSTS / (await reloadWithNewsboat(await urls()))[0], "newsboat");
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
    await stack.actorsEnded(temporal);
    return (HOSTS * 1000) / ms;
  };
  return main.runUntil(() => polls.runUntil(measure)).finally(() => connection.close());
}
