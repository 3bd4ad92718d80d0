import { table } from "../table.ts";
import type { Sample } from "./sample.ts";
import { keepsGrowing, sixths, slope } from "./trend.ts";

const PROCESSES = ["pollite", "temporal"] as const;

/** Prints the figures, and gives the number of checks that failed. */
export function report(idle: Sample[], loaded: Sample[], retentionHours: number) {
  const memory = PROCESSES.map((name) => {
    const values = loaded.map(({ memoryMb }) => memoryMb[name]);
    return { name, medians: sixths(values).map(Math.round), grows: keepsGrowing(values) };
  });
  console.log("\nResident memory in MB, the median of each sixth of the run");
  console.log(table(memory.map((row) => [row.name, ...row.medians, row.grows ? "KEEPS GROWING" : "level"])));

  const perTick = slope(idle.map(({ ticks, stateKb }) => ({ x: ticks, y: stateKb })));
  const perPoll = slope(
    loaded.map(({ polls, ticks, stateKb }) => ({ x: polls, y: stateKb - ticks * perTick })),
  );
  const [first, last] = [loaded[0], loaded[loaded.length - 1]];
  console.log(
    `\n${table([
      ["polls", last.polls - first.polls],
      ["ticks, idle and under load", `${first.ticks - idle[0].ticks}, ${last.ticks - first.ticks}`],
      [
        "DATA_DIR/temporal",
        `${(first.folderKb / 1024).toFixed(1)} to ${(last.folderKb / 1024).toFixed(1)} MB`,
      ],
      ["growth per idle tick", `${perTick.toFixed(1)} kB`],
      ["growth per poll", `${perPoll.toFixed(1)} kB`],
      ["closed workflows are kept for", `${retentionHours} h`],
    ])}\n`,
  );

  // A service that has stopped polling would have level memory too.
  const stalled = last.polls === loaded[Math.floor(loaded.length * 0.9) - 1].polls;
  if (stalled) console.log("No poll came in the last tenth of the run.");
  const failed = memory.filter(({ grows }) => grows).length + Number(stalled);
  console.log(`${memory.length + 1 - failed} passed, ${failed} failed`);
  return failed;
}
