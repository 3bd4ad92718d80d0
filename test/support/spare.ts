import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dropDatabase, postgresUrl } from "./database.ts";
import type { Pollite } from "./pollite.ts";

/** A start costs more than most files' tests, so a file hands its Pollite on to the same worker's next file. */
let spare: { pollite: Pollite; options: unknown } | undefined;

/** Workers end without notice, so each spare has a file here, by which the run's teardown finds it. */
function folder() {
  const path = join(process.env.TEST_SCRATCH as string, "spares");
  mkdirSync(path, { recursive: true });
  return path;
}
const fileOf = ({ process }: Pollite) => join(folder(), `${process.child.pid}`);

/** The spare, if it was started with these options. */
export function takeSpare(options: unknown) {
  if (spare === undefined || spare.options !== options) return undefined;
  const { pollite } = spare;
  spare = undefined;
  return pollite;
}

export async function resumeSpare(pollite: Pollite) {
  rmSync(fileOf(pollite));
  await pollite.resume();
}

/** Makes this Pollite the spare, in place of any other, unless a test has changed its settings or processes. */
export async function keepOrStop(pollite: Pollite, options: unknown) {
  if (!pollite.isAsStarted) return pollite.stop();
  if (spare !== undefined) {
    rmSync(fileOf(spare.pollite));
    await spare.pollite.stop();
  }
  writeFileSync(fileOf(pollite), pollite.databaseUrl);
  await pollite.empty();
  spare = { pollite, options };
}

export async function stopSpares() {
  for (const pid of readdirSync(folder())) {
    process.kill(Number(pid), "SIGKILL");
    if (postgresUrl) await dropDatabase(postgresUrl, readFileSync(join(folder(), pid), "utf8"));
  }
}
