import { table } from "../table.ts";

const SHOWN = 5;

/** What the checks saw, and what was timed. */
export class Findings {
  private readonly checks = new Map<string, { cases: number; violations: string[] }>();
  private readonly timings = new Map<string, number[]>();

  add(name: string, cases: number, violations: string[]) {
    const before = this.checks.get(name) ?? { cases: 0, violations: [] };
    this.checks.set(name, { cases: before.cases + cases, violations: [...before.violations, ...violations] });
  }

  expect(name: string, holds: boolean, violation: string) {
    this.add(name, 1, holds ? [] : [violation]);
    if (!holds) console.log(`  violation: ${name}: ${violation}`);
  }

  time(name: string, ms: number) {
    this.timings.set(name, [...(this.timings.get(name) ?? []), ms]);
  }

  /** A check that saw no case has shown nothing, so it fails too. */
  get failed() {
    return [...this.checks].filter(([, { cases, violations }]) => cases === 0 || violations.length > 0);
  }

  toString() {
    const { failed } = this;
    const checks = [...this.checks].map(([name, { cases, violations }]) => [name, cases, violations.length]);
    const timings = [...this.timings].sort().map(([name, values]) => {
      const seconds = values.toSorted((a, b) => a - b).map((ms) => (ms / 1000).toFixed(2));
      return [name, values.length, seconds[Math.floor(seconds.length / 2)], seconds[seconds.length - 1]];
    });
    return [
      table([["seconds", "count", "median", "longest"], ...timings]),
      table([["check", "cases", "violations"], ...checks]),
      ...failed.map(([name, { violations }]) =>
        [
          `FAILED: ${name}`,
          ...(violations.length > 0 ? violations.slice(0, SHOWN) : ["it saw no case"]),
        ].join("\n  "),
      ),
      `${this.checks.size - failed.length} passed, ${failed.length} failed`,
    ].join("\n\n");
  }
}
