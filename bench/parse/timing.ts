import { median } from "../median.ts";

/** CPU time, the collector's threads included, which other work on the machine disturbs less than the clock. */
export async function cpuMs(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

export function spread(samples: number[]): string {
  return `${median(samples).toFixed(0)} (${Math.min(...samples).toFixed(0)}-${Math.max(...samples).toFixed(0)})`;
}
