import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { v7 as uuid } from "uuid";
import { hashOfKey, type Key, KeyEntity, newKeyText } from "../../entities/key/entity.ts";
import { transaction } from "../../platform/db/transaction.ts";
import type { ApiContext } from "../context.ts";
import { requirePodcast } from "../digests/podcasts.ts";
import { idParams, pageOf, paging } from "../http/fields.ts";
import { notFound, Problem } from "../http/problem.ts";
import { DELETED, gives, router, routesTagged, takes } from "../http/routing.ts";
import { createdKeySchema, keySchema, newKeySchema } from "./key-schemas.ts";

const route = routesTagged("Keys");

export function keyRoutes({ db, cursors, settings }: ApiContext): OpenAPIHono {
  const app = router();

  app.use("/keys/*", (_, next) => {
    if (settings.listen.apiKey !== null) return next();
    throw new Problem(
      403,
      "Read-only keys need API_KEY, since without it every request may do everything. Set API_KEY and restart Pollite.",
    );
  });

  app.openapi(
    route("post", "/keys", {
      summary: "Create a key that only reads",
      description: "The key sees no secret, and a write with it is a 403. The server must have an API_KEY.",
      request: { body: takes(newKeySchema) },
      responses: { 201: gives(createdKeySchema, "The key, shown this once.") },
    }),
    async (c) => {
      const { name, podcastId = null } = c.req.valid("json");
      const key = newKeyText();
      const row = {
        id: uuid(),
        name,
        podcastId,
        hash: hashOfKey(key),
        createdAt: new Date(),
        lastUsedAt: null,
      };
      await transaction(db, async (tx) => {
        await requirePodcast(tx, podcastId);
        await tx.insert(KeyEntity, row);
      });
      return c.json({ ...view(row), key }, 201, { "Cache-Control": "no-store" });
    },
  );

  app.openapi(
    route("get", "/keys", {
      summary: "List read-only keys, with their last use",
      request: { query: z.strictObject(paging) },
      responses: { 200: gives(pageOf(keySchema), "Oldest first.") },
    }),
    async (c) => {
      const page = await cursors.pageById<Key>("keys", c.req.valid("query"), db, KeyEntity);
      return c.json({ ...page, items: page.items.map(view) }, 200);
    },
  );

  app.openapi(
    route("delete", "/keys/{id}", {
      summary: "Delete a read-only key, which stops it at once",
      request: { params: idParams },
      responses: DELETED,
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      if ((await db.nativeDelete(KeyEntity, { id })) === 0) throw notFound("key", id);
      return c.body(null, 204);
    },
  );
  return app;
}

function view({ id, name, podcastId, createdAt, lastUsedAt }: Key): Omit<Key, "hash"> {
  return { id, name, podcastId, createdAt, lastUsedAt };
}
