import { describe, expect, test } from "vitest";
import { findKey, findPodcast } from "../../cli/commands/names.ts";
import { PolliteClient } from "../../client/index.ts";

const items = [
  { id: "01900000-0000-7000-8000-00000000000a", name: "Morning" },
  { id: "01900000-0000-7000-8000-00000000000b", name: "Evening" },
  { id: "01900000-0000-7000-8000-00000000000c", name: "evening" },
];
const client = new PolliteClient({
  url: "http://pollite.test",
  fetch: async () => Response.json({ items, nextCursor: null }),
});

describe.each([
  ["podcast", findPodcast],
  ["key", findKey],
])("a %s", (kind, find) => {
  test.each(["morning", "0000000A"])("is found by %s", async (name) => {
    expect(await find(client, name)).toEqual(items[0]);
  });

  test("is not guessed from a name that two have, or that none has", async () => {
    await expect(find(client, "Evening")).rejects.toThrow(`names 2 ${kind}s. Give one's id: ${items[1]?.id}`);
    await expect(find(client, "Noon")).rejects.toThrow(`There is no ${kind} Noon.`);
  });
});
