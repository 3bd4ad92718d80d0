import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A folder of real feeds and pages that is kept outside the repository. */
export const sharedDir: string | undefined = process.env.SHARED_DIR || undefined;

export interface ExpectedFeed {
  title: string | null;
  articles: { id: string | null; title: string | null; url: string | null; publishedAt: string | null }[];
}

export interface CorpusFeed {
  name: string;
  bytes: Buffer;
  /** Null for a file that is not a feed. A null field inside has no reference value. */
  expected: ExpectedFeed | null;
}

export function sharedFile(...path: string[]): Buffer {
  if (!sharedDir) throw new Error("SHARED_DIR is not set");
  return readFileSync(join(sharedDir, ...path));
}

/** Empty when `SHARED_DIR` is unset. */
export function corpusFeeds(): CorpusFeed[] {
  if (!sharedDir) return [];
  const all: Record<string, ExpectedFeed | null> = JSON.parse(
    sharedFile("corpus", "expected.json").toString(),
  );
  return Object.entries(all).map(([name, expected]) => ({
    name,
    bytes: sharedFile("corpus", "feeds", name),
    expected,
  }));
}

/** A suite's name, which says why the suite is skipped when it is. */
export function needingShared(name: string): string {
  return sharedDir ? name : `${name} (skipped: SHARED_DIR is not set)`;
}
