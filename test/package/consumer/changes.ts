import type { Article, Change, PolliteClient } from "pollite";

/** Never run. A change's `type` says whether it has an article. */
export async function narrowed(client: PolliteClient): Promise<void> {
  for await (const { items } of client.changes.follow()) {
    for (const change of items) {
      // @ts-expect-error: a deletion has no article.
      change.article.title;
      if (change.type === "deleted") change.article satisfies null;
      else change.article.title satisfies string | null;
    }
  }
}

/** As a program for release 0.1.0 read a change. */
export function asReleased(change: Change): string | null | undefined {
  change satisfies { type: "created" | "updated" | "deleted"; id: string; article: Article | null };
  const title = change.article?.title;
  if (change.type !== "deleted" && change.article !== null) return change.article.title;
  return title;
}
