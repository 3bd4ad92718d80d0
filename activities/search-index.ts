import { setTimeout as pause } from "node:timers/promises";
import {
  changesAfter,
  readIndexProgress,
  saveIndexPlace,
  saveTerms,
  unindexedTexts,
} from "../entities/search-index.ts";
import { boundedRun } from "./heartbeat.ts";
import type { Services, WorkerServices } from "./services.ts";

const BATCH = 100;
/** While its worker polls, the indexer rests this many times as long as it worked. */
const REST_FACTOR = 4;

type IndexState = "caught-up" | "behind";

export function indexArticles(services: WorkerServices): Promise<IndexState> {
  return boundedRun(services, (goOn) => {
    let batchStartedAt = performance.now();
    return catchUpIndex(services, async () => {
      const restUntil = performance.now() + (performance.now() - batchStartedAt) * REST_FACTOR;
      while (services.fetchSlots.activeCount > 0 && performance.now() < restUntil && goOn()) await pause(50);
      batchStartedAt = performance.now();
      return goOn();
    });
  });
}

/** A search calls this too, so that it finds what was stored a moment ago. */
export async function catchUpIndex(
  { db, reader }: Services,
  goOn: () => boolean | Promise<boolean>,
): Promise<IndexState> {
  let { place, horizon } = await readIndexProgress(db);
  do {
    const changes = await changesAfter(db, place, BATCH);
    const last = changes.at(-1);
    if (last === undefined) return "caught-up";

    const texts = await unindexedTexts(
      db,
      changes.map(({ id }) => id),
    );
    const terms = await reader.run(
      "searchTerms",
      texts.map(({ text }) => text),
    );
    await saveTerms(
      db,
      texts.map(({ articleId, updatedAt }, index) => ({ articleId, updatedAt, terms: terms[index] ?? "" })),
    );

    const settled = changes.findLast(({ position }) => position < horizon);
    if (settled !== undefined) await saveIndexPlace(db, settled);
    place = last;
  } while (await goOn());
  return "behind";
}
