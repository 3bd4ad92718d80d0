import { expect, test } from "vitest";
import { LargeCommits } from "../../activities/polling/capacity.ts";
import { sleep } from "../support/eventually.ts";

test("large commits use half of the pool's connections", async () => {
  const commits = new LargeCommits(10);
  let [running, most] = [0, 0];
  const commit = async () => {
    most = Math.max(most, ++running);
    await sleep(5);
    running--;
  };
  await Promise.all(Array.from({ length: 20 }, () => commits.run(commit)));
  expect(most).toBe(5);
});

test("a single connection stays free for twice as long as the last large commit took", async () => {
  const commits = new LargeCommits(1);
  const commit = async () => {
    const startedAt = performance.now();
    await sleep(100);
    return { startedAt, endedAt: performance.now() };
  };
  const [first, second] = await Promise.all([commits.run(commit), commits.run(commit)]);
  expect(second.startedAt - first.endedAt).toBeGreaterThan((first.endedAt - first.startedAt) * 1.5);
});

test("a large commit that fails holds up no other", async () => {
  const commits = new LargeCommits(1);
  const [failed, stored] = await Promise.allSettled([
    commits.run(() => Promise.reject(new Error("full disk"))),
    commits.run(async () => "stored"),
  ]);
  expect([failed, stored]).toMatchObject([{ reason: { message: "full disk" } }, { value: "stored" }]);
});
