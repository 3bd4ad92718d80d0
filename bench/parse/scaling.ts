import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { median, spread } from "./timing.ts";

const SCRIPT = fileURLToPath(new URL("one-size.ts", import.meta.url));

interface Size {
  bytes: number;
  samples: number[];
  peakBytes: number;
  heldBytes: number;
}

export function measureScaling(): void {
  console.log("Ten times the input (target: at most 12 times the time and memory)");
  for (const [kind, count] of [
    ["feed", 2_000],
    ["opml", 10_000],
  ] as const) {
    const small = measure(kind, count);
    const large = measure(kind, count * 10);
    const ratio = (of: (size: Size) => number): string => (of(large) / of(small)).toFixed(1);
    console.log(
      `  ${kind}: ${ratio((size) => median(size.samples))} times the time,`,
      `${ratio((size) => size.peakBytes)} times the peak memory, ${ratio((size) => size.heldBytes)} times the held memory`,
    );
  }
}

/** Each size runs in a process of its own, because peak memory never falls. */
function measure(kind: string, count: number): Size {
  const command = [...process.execArgv, "--expose-gc", SCRIPT, kind, String(count)];
  const size: Size = JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" }));
  const mb = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;
  console.log(
    `  ${kind} of ${count}, ${mb(size.bytes)}: ${spread(size.samples)},`,
    `peak memory up by ${mb(size.peakBytes)}, result holds ${mb(size.heldBytes)}`,
  );
  return size;
}
