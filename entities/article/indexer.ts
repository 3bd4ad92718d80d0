import pLimit from "p-limit";
import type { Services } from "../../platform/config/services.ts";
import { type Budget, firstBatch, inBatches, MB } from "../../platform/db/batch.ts";
import { stepPastFailures } from "../../platform/db/failing-rows.ts";
import {
  findLatestUnindexed,
  findOutdated,
  findUnindexed,
  loadSearchables,
  postpone,
  saveEntries,
  type UnindexedArticle,
} from "./index-entry.ts";
import { changesAfter, readIndexProgress, saveIndexPlace } from "./search-index.ts";

const BATCH: Budget = { rows: 500, bytes: 4 * MB };
/** Several parts of a batch are under way at once, so that a thread splits one into terms while the database stores another. */
const PART: Budget = { rows: 100, bytes: MB };
const PARTS_AT_ONCE = 3;
/** A longer article is indexed after all the changes, so that one publisher's long articles hide nobody else's. */
const MAX_PROMPT_BYTES = 32 * 1024;

export type IndexState = "caught-up" | "behind";

/** However many searches catch up at once, a process holds one batch in memory and indexes no article twice. */
const oneAtATime = pLimit(1);

/** Follows the change feed, a batch at a time, while `goOn` allows. */
export async function catchUpIndex(
  services: Services,
  goOn: () => boolean | Promise<boolean>,
): Promise<IndexState> {
  const { db } = services;
  let { place, horizon } = await readIndexProgress(db);
  do {
    const changes = await changesAfter(db, place, BATCH.rows);
    if (changes.length === 0) return "caught-up";

    const ids = changes.map(({ id }) => id);
    await oneAtATime(async () => indexChanged(services, await findUnindexed(db, ids)));
    const settled = changes.findLast(({ position }) => position < horizon);
    if (settled !== undefined) await saveIndexPlace(db, settled);
    place = changes.at(-1) ?? place;
  } while (await goOn());
  return "behind";
}

/** Lets a search find what was stored a moment ago. Behind a backlog, it at least finds the latest articles. */
export async function indexBeforeSearch(services: Services, goOn: () => boolean): Promise<void> {
  if ((await catchUpIndex(services, goOn)) === "behind")
    await oneAtATime(async () => indexChanged(services, await findLatestUnindexed(services.db, BATCH.rows)));
  while (goOn() && (await indexOutdated(services)));
}

/** Makes one batch of outdated entries again. False if there was none. */
export function indexOutdated(services: Services): Promise<boolean> {
  return oneAtATime(async () => {
    const outdated = await findOutdated(services.db, { limit: BATCH.rows, maxBytes: BATCH.bytes });
    const batch = firstBatch(outdated, BATCH, ({ bytes }) => bytes);
    await index(services, batch);
    return batch.length > 0;
  });
}

/** For an article that is larger than a batch. Only the background does this, so no search waits for it. */
export async function indexHugeArticle(
  services: Services,
  inTurn: (work: () => Promise<void>) => Promise<void>,
): Promise<boolean> {
  const outdated = await findOutdated(services.db, { limit: 1 });
  if (outdated.length > 0) await inTurn(() => index(services, outdated));
  return outdated.length > 0;
}

async function indexChanged(services: Services, articles: UnindexedArticle[]): Promise<void> {
  const isLong = ({ bytes }: UnindexedArticle): boolean => bytes > MAX_PROMPT_BYTES;
  await postpone(services.db, articles.filter(isLong));
  await index(
    services,
    articles.filter((article) => !isLong(article)),
  );
}

async function index(services: Services, articles: UnindexedArticle[]): Promise<void> {
  const parts = inBatches(articles, PART, ({ bytes }) => bytes);
  await pLimit(PARTS_AT_ONCE).map(parts, (part) => indexPart(services, part));
}

function indexPart({ db, threads, log, stopping }: Services, articles: UnindexedArticle[]): Promise<void> {
  return stepPastFailures(
    articles,
    async (some) => {
      const texts = await loadSearchables(
        db,
        some.map(({ articleId }) => articleId),
      );
      if (texts.length > 0) await saveEntries(db, texts, await threads.run("indexEntries", texts));
    },
    async (article, error) => {
      // Stopping closes the threads, which is not the article's fault.
      if (stopping.aborted) throw error;
      log.error({ article: article.articleId, err: error }, "could not index an article");
      // With no terms it counts as indexed, so it is tried again only after an edit.
      await saveEntries(db, [article], [""]);
    },
  );
}
