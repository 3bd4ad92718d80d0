import { readFileSync } from "node:fs";
import { childrenOf } from "../test/faults/stage/process-table.ts";

/** The peak resident memory of a process. Linux only. */
export function peakMb(pid: number): number {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

export function peakWithChildrenMb(pid: number): number {
  return childrenOf(pid).reduce((sum, child) => sum + peakWithChildrenMb(child.pid), peakMb(pid));
}
