import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ThreadShare } from "../../../platform/threads/share.ts";
import { workloadOf } from "../../../platform/threads/workload.ts";

const MB = 1024 * 1024;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A share whose calls take a given time on the fake clock, and record each start. */
function setUp(threads = { quick: 2, slow: 1 }) {
  const share = new ThreadShare(threads);
  const origin = performance.now();
  const starts: string[] = [];
  const finishedAt: Record<string, number> = {};
  const running = { now: 0, most: 0 };
  const run = async (name: string, ms: number, bytes = 0) => {
    await share.run(bytes, ({ signal }) => {
      starts.push(name);
      running.most = Math.max(running.most, ++running.now);
      return new Promise((resolve, reject) => {
        setTimeout(resolve, ms);
        signal.addEventListener("abort", reject);
      }).finally(() => running.now--);
    });
    finishedAt[name] = performance.now() - origin;
  };
  return { share, run, starts, finishedAt, running };
}

test("slow calls make way for a quick one, and all of them still finish", async () => {
  const { run, finishedAt, running } = setUp({ quick: 1, slow: 1 });
  for (const name of "abcd") void run(name, 30_000);
  void run("quick", 10);
  await vi.runAllTimersAsync();
  expect(finishedAt.quick).toBe(4010);
  expect(Object.keys(finishedAt).sort()).toEqual([..."abcd", "quick"]);
  expect(running.most).toBe(3);
});

test("a spare thread serves the quick calls while one call is slow, and only then", async () => {
  const { run, starts, finishedAt, running } = setUp({ quick: 1, slow: 1 });
  void run("slow", 30_000);
  void run("quick", 10);
  await vi.runAllTimersAsync();
  expect([starts, finishedAt]).toEqual([["slow", "quick"], { quick: 1010, slow: 30_000 }]);

  running.most = 0;
  for (const name of "abc") void run(name, 500);
  await vi.runAllTimersAsync();
  expect(running.most).toBe(1);
});

test("a slow call that holds up no other runs once", async () => {
  const { run, starts, finishedAt } = setUp();
  void run("slow", 30_000);
  void run("quick", 10);
  await vi.runAllTimersAsync();
  expect([starts, finishedAt]).toEqual([["slow", "quick"], { quick: 10, slow: 30_000 }]);
});

test("large inputs run one at a time, the smallest first, and hold up no small one", async () => {
  const { run, finishedAt } = setUp();
  for (const [name, size] of Object.entries({ a: 20, b: 20, c: 5 })) void run(name, 1000, size * MB);
  void run("small", 10);
  await vi.runAllTimersAsync();
  expect(finishedAt).toEqual({ small: 10, a: 1000, c: 2000, b: 3000 });
});

test("an input that has waited long goes ahead of a smaller one", async () => {
  const { run, starts } = setUp();
  void run("first", 50_000, 5 * MB);
  void run("large", 1000, 20 * MB);
  await vi.advanceTimersByTimeAsync(30_000);
  void run("smaller", 1000, 5 * MB);
  await vi.runAllTimersAsync();
  expect(starts).toEqual(["first", "large", "smaller"]);
});

test("a call that throws is not repeated, and frees its thread", async () => {
  const { share } = setUp({ quick: 1, slow: 1 });
  const broken = vi.fn(() => Promise.reject(new Error("broken")));
  await expect(share.run(0, broken)).rejects.toThrow("broken");
  expect(broken).toHaveBeenCalledOnce();
  expect(await share.run(0, async () => null)).toBeNull();
});

test("only the reading of feeds uses the feeds' threads", () => {
  const input = { bytes: new Uint8Array(7), contentType: null, url: "https://example.org/", selectors: {} };
  expect([
    workloadOf("readDocument", { ...input, type: "rss" }),
    workloadOf("readAndClean", { ...input, type: "website" }),
    workloadOf("readFullText", input),
    workloadOf("readOpml", input.bytes),
    workloadOf("indexEntries", [{ contentText: "abc" }, { contentText: "defg" }]),
  ]).toEqual(["feed", "page", "page", "other", "other"].map((kind) => ({ kind, bytes: 7 })));
});
