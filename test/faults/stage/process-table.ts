import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";

export interface RunningProcess {
  pid: number;
  parent: number;
  residentKb: number;
}

/** Slim Linux images have no `ps`, and macOS has no /proc. */
export function processTable(): RunningProcess[] {
  const rows = existsSync("/proc/self/status") ? fromProc() : fromPs();
  return rows.map(([pid, parent, residentKb]) => ({ pid, parent, residentKb }));
}

export function childrenOf(pid: number) {
  return processTable().filter(({ parent }) => parent === pid);
}

function fromProc() {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => {
      try {
        const status = readFileSync(`/proc/${name}/status`, "utf8");
        const field = (key: string) => Number(new RegExp(`^${key}:\\s*(\\d+)`, "m").exec(status)?.[1] ?? 0);
        return [["Pid", "PPid", "VmRSS"].map(field)];
      } catch {
        return [];
      }
    });
}

function fromPs() {
  const lines = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" }).trim().split("\n");
  return lines.map((line) => line.trim().split(/\s+/).map(Number));
}
