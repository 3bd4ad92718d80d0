import type { Publishers } from "./publishers.ts";

export interface Bench {
  publishers: Publishers;
  /** Null for the embedded database. */
  serverUrl: string | null;
  runs: number;
  /** Adds one sample to a row of the table. `peer` puts it in newsboat's column. */
  record(row: Row, value: number, peer?: "newsboat"): void;
}

export interface Row {
  name: string;
  unit: string;
  target?: string;
  /** Drawn in the chart, where more is better. */
  charted?: boolean;
}

export type Workload = (bench: Bench) => Promise<void>;

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}
