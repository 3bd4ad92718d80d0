import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { median } from "../median.ts";
import { generate, readAll } from "./inputs.ts";
import { cpuMs, spread } from "./timing.ts";

const SCRIPT = fileURLToPath(new URL("memory.ts", import.meta.url));
const ROUNDS = 5;
const FACTOR = 10;

export async function measureScaling(): Promise<void> {
  console.log("Ten times the input (target: at most 12 times the time and memory)");
  for (const [kind, count] of Object.entries({ feed: 2_000, opml: 10_000 })) {
    console.log(`  ${kind}, ${count} and ${count * FACTOR} records`);
    await compareTime(kind, count);
    const [small, large] = [memory(kind, count), memory(kind, count * FACTOR)];
    for (const name of ["peak", "held"] as const) {
      const sizes = [small, large].map((size) => `${(size[name] / 1e6).toFixed(1)} MB`).join(" and ");
      console.log(`    ${name} memory ${sizes}: ${(large[name] / small[name]).toFixed(1)} times`);
    }
  }
}

/** The sizes take turns in spells of equal length, so that a busy machine slows both alike. */
async function compareTime(kind: string, count: number): Promise<void> {
  const [small, large] = [generate(kind, count), generate(kind, count * FACTOR)];
  const smallMs: number[] = [];
  const largeMs: number[] = [];
  readAll(kind, large);
  for (let round = 0; round < ROUNDS; round++) {
    const spell = await cpuMs(() => {
      for (let n = 0; n < FACTOR; n++) readAll(kind, small);
    });
    smallMs.push(spell / FACTOR);
    largeMs.push(await cpuMs(() => readAll(kind, large)));
  }
  const ratio = median(largeMs) / median(smallMs);
  console.log(`    time ${spread(smallMs)} and ${spread(largeMs)}: ${ratio.toFixed(1)} times`);
}

/** Each size runs in a process of its own, because peak memory never falls. */
function memory(kind: string, count: number): { peak: number; held: number } {
  const command = [...process.execArgv, "--expose-gc", SCRIPT, kind, String(count)];
  return JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" }));
}
