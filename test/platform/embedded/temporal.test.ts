import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { Client, Connection } from "@temporalio/client";
import { expect, onTestFinished, test } from "vitest";
import { assertPortFree } from "../../../platform/embedded/ports.ts";
import { type EmbeddedTemporal, startEmbeddedTemporal } from "../../../platform/embedded/temporal.ts";
import { findTemporalCli } from "../../../platform/embedded/temporal-cli.ts";
import { unusedPort } from "../../support/process.ts";
import { reply, serve } from "../http/servers.ts";
import { callElsewhere, scratchFolder } from "./scratch.ts";

async function someOptions() {
  const noRelease = await serve(reply(404));
  const configured = process.env.TEMPORAL_CLI ?? null;
  const cli = await findTemporalCli({ configured, say: console.log, releaseUrl: noRelease.url });
  const [port, uiPort] = await Promise.all([unusedPort(), unusedPort()]);
  return { cli, dataDir: scratchFolder(), port, uiPort, namespace: "feeds", log: () => {} };
}

async function withClient<T>(address: string, use: (client: Client) => Promise<T>): Promise<T> {
  const connection = await Connection.connect({ address });
  return use(new Client({ connection, namespace: "feeds" })).finally(() => connection.close());
}

function script(body: string): string {
  const path = join(scratchFolder(), "temporal");
  writeFileSync(path, body, { mode: 0o755 });
  return path;
}

test("the server outlives Ctrl-C, dies with its parent, and starts again with its state", async () => {
  const options = await someOptions();
  // What a kill in the middle of the first start leaves behind.
  mkdirSync(join(options.dataDir, "temporal"));
  for (const name of ["temporal.db", "first-start-unfinished"])
    writeFileSync(join(options.dataDir, "temporal", name), "");

  const parent = callElsewhere<EmbeddedTemporal>("temporal", "startEmbeddedTemporal", options);
  const { address } = await parent.result();
  await parent.pressCtrlC();
  await withClient(address, ({ workflow }) =>
    workflow.start("any", { taskQueue: "any", workflowId: "kept" }),
  );
  await parent.kill();

  const server = await startEmbeddedTemporal(options);
  onTestFinished(server.stop);
  const kept = await withClient(server.address, ({ workflow }) => workflow.getHandle("kept").describe());
  expect(kept.status.name).toBe("RUNNING");
  expect(await (await fetch(server.uiUrl)).text()).toContain("<html");
  await server.stop();
  await assertPortFree("127.0.0.1", options.port, "TEMPORAL_PORT");
});

test("a port that someone else holds is refused by its variable's name", async () => {
  const [first, second] = [await someOptions(), await someOptions()];
  for (const port of [first.port, second.uiPort]) {
    const holder = createServer().listen(port, "127.0.0.1");
    onTestFinished(() => void holder.close());
    await once(holder, "listening");
  }
  await Promise.all([
    expect(startEmbeddedTemporal(first)).rejects.toThrow(`${first.port} (TEMPORAL_PORT) is already in use`),
    expect(startEmbeddedTemporal(second)).rejects.toThrow(
      `${second.uiPort} (TEMPORAL_UI_PORT) is already in use`,
    ),
  ]);
});

test("a server that cannot start gives its reason", async () => {
  const broken = script("#!/bin/sh\necho 'Error: unknown flag' >&2\necho 'Usage: ...' >&2\nexit 3\n");
  await expect(startEmbeddedTemporal({ ...(await someOptions()), cli: broken })).rejects.toThrow(
    /exit code 3; Error: unknown flag.*TEMPORAL_CLI/,
  );
});

test("a server that panics as it starts is started again, but not for ever", async () => {
  const options = await someOptions();
  const panicking = (times: number) =>
    script(`#!/bin/sh
      echo >> "$0.starts"
      if [ "$(wc -l < "$0.starts")" -gt ${times} ]; then exec "${options.cli}" "$@"; fi
      echo "panic: runtime error" >&2; exit 2`);
  await expect(startEmbeddedTemporal({ ...options, cli: panicking(3) })).rejects.toThrow(
    "panic: runtime error",
  );

  const server = await startEmbeddedTemporal({ ...options, cli: panicking(2) });
  onTestFinished(server.stop);
  expect((await fetch(server.uiUrl)).status).toBe(200);
});

test("a server that dies later is reported", async () => {
  const options = await someOptions();
  const mortal = script(`#!${process.execPath}
    require("node:http")
      .createServer((request, response) => (request.url === "/die" ? process.exit(7) : response.end()))
      .listen(${options.uiPort}, "127.0.0.1");`);
  const server = await startEmbeddedTemporal({ ...options, cli: mortal });
  await fetch(`${server.uiUrl}/die`).catch(() => {});
  expect((await server.failed).message).toMatch(/Temporal server stopped \(exit code 7/);
});
