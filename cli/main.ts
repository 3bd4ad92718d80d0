#!/usr/bin/env node
import { Command } from "commander";
import { VERSION } from "../config/package.ts";

const program = new Command("pollite")
  .description("A durable, polite poller for feeds and web pages.")
  .version(VERSION);

const ROLES = {
  start: "run the API and a worker, on embedded services unless others are set",
  api: "run the API alone",
  worker: "run a worker alone",
} as const;

for (const role of ["start", "api", "worker"] as const) {
  program
    .command(role)
    .description(ROLES[role])
    .action(async () => (await import("./serve.ts")).serve(role));
}
program
  .command("migrate")
  .description("bring the database up to date, and exit")
  .action(async () => (await import("./serve.ts")).migrateOnly());

try {
  await program.parseAsync();
  process.exit(0);
} catch (error) {
  console.error(`pollite: ${(error as Error).message}`);
  process.exit(1);
}
