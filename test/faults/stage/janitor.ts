import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Each line is the whole list. The pipe closes however the suite ends, SIGKILL included. */
const SWEEP = `
while read -r line; do pids=$line; done
if [ -n "$pids" ]; then kill -s INT $pids; kill -s CONT $pids; sleep 1; kill -s KILL $pids; sleep 1; fi
rm -rf "$1"
`;

/** A scratch folder, and a process of its own that removes it and ends what the suite left running. */
export class Janitor {
  readonly folder = mkdtempSync(join(tmpdir(), "pollite-faults-"));
  private readonly pids = new Set<number>();
  private readonly shell = spawn("/bin/sh", ["-c", SWEEP, "pollite-janitor", this.folder], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });

  watch(child: ChildProcess) {
    if (child.pid !== undefined) child.once("exit", this.watchPids([child.pid]));
    return child;
  }

  /** Gives the function that takes them off the list again. */
  watchPids(pids: number[]) {
    for (const pid of pids) this.pids.add(pid);
    this.tell();
    return () => {
      for (const pid of pids) this.pids.delete(pid);
      this.tell();
    };
  }

  async sweep() {
    this.shell.stdin.end();
    await once(this.shell, "exit");
  }

  private tell() {
    if (this.shell.stdin.writable) this.shell.stdin.write(`${[...this.pids].join(" ")}\n`);
  }
}
