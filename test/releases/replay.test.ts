import { DefaultLogger, Runtime, Worker } from "@temporalio/worker";
import { expect, test } from "vitest";
import { WORKFLOW_BUNDLE } from "../../platform/config/package.ts";
import * as workflows from "../../workflows/index.ts";
import { historiesOf, recorded, releases } from "./recorded.ts";

Runtime.install({ logger: new DefaultLogger("ERROR"), telemetryOptions: { logging: { filter: "ERROR" } } });

async function failuresOf(histories: { workflowId: string; history: unknown }[]) {
  const failures = [];
  for await (const { workflowId, error } of Worker.runReplayHistories(
    { workflowBundle: { codePath: WORKFLOW_BUNDLE } },
    histories,
  )) {
    if (error) failures.push(`${workflowId}: ${error.message}`);
  }
  return failures;
}

test.for(releases)("the workflows of release %s replay on today's code", async (release) => {
  const histories = historiesOf(release).map((name) => ({
    workflowId: name,
    history: JSON.parse(recorded(release, `histories/${name}`)),
  }));
  expect(await failuresOf(histories)).toEqual([]);
});

test("every workflow has a recorded history", () => {
  const types = releases.flatMap(historiesOf).map((name) => name.split("-")[0]);
  expect([...new Set(types)].sort()).toEqual(Object.keys(workflows).sort());
});

test("a history that the code would not have made fails to replay", async () => {
  const history = JSON.parse(
    recorded("0.1.0", "histories/cleanupWorkflow-1.json").replaceAll("deleteExpired", "somethingElse"),
  );
  expect(await failuresOf([{ workflowId: "altered", history }])).toEqual([
    expect.stringMatching(/nondeterminism/i),
  ]);
});
