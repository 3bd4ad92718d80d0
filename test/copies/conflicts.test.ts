import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { retryOnCopyConflict } from "../../entities/copy/keys.ts";

const CONFLICT = Object.assign(new Error("duplicate key"), { code: "23505", table: "copy_keys" });

test("commits that all want the next position under one key need two attempts each at most", async () => {
  let [lastPosition, attempts] = [0, 0];
  const commit = async () => {
    attempts += 1;
    const seen = lastPosition;
    await nextTurn();
    if (lastPosition !== seen) throw CONFLICT;
    return ++lastPosition;
  };
  const positions = await Promise.all(Array.from({ length: 200 }, () => retryOnCopyConflict(commit)));
  expect(new Set(positions).size).toBe(200);
  expect(attempts).toBeLessThanOrEqual(400);
});

test("a commit that always conflicts is given up, and holds up no later one", async () => {
  await expect(retryOnCopyConflict(() => Promise.reject(CONFLICT))).rejects.toBe(CONFLICT);
  let attempts = 0;
  expect(
    await retryOnCopyConflict(async () => (++attempts === 1 ? Promise.reject(CONFLICT) : "stored")),
  ).toBe("stored");
});
