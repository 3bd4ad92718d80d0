import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { type Stack, withStack } from "../stack.ts";
import type { Workload } from "../workload.ts";

const SHAPES = [
  { name: "1 source a host, in batches", hosts: 600, each: 1, pollDelaySeconds: 0 },
  { name: "1 source a host", hosts: 50, each: 1, pollDelaySeconds: 0 },
  { name: "20 sources a host", hosts: 5, each: 20, pollDelaySeconds: 0 },
  { name: "10 sources a host with a delay", hosts: 10, each: 10, pollDelaySeconds: 1 },
];

/** What a scheduled poll of an unchanged feed costs, the tick's share included, and what a first read adds. */
export const costs: Workload = async ({ publishers, serverUrl, record }) => {
  const tap = await tapStatements(new URL(serverUrl as string));
  await withStack(tap.url, {}, async (stack) => {
    const schedule = stack.temporal.schedule.getHandle("scheduler");
    await schedule.pause();
    for (const { name, hosts, each, pollDelaySeconds } of SHAPES) {
      const ids = await stack.add(await publishers.urls(hosts, each, (number) => `/small/${number}`), {
        pollDelaySeconds,
      });
      for (const kind of ["first read", "unchanged"]) {
        await stack.makeDue(ids);
        const [since, statements] = [new Date(), tap.count()];
        await stack.timePolls(ids.length, () => schedule.trigger());
        await stack.workflowsEnded();
        record(
          { name: `Statements, ${name}, ${kind}`, unit: "a poll" },
          (tap.count() - statements) / ids.length,
        );
        if (kind === "unchanged")
          record(
            { name: `Temporal actions, ${name}`, unit: "a poll" },
            (await actionsSince(stack, since)) / ids.length,
          );
        await stack.settle();
      }
    }
  });
  tap.close();
};

/** Counts what Temporal Cloud bills in these histories: starts, activities, timers and signals. */
async function actionsSince({ temporal }: Stack, since: Date): Promise<number> {
  let actions = 0;
  for await (const { workflowId, runId } of temporal.workflow.list({
    query: `StartTime > "${since.toISOString()}"`,
  })) {
    const { events } = await temporal.workflow.getHandle(workflowId, runId).fetchHistory();
    const billed = (events ?? []).filter(
      (event) =>
        event.workflowExecutionStartedEventAttributes ??
        event.startChildWorkflowExecutionInitiatedEventAttributes ??
        event.activityTaskScheduledEventAttributes ??
        event.timerStartedEventAttributes ??
        event.workflowExecutionSignaledEventAttributes,
    );
    actions += billed.length;
  }
  return actions;
}

/** A relay to the server that counts its ReadyForQuery messages, of which each statement has one. */
async function tapStatements(server: URL): Promise<{ url: string; count(): number; close(): void }> {
  const ready = Buffer.from("Z\0\0\0\x05", "latin1");
  let count = 0;
  const relay = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: server.hostname, port: Number(server.port || 5432), noDelay: true });
    upstream.on("data", (chunk: Buffer) => {
      for (let at = chunk.indexOf(ready); at >= 0; at = chunk.indexOf(ready, at + 1)) count += 1;
    });
    client
      .on("error", () => upstream.destroy())
      .pipe(upstream.on("error", () => client.destroy()))
      .pipe(client);
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  const url = new URL(server);
  url.host = `127.0.0.1:${(relay.address() as AddressInfo).port}`;
  return { url: url.href, count: () => count, close: () => relay.close() };
}
