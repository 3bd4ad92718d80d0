import { expect, test } from "vitest";
import { withCleared } from "../../cli/commands/clear.ts";

interface Edit {
  label?: string | null;
  podcastId?: string | null;
  headers?: Record<string, string> | null;
}

const clear = (edit: Edit, ...flags: string[]) =>
  withCleared<Edit>(edit, { label: "label", podcast: "podcastId", header: "headers" }, flags);

test("--clear sets the field of each flag to null, and leaves the others", () => {
  expect(clear({ label: "A" }, "podcast", "header")).toEqual({ label: "A", podcastId: null, headers: null });
});

test("a field cannot be both set and cleared", () => {
  expect(() => clear({ podcastId: "x" }, "podcast")).toThrow("--clear podcast: it is also given a value.");
});

test("--clear header keeps the headers that are given with it", () => {
  expect(clear({ headers: { A: "1" } }, "header")).toEqual({ headers: { A: "1" } });
});
