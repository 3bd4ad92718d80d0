import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { type Env, MAIN } from "../support/process.ts";

/** Runs the built command on a pseudo-terminal, by util-linux's `script`, and answers its question. */
export async function runAtTerminal(args: string[], env: Env, answer: () => string | Promise<string>) {
  const command = [process.execPath, MAIN, ...args].map((word) => `'${word}'`).join(" ");
  const child = spawn("script", ["--quiet", "--return", "--command", command, "/dev/null"], {
    env: { PATH: process.env.PATH, ...env },
  });
  const closed = once(child, "close");
  let shown = "";
  let isAnswered = false;
  for await (const text of child.stdout.setEncoding("utf8")) {
    shown += text;
    if (isAnswered || !shown.includes("[y/N]")) continue;
    isAnswered = true;
    child.stdin.write(await answer());
  }
  const [code] = await closed;
  return { code, shown: stripVTControlCharacters(shown) };
}
