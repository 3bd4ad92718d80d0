import { once } from "node:events";
import { createInterface } from "node:readline/promises";
import { plain } from "./text.ts";

/** Whether a person would see a question, and could answer it. */
export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Anything but yes is a no, and so are Ctrl-C and Ctrl-D. */
export async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await Promise.race([
    terminal.question(`${plain(question)} [y/N] `).catch(() => null),
    once(terminal, "close").then(() => null),
  ]);
  terminal.close();
  if (answer === null) process.stderr.write("\n");
  return /^y(es)?$/i.test(answer?.trim() ?? "");
}
