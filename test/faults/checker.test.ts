import { expect, test } from "vitest";
import { Findings } from "./check/findings.ts";
import { checkPoliteness, FULL_DELAY, NO_OVERLAP } from "./check/politeness.ts";
import { gapsMs, missing, repeated } from "./check/rules.ts";
import { KINDS, planFaults } from "./plan.ts";
import { Random } from "./random.ts";
import { keepsGrowing, slope } from "./soak/trend.ts";
import { Feed } from "./world/feed.ts";

const spans = (...pairs: [number, number | null][]) =>
  pairs.map(([startedAt, endedAt]) => ({ startedAt, endedAt }));

function failedChecks(requests: ReturnType<typeof spans>) {
  const findings = new Findings();
  checkPoliteness(findings, [{ delaySeconds: 1, publisher: { address: "127.1.0.1", requests } }]);
  return findings.failed.map(([name]) => name);
}

test("a gap of exactly the delay passes, and one a millisecond shorter fails", () => {
  expect(failedChecks(spans([0, 50], [1050, 1100]))).toEqual([]);
  expect(failedChecks(spans([0, 50], [1049, 1100]))).toEqual([FULL_DELAY]);
});

test("a request that starts before another has ended is an overlap", () => {
  expect(failedChecks(spans([0, 50], [49, 60]))).toContain(NO_OVERLAP);
  expect(failedChecks(spans([0, null], [5000, 5050]))).toContain(NO_OVERLAP);
});

test("a long request overlaps each one that starts during it", () => {
  expect(gapsMs(spans([0, 100], [10, 20], [30, 40], [150, 160]))).toEqual([-90, -70, 50]);
});

test("a check that saw no case fails", () => {
  expect(failedChecks(spans([0, 50]))).toEqual([NO_OVERLAP, FULL_DELAY]);
});

test("lost and repeated articles are named", () => {
  expect(missing(["a", "b", "c"], ["a", "c", "c"])).toEqual(["b"]);
  expect(repeated(["a", "c", "c"])).toEqual(["c"]);
});

test.each([
  ["etag", "ETag", "if-none-match"],
  ["last-modified", "Last-Modified", "if-modified-since"],
] as const)("a feed never again lists an article whose %s has come back", (validator, given, returned) => {
  const feed = new Feed("news", validator, 0);
  const request = { [returned]: feed.reply({}).headers?.[given] };
  expect(feed.reply(request).status).toBe(304);
  const added = feed.publish();
  expect(feed.reply(request).body).toContain(added);
  expect(feed.reply(request).body).not.toContain(feed.title(1));
});

test("a seed decides the order of the faults, and each round has every kind", () => {
  const kinds = (seed: string) => planFaults(new Random(seed), KINDS, KINDS.length).map(({ kind }) => kind);
  expect(kinds("1")).toEqual(kinds("1"));
  expect(kinds("1")).not.toEqual(kinds("2"));
  expect(kinds("2").sort()).toEqual([...KINDS].sort());
});

test("memory that climbs throughout keeps growing, and memory that levels off does not", () => {
  const climbing = Array.from({ length: 180 }, (_, sample) => 400 + sample / 2);
  expect(keepsGrowing(climbing)).toBe(true);
  expect(keepsGrowing(climbing.map((megabytes) => Math.min(megabytes, 440)))).toBe(false);
  expect(slope(climbing.map((y, x) => ({ x, y })))).toBeCloseTo(0.5);
});
