import { once } from "node:events";
import { text } from "node:stream/consumers";
import { Client, Connection } from "@temporalio/client";
import { devServerArgs, devServerEnv } from "../../platform/embedded/temporal-flags.ts";
import { spawnTethered } from "../../platform/embedded/tethered-process.ts";
import { unusedPort } from "./process.ts";

/** A Temporal dev server in memory, tuned as the embedded one is. It cannot outlive the test's process. */
export async function startTemporal(historyEvents = 4096, attempt = 1) {
  const port = await unusedPort();
  const args = [
    ...["server", "start-dev", "--headless", "--ip=127.0.0.1", `--port=${port}`, "--log-level=never"],
    ...devServerArgs,
    ...["--dynamic-config-value", `limit.historyCount.suggestContinueAsNew=${historyEvents}`],
  ];
  const child = spawnTethered(process.env.TEMPORAL_CLI as string, args, devServerEnv(process.env, "cpu"));
  const address = `127.0.0.1:${port}`;
  // The server prints its addresses once it serves.
  const complaint = await Promise.race([once(child.stdout, "data").then(() => null), text(child.stderr)]);
  // As for the embedded server: now and then it panics as it starts.
  if (complaint?.includes("panic:") && attempt < 3) return startTemporal(historyEvents, attempt + 1);
  if (complaint !== null) throw new Error(`Temporal ended: ${complaint}`);
  const connection = Connection.lazy({ address });
  return {
    address,
    connection,
    client: new Client({ connection }),
    async stop() {
      await connection.close();
      child.kill("SIGKILL");
    },
  };
}
