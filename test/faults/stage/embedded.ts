import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import { Api } from "../../support/api.ts";
import { type Env, PolliteProcess, unusedPort } from "../../support/process.ts";
import type { Janitor } from "./janitor.ts";

/** `pollite start` on its own database and Temporal server, as `npm start` runs it. */
export class Embedded {
  process!: PolliteProcess;
  readonly api: Api;
  readonly started: PolliteProcess[] = [];

  private constructor(
    private readonly janitor: Janitor,
    readonly env: Env,
  ) {
    this.api = new Api(`http://127.0.0.1:${env.PORT}`);
  }

  static async prepare(janitor: Janitor, env: Env, app: object = {}) {
    const folder = join(janitor.folder, "embedded");
    await mkdir(folder);
    await writeFile(join(folder, "application.yaml"), stringify({ app }));
    const port = await unusedPort();
    return new Embedded(janitor, {
      PORT: String(port),
      PUBLIC_URL: `http://127.0.0.1:${port}`,
      TEMPORAL_PORT: String(await unusedPort()),
      TEMPORAL_UI_PORT: String(await unusedPort()),
      DATA_DIR: join(folder, "data"),
      CONFIG_FILE: join(folder, "application.yaml"),
      ALLOW_PRIVATE_NETWORKS: "127.0.0.0/8",
      ...env,
    });
  }

  start() {
    this.process = new PolliteProcess(["start"], this.env);
    this.started.push(this.process);
    this.janitor.watch(this.process.child);
    return this.process.ready;
  }
}
