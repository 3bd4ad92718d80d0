import { sleep } from "../../support/eventually.ts";
import { checkOutageReplies, type Part } from "../check/outage-replies.ts";
import { checkRecovers } from "../check/recovery.ts";
import type { Fault } from "../plan.ts";
import type { Scene } from "../scene.ts";
import type { Cluster } from "../stage/cluster.ts";

/** Longer than a lease, a heartbeat timeout, and the time for which a worker holds on to a result. */
const HARSH_MS = 40_000;
/** A signal takes a moment to stop every thread, and a probe that was answered before may still be shared. */
const ONSET_MS = 500;

/** Takes a part away, and gives the function that brings it back. */
type Outage = () => Promise<() => unknown>;

async function suffer(scene: Scene, { kind, harsh, random }: Fault, part: Part, outage: Outage) {
  const struck = await scene.web.midPoll(outage);
  const restore = await struck.result;
  await sleep(ONSET_MS);
  await Promise.all([
    checkOutageReplies(scene, kind, part),
    sleep(harsh ? HARSH_MS : random.between(1500, 4000)),
  ]);
  if (harsh) await checkOutageReplies(scene, kind, part);
  await restore();
  await checkRecovers(scene, kind, struck, performance.now());
}

export function restartPostgres(scene: Scene, { postgres }: Cluster, fault: Fault) {
  return suffer(scene, fault, "database", async () => {
    await postgres.stop(fault.random.pick(["SIGINT", "SIGQUIT"] as const));
    return () => postgres.start();
  });
}

export function freezePostgres(scene: Scene, { postgres }: Cluster, fault: Fault) {
  return suffer(scene, fault, "database", async () => postgres.freeze());
}

export function restartTemporal(scene: Scene, { temporal }: Cluster, fault: Fault) {
  return suffer(scene, fault, "temporal", async () => {
    await temporal.kill();
    return () => temporal.start();
  });
}

export function freezeTemporal(scene: Scene, { temporal }: Cluster, fault: Fault) {
  return suffer(scene, fault, "temporal", async () => temporal.freeze());
}

export function wipeTemporal(scene: Scene, { temporal }: Cluster, fault: Fault) {
  return suffer(scene, fault, "temporal", async () => {
    await temporal.kill();
    await temporal.wipe();
    return () => temporal.start();
  });
}
