import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { Counts, Question } from "./publishers-process.ts";

export class Publishers {
  private hostsUsed = 0;

  private constructor(private readonly child: ChildProcess) {}

  static async start(): Promise<Publishers> {
    const child = fork(new URL("./publishers-process.ts", import.meta.url));
    await once(child, "message");
    return new Publishers(child);
  }

  /** The origins of hosts that nothing has polled yet. */
  hosts(count: number): Promise<string[]> {
    const listen = Array.from({ length: count }, () => {
      const number = this.hostsUsed++;
      return `127.3.${Math.floor(number / 250)}.${(number % 250) + 1}`;
    });
    return this.ask({ listen });
  }

  /** `each` URLs on each of that many new hosts. `path` is given a number that counts them all. */
  async urls(hosts: number, each: number, path: (number: number) => string): Promise<string[]> {
    const origins = await this.hosts(hosts);
    return origins.flatMap((origin, host) =>
      Array.from({ length: each }, (_, feed) => origin + path(host * each + feed)),
    );
  }

  /** Replies by status since the last call. */
  counts(): Promise<Counts> {
    return this.ask({ count: true });
  }

  stop(): void {
    this.child.disconnect();
  }

  private async ask<Answer>(question: Question): Promise<Answer> {
    this.child.send(question);
    return (await once(this.child, "message"))[0];
  }
}
