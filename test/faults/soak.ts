import { parseArgs } from "node:util";
import { Client, Connection } from "@temporalio/client";
import { sleep } from "../support/eventually.ts";
import { Publishers } from "../support/publishers.ts";
import { addSources } from "./soak/load.ts";
import { report } from "./soak/report.ts";
import { type Sample, takeSample } from "./soak/sample.ts";
import { Embedded } from "./stage/embedded.ts";
import { Janitor } from "./stage/janitor.ts";

const SAMPLE_MS = 10_000;

const minutes = Number(parseArgs({ options: { minutes: { type: "string", default: "30" } } }).values.minutes);
if (!(minutes >= 2)) throw new Error("--minutes takes a number, 2 at least");

async function sampleFor(minutes: number, take: (number: number) => Promise<Sample>) {
  const samples: Sample[] = [];
  for (const end = performance.now() + minutes * 60_000; performance.now() < end; await sleep(SAMPLE_MS)) {
    const sample = await take(samples.length);
    if (samples.push(sample) % 6 === 1)
      console.log(
        JSON.stringify(sample, (_, value) => (typeof value === "number" ? Math.round(value) : value)),
      );
  }
  return samples;
}

async function soak(janitor: Janitor) {
  const embedded = await Embedded.prepare(janitor, { SCHEDULER_TICK: "3s" });
  await embedded.start();
  const { api, env } = embedded;
  const temporal = new Client({
    connection: await Connection.connect({ address: `127.0.0.1:${env.TEMPORAL_PORT}` }),
  });
  const { config } = await temporal.workflowService.describeNamespace({ namespace: "default" });

  console.log("With no sources, to find what a tick alone costs");
  const idle = await sampleFor(Math.max(1, minutes / 10), () => takeSample(embedded, temporal, 0));

  console.log(`Under load for ${minutes} minutes`);
  const { ids, polls } = await addSources(api, new Publishers());
  const loaded = await sampleFor(minutes, async (number) => {
    await api.poll(ids[number % ids.length]);
    await api.get("/articles");
    await api.get("/metrics");
    return takeSample(embedded, temporal, polls());
  });
  await embedded.process.stop();
  return report(idle, loaded, Number(config?.workflowExecutionRetentionTtl?.seconds) / 3600);
}

const janitor = new Janitor();
const failed = await soak(janitor).finally(() => janitor.sweep());
process.exit(failed === 0 ? 0 : 1);
