import { createRoute, type OpenAPIHono } from "@hono/zod-openapi";
import { findArticles } from "../entities/article.ts";
import {
  type ChangePlace,
  DELETIONS_KEPT_DAYS,
  FIRST_PLACE,
  LAST_ID,
  listChanges,
  readChangeBounds,
} from "../entities/change.ts";
import type { ApiContext } from "./context.ts";
import { Problem } from "./http/problem.ts";
import { gives, PROBLEMS, router } from "./http/routing.ts";
import { changePageSchema, changeQuerySchema } from "./schemas/article.ts";

/** `joined` is the head when the consumer began: it never held what was deleted before that. */
type Cursor = [position: number, id: string, joined: number];

export function changeRoutes(context: ApiContext): OpenAPIHono {
  const { db, cursors } = context;
  const app = router();

  function startOf(cursor: string | undefined, head: number): Cursor {
    if (cursor === undefined) return [FIRST_PLACE.position, FIRST_PLACE.id, head];
    return cursor === "now" ? [head, LAST_ID, head] : cursors.read<Cursor>("changes", cursor);
  }

  app.openapi(
    createRoute({
      method: "get",
      path: "/changes",
      tags: ["Articles"],
      summary: "Follow every new, edited and deleted article",
      description: "Leave out `cursor` to start from the beginning, or pass `now` to start from the present.",
      request: { query: changeQuerySchema },
      responses: {
        200: gives(changePageSchema, "Oldest first. A cursor that has missed deletions gets 410."),
        ...PROBLEMS,
      },
    }),
    async (c) => {
      const { cursor, limit, ...filter } = c.req.valid("query");
      const { head } = await readChangeBounds(db);
      const [position, id, joined] = startOf(cursor, head);
      const changes = await listChanges(db, filter, { after: { position, id }, through: head, limit });
      // Read again, for a purge between the two reads above.
      assertNothingMissed({ position, id }, joined, await readChangeBounds(db));

      const articles = new Map(
        (
          await findArticles(
            db,
            changes.map(({ id }) => id),
          )
        ).map((each) => [each.id, each]),
      );
      // An article that has gone since its change was read has its deletion further on.
      const items = changes
        .map(({ type, id }) => ({ type, id, article: articles.get(id) ?? null }))
        .filter(({ type, article }) => type === "deleted" || article !== null);
      const end =
        changes[limit - 1] ?? (head >= position ? { position: head, id: LAST_ID } : { position, id });
      return c.json(
        { items, nextCursor: cursors.write("changes", [end.position, end.id, joined] satisfies Cursor) },
        200,
      );
    },
  );
  return app;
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
