import { afterAll, beforeAll } from "vitest";
import { postgresUrl } from "./database.ts";
import { type Options, Pollite } from "./pollite.ts";
import { Publishers } from "./publishers.ts";

/** One Pollite for the file or suite that calls this. Its tests keep apart by using hosts of their own. */
export function useService(options: Options | (() => Promise<Options>) = {}) {
  const pollite = new Pollite();
  const publishers = new Publishers();
  beforeAll(
    async () => void (await pollite.start(typeof options === "function" ? await options() : options)),
  );
  afterAll(async () => {
    await pollite.stop();
    publishers.close();
  });
  return { pollite, publishers };
}

/** For the title of a suite that `describe.skipIf(!postgresUrl)` guards. */
export const ON_POSTGRES = postgresUrl
  ? "on PostgreSQL"
  : "on PostgreSQL (skipped: TEST_DATABASE_URL is unset)";
