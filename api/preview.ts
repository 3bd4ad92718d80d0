import { createRoute, type OpenAPIHono } from "@hono/zod-openapi";
import { v7 as uuid } from "uuid";
import { addErrands } from "../entities/errand.ts";
import { insertPreview, PreviewEntity, type PreviewResult } from "../entities/preview.ts";
import type { Recipe } from "../entities/source.ts";
import { recipeOf } from "../entities/source-insert.ts";
import { transaction } from "../entities/transaction.ts";
import { hostKey } from "../policy/host-key.ts";
import { RANK } from "../policy/line.ts";
import type { ApiContext } from "./context.ts";
import { requireTemporal } from "./http/availability.ts";
import { Problem } from "./http/problem.ts";
import { gives, PROBLEMS, router, takes } from "./http/routing.ts";
import { PATIENCE_MS, signalRequest, waitUntil } from "./operations/requests.ts";
import { previewSchema } from "./schemas/article.ts";
import { newSourceSchema } from "./schemas/source.ts";

export function previewRoutes(context: ApiContext): OpenAPIHono {
  const app = router();
  app.openapi(
    createRoute({
      method: "post",
      path: "/sources/preview",
      tags: ["Sources"],
      summary: "See what a source would give, without storing it",
      request: { body: takes(newSourceSchema) },
      responses: { 200: gives(previewSchema, "What was read. A failed fetch is a 422."), ...PROBLEMS },
    }),
    async (c) => {
      const result = await preview(context, recipeOf(c.req.valid("json")));
      if (result === null) {
        throw new Problem(
          504,
          `The host's turn did not come within ${PATIENCE_MS / 1000} s: it is busy, resting or paused.`,
        );
      }
      if (result.kind === "failed") throw new Problem(422, result.reason);
      const { kind, ...read } = result;
      return c.json(read, 200);
    },
  );
  return app;
}

async function preview(context: ApiContext, recipe: Recipe): Promise<PreviewResult | null> {
  const { db, settings } = context;
  await requireTemporal(context);
  const id = uuid();
  const host = hostKey(recipe.url, settings.source.hostOverrides);
  await transaction(db, async (tx) => {
    await insertPreview(tx, id, recipe);
    const journey = { url: recipe.url, trail: null };
    await addErrands(tx, [
      { kind: "preview", host, previewId: id, requestId: id, trigger: "create", rank: RANK.create, journey },
    ]);
  });

  let result: PreviewResult | null = null;
  try {
    await signalRequest(context, "preview", id, "Preview of a source");
    await waitUntil(context, async () => {
      result = (await db.fork().findOne(PreviewEntity, id))?.result ?? null;
      return result !== null;
    });
    return result;
  } finally {
    await db.fork().nativeDelete(PreviewEntity, { id });
  }
}
