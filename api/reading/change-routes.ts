import type { OpenAPIHono } from "@hono/zod-openapi";
import {
  type ArticleChange,
  type ChangePlace,
  DELETIONS_KEPT_DAYS,
  FIRST_PLACE,
  LAST_ID,
  listChanges,
  readChangeBounds,
} from "../../entities/article/change.ts";
import { type Article, articleSizes, findArticles } from "../../entities/article/entity.ts";
import { indexedThrough } from "../../entities/article/search-index.ts";
import { firstBatch } from "../../platform/db/batch.ts";
import type { Db } from "../../platform/db/query.ts";
import { type Caller, callerOf } from "../access/caller.ts";
import type { ApiContext } from "../context.ts";
import { MAX_PAGE_BYTES } from "../http/cursors.ts";
import { Problem } from "../http/problem.ts";
import { gives, router, routesTagged } from "../http/routing.ts";
import { articlesSeenBy, prepareSearch } from "./articles.ts";
import { changePageSchema, changeQuerySchema } from "./schemas.ts";

const route = routesTagged("Articles");

/** `joined` is the head at the consumer's first request. Earlier deletions are of articles that it never saw. */
type Cursor = [position: number, id: string, joined: number];

export function changeRoutes(context: ApiContext): OpenAPIHono {
  const { db, cursors } = context;
  const app = router();

  function startOf(cursor: string | undefined, head: number): Cursor {
    if (cursor === undefined) return [FIRST_PLACE.position, FIRST_PLACE.id, head];
    return cursor === "now" ? [head, LAST_ID, head] : cursors.read<Cursor>("changes", cursor);
  }

  app.openapi(
    route("get", "/changes", {
      summary: "Follow every new, edited and deleted article",
      description:
        "Leave out `cursor` to start from the beginning, or pass `now` to start from the present. " +
        "`q` and `includeCopies` leave out no deletion.",
      request: { query: changeQuerySchema },
      responses: {
        200: gives(
          changePageSchema,
          "Oldest first. A short page need not be the last. A cursor that has missed deletions gets 410.",
        ),
      },
    }),
    async (c) => {
      const { cursor, limit, q, ...filter } = c.req.valid("query");
      const search = await prepareSearch(context, { q, caller: callerOf(c) });
      const { head } = await readChangeBounds(db);
      const [position, id, joined] = startOf(cursor, head);
      // A cursor must not pass a change that the index cannot judge yet.
      const through = search ? await indexedThrough(db, filter, { from: position, head }) : head;
      const changes = await listChanges(
        db,
        { ...filter, search },
        { after: { position, id }, through, limit },
      );
      // Read again, for a purge between the two reads above.
      assertNothingMissed({ position, id }, joined, await readChangeBounds(db));

      const page = await firstThatFit(db, changes);
      const items = await withArticles(db, callerOf(c), page);
      const isFull = page.length === limit || page.length < changes.length;
      const caughtUp = through >= position ? { position: through, id: LAST_ID } : { position, id };
      const end = (isFull ? page.at(-1) : undefined) ?? caughtUp;
      return c.json(
        { items, nextCursor: cursors.write("changes", [end.position, end.id, joined] satisfies Cursor) },
        200,
      );
    },
  );
  return app;
}

/** The first changes whose articles fit in a page. */
async function firstThatFit(db: Db, changes: ArticleChange[]): Promise<ArticleChange[]> {
  const sizes = await articleSizes(
    db,
    changes.map(({ id }) => id),
  );
  const budget = { rows: changes.length, bytes: MAX_PAGE_BYTES };
  return firstBatch(changes, budget, ({ id }) => sizes.get(id) ?? 0);
}

/** Leaves out the change of an article that was deleted since. Its deletion comes later in the feed. */
async function withArticles(
  db: Db,
  caller: Caller,
  changes: ArticleChange[],
): Promise<(Pick<ArticleChange, "type" | "id"> & { article: Article | null })[]> {
  const found = await findArticles(
    db,
    changes.map(({ id }) => id),
  );
  const articles = new Map((await articlesSeenBy(db, caller, found)).map((article) => [article.id, article]));
  return changes
    .map(({ type, id }) => ({ type, id, article: articles.get(id) ?? null }))
    .filter(({ type, article }) => type === "deleted" || article !== null);
}

function assertNothingMissed(
  place: ChangePlace,
  joined: number,
  { purged, next }: { purged: number; next: number },
): void {
  const seenThrough = Math.max(joined, place.id === LAST_ID ? place.position : place.position - 1);
  if (purged > seenThrough) {
    throw new Problem(
      410,
      `cursor: it has missed deletions, which are kept for ${DELETIONS_KEPT_DAYS} days. Start again without one.`,
    );
  }
  if (place.position >= next) {
    throw new Problem(
      410,
      "cursor: it is ahead of the database, which was restored from an older backup. Start again without one.",
    );
  }
}
