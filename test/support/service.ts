import { afterAll, beforeAll } from "vitest";
import { configured } from "./configured.ts";
import { postgresUrl } from "./database.ts";
import { type Options, Pollite } from "./pollite.ts";
import { Publishers } from "./publishers.ts";
import { keepOrStop, resumeSpare, takeSpare } from "./spare.ts";

/**
 * A Pollite for the file or suite that calls this. Its tests keep apart by using hosts of their own.
 * With no options or with `configured`, it may be one that an earlier file used, emptied.
 */
export function useService(options?: Options | (() => Promise<Options>)) {
  const isShared = options === undefined || options === configured;
  const spare = isShared ? takeSpare(options) : undefined;
  const pollite = spare ?? new Pollite();
  const publishers = new Publishers();
  beforeAll(async () => {
    if (spare) await resumeSpare(spare);
    else await pollite.start(typeof options === "function" ? await options() : options);
  });
  afterAll(async () => {
    await (isShared ? keepOrStop(pollite, options) : pollite.stop());
    publishers.close();
  });
  return { pollite, publishers };
}

/** For the title of a suite that `describe.skipIf(!postgresUrl)` guards. */
export const ON_POSTGRES = postgresUrl
  ? "on PostgreSQL"
  : "on PostgreSQL (skipped: TEST_DATABASE_URL is unset)";
