import { Command, InvalidArgumentError, Option } from "commander";
import { KINDS, type Kind } from "./plan.ts";

export interface Options {
  seed: string;
  faults: number;
  only: Kind[];
  timeoutSeconds: number;
  withoutLease?: boolean;
}

const ROUNDS = 6;

function atLeast(least: number) {
  return (text: string) => {
    if (Number.isInteger(Number(text)) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number, ${least} at least.`);
  };
}

export function readOptions(): Options {
  const given = new Command("test:faults")
    .description("Injects faults into a running Pollite, and checks that it keeps its promises.")
    .option("--seed <seed>", "decides the faults, their order and the traffic", "1")
    .option("--faults <count>", `how many to inject (default: ${ROUNDS} of each kind)`, atLeast(1))
    .addOption(new Option("--short", "each kind once").conflicts("faults"))
    .addOption(new Option("--only <kinds...>", "leave the other kinds out").choices(KINDS))
    .option("--timeout-seconds <seconds>", "app.fetch.timeout-seconds, which sets the lease", atLeast(3), 4)
    .option("--without-lease", "turn the host lease off, so that the suite must fail")
    .parse()
    .opts();
  const only = given.only ?? KINDS;
  return { ...given, only, faults: given.faults ?? only.length * (given.short ? 1 : ROUNDS) } as Options;
}
