import { setTimeout as pause } from "node:timers/promises";
import type { Digest, PolliteClient } from "../../../client/index.ts";
import { withProgress } from "../terminal/progress.ts";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

/** Each method gives the digest as it is when the work ends, or when the time is up. */
export interface Waiter {
  forText(digest: Digest): Promise<Digest>;
  forAudio(digest: Digest): Promise<Digest>;
}

export function waiter(client: PolliteClient, timeoutMs: number): Waiter {
  const deadline = Date.now() + timeoutMs;
  const waitWhile = (label: string, first: Digest, isPending: (digest: Digest) => boolean): Promise<Digest> =>
    withProgress(label, async () => {
      let digest = first;
      for (let ms = FIRST_PAUSE_MS; isPending(digest) && Date.now() < deadline; ms *= 1.5) {
        await pause(Math.min(ms, LONGEST_PAUSE_MS));
        digest = await client.digests.get(digest.id);
      }
      return digest;
    });
  return {
    forText: (digest) => waitWhile("Writing", digest, ({ status }) => status === "pending"),
    forAudio: (digest) => waitWhile("Speaking", digest, ({ audio }) => audio?.status === "pending"),
  };
}
