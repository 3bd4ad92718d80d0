import type { Cluster } from "../stage/cluster.ts";
import type { Findings } from "./findings.ts";

/** The scheduler replaces a host's workflow that failed, but only once its claim on the host has run out. */
export async function checkSurvivors(
  findings: Findings,
  cluster: Cluster,
  kind: string,
  reported: Set<string>,
) {
  const ended = [...cluster.running].filter(([, { child }]) => (child.exitCode ?? child.signalCode) !== null);
  findings.expect("no process ends by itself", ended.length === 0, `${kind}: ${ended.map(([name]) => name)}`);

  const failed = (await cluster.temporal.failedWorkflows()).filter((run) => !reported.has(run));
  for (const run of failed) reported.add(run);
  findings.expect("no workflow fails", failed.length === 0, `${kind}: ${failed}`);
}
