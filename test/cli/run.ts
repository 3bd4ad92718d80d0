import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { type Env, MAIN } from "../support/process.ts";

/** The built command, with none of the developer's settings. Its standard output is left unread. */
export function launch(args: string[], env: Env & { POLLITE_URL: string }, input = "") {
  const child = spawn(process.execPath, [MAIN, ...args], { env });
  child.stdin.on("error", () => {}).end(input);
  const ended = Promise.all([once(child, "close"), text(child.stderr)]);
  return { stdout: child.stdout, ended: ended.then(([[code], stderr]) => ({ code, stderr })) };
}

export async function run(...given: Parameters<typeof launch>) {
  const { stdout: stream, ended } = launch(...given);
  const [stdout, { code, stderr }] = await Promise.all([text(stream), ended]);
  return { code, stdout, stderr, json: () => JSON.parse(stdout) };
}
