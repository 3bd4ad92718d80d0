import { runSql } from "../../support/database.ts";
import { eventually, sleep } from "../../support/eventually.ts";
import { pollsOf } from "../check/poll-record.ts";
import { checkAllPoll, checkRecovers, checkResumes } from "../check/recovery.ts";
import type { Fault } from "../plan.ts";
import type { Scene } from "../scene.ts";
import type { Cluster } from "../stage/cluster.ts";
import type { Struck } from "../world/web.ts";

async function replace(scene: Scene, cluster: Cluster, kind: string, struck: Struck<unknown>) {
  await Promise.all([
    checkResumes(scene, kind, struck, struck.at),
    cluster.launch(struck.worker).then(() => checkAllPoll(scene, kind, performance.now())),
  ]);
}

/** Mostly a refresh follows, which has the host's workflow cancel an activity whose worker will never answer. */
export async function killWorker(scene: Scene, cluster: Cluster, { kind, random }: Fault) {
  const { api, scheduled } = scene.users;
  const struck = await scene.web.midPoll((worker) => cluster.process(worker).stop("SIGKILL"));
  await struck.result;
  if (random.between(0, 3) < 2 && scheduled.includes(struck.feed))
    await api.refresh((await api.all(`/sources?tag=${struck.feed.name}`)).map(({ id }) => id));
  await replace(scene, cluster, kind, struck);
}

/** Kills the worker while one of its batches has a request open. */
export async function killInBatch(scene: Scene, cluster: Cluster, { kind }: Fault) {
  const { web, users, findings } = scene;
  // These have one feed each, so a large refresh hands none of them to a workflow of its own.
  const hosts = web.smallHosts.filter(({ delaySeconds }) => delaySeconds === 0);
  const addresses = hosts.map(({ publisher }) => publisher.address);
  await eventually(async () => {
    const busy = await runSql(
      cluster.postgres.url,
      "select from hosts where host = any($1) and (claimed_until > now() or host in (select host from jobs))",
      [addresses],
    );
    if (busy.length > 0) throw new Error("The last refresh of the small hosts is not over");
  });
  const striking = web.midPoll((worker) => cluster.process(worker).stop("SIGKILL"), hosts);
  await users.smallHosts.refresh();
  const struck = await striking;
  await struck.result;
  const { workflowUrl } = await users.api.get(`/hosts/${new URL(struck.feed.url).hostname}`);
  findings.expect("a worker is killed in mid-batch", workflowUrl.includes("/batch"), `it ran ${workflowUrl}`);
  await replace(scene, cluster, kind, struck);
}

export async function stopWorker(scene: Scene, cluster: Cluster, { kind }: Fault) {
  const { web, users, findings } = scene;
  const struck = await web.midPoll((worker) => ({
    time: Date.now(),
    exited: cluster.process(worker).stop(),
  }));
  const { time, exited } = struck.result;
  const code = await exited;
  findings.time("a worker exits after SIGTERM", performance.now() - struck.at);
  findings.expect("SIGTERM ends a worker with 0", code === 0, `it exited with ${code}`);

  const finished = (await pollsOf(users.api, struck.feed.name)).some(
    ({ startedAt, durationMs, outcome }) =>
      outcome === "ok" && Date.parse(startedAt) <= time && time <= Date.parse(startedAt) + durationMs,
  );
  findings.expect("SIGTERM lets the poll in flight finish", finished, `no such poll of ${struck.feed.name}`);
  await replace(scene, cluster, kind, struck);
}

/** Thaws the worker only when another has taken its host over, so that it wakes up with a stale result. */
export async function freezeWorker(scene: Scene, cluster: Cluster, { kind }: Fault, leaseMs: number) {
  const struck = await scene.web.midPoll((worker) => cluster.process(worker).child.kill("SIGSTOP"));
  await Promise.all([checkResumes(scene, kind, struck, struck.at), sleep(leaseMs + 500)]);
  cluster.process(struck.worker).child.kill("SIGCONT");
  await checkAllPoll(scene, kind, performance.now());
}

/** Thaws the worker after its fetch has timed out, but while its lease still holds. */
export async function stallWorker(
  scene: Scene,
  cluster: Cluster,
  { kind, random }: Fault,
  timeoutMs: number,
) {
  const struck = await scene.web.midPoll((worker) => cluster.process(worker).child.kill("SIGSTOP"));
  await sleep(timeoutMs + random.between(0, 3000));
  cluster.process(struck.worker).child.kill("SIGCONT");
  await checkRecovers(scene, kind, struck, performance.now());
}
