import { sleep } from "../../support/eventually.ts";
import { checkResumes } from "../check/recovery.ts";
import type { Fault } from "../plan.ts";
import type { Scene } from "../scene.ts";
import type { Embedded } from "../stage/embedded.ts";

/** The API, the worker, the database and Temporal all die together, just after a refresh was accepted. */
export async function killEmbedded(scene: Scene, embedded: Embedded, { kind, harsh, random }: Fault) {
  await scene.users.refresh();
  const struck = await scene.web.midPoll(() => embedded.process.stop("SIGKILL"));
  await struck.result;
  if (harsh) {
    void embedded.start();
    await sleep(random.between(500, 3000));
    await embedded.process.stop("SIGKILL");
  }
  const startedAt = performance.now();
  await embedded.start();
  scene.findings.time("pollite start is ready after kill -9", performance.now() - startedAt);
  await checkResumes(scene, kind, struck, struck.at);
}
