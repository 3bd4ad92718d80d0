import type { OpenAPIHono } from "@hono/zod-openapi";
import { v7 as uuid } from "uuid";
import { hostKey } from "../../domain/polling/host-key.ts";
import { RANK } from "../../domain/polling/host-queue.ts";
import { filtersOf } from "../../domain/search/filters.ts";
import {
  insertPreview,
  PreviewEntity,
  type PreviewResult,
  type PreviewSpec,
} from "../../entities/job/preview.ts";
import { addJobs } from "../../entities/job/write.ts";
import { loadPodcast } from "../../entities/podcast/entity.ts";
import { fetchSpecOf } from "../../entities/source/insert.ts";
import { transaction } from "../../platform/db/transaction.ts";
import type { ApiContext } from "../context.ts";
import { requireTemporal } from "../http/availability.ts";
import { Problem } from "../http/problem.ts";
import { gives, router, routesTagged, takes } from "../http/routing.ts";
import { previewSchema } from "../reading/schemas.ts";
import { MAX_WAIT_MS, signalRequest, waitUntil } from "./requests.ts";
import { newSourceSchema } from "./source-schemas.ts";

const route = routesTagged("Sources");

export function previewRoutes(context: ApiContext): OpenAPIHono {
  const app = router();
  app.openapi(
    route("post", "/sources/preview", {
      summary: "See what a source would give, without storing it",
      request: { body: takes(newSourceSchema) },
      responses: { 200: gives(previewSchema, "What was read. A failed fetch is a 422.") },
    }),
    async (c) => {
      const draft = c.req.valid("json");
      const podcast = draft.podcastId ? await loadPodcast(context.db, draft.podcastId) : null;
      const result = await preview(context, { ...fetchSpecOf(draft), filters: filtersOf(draft, podcast) });
      if (result === null) {
        throw new Problem(
          504,
          `The host could not be visited within ${MAX_WAIT_MS / 1000} s: it is busy, cooling down, in a crawl delay or paused.`,
        );
      }
      if (result.kind === "failed") throw new Problem(422, result.reason);
      const { kind, ...read } = result;
      return c.json(read, 200);
    },
  );
  return app;
}

async function preview(context: ApiContext, fetchSpec: PreviewSpec): Promise<PreviewResult | null> {
  const { db, settings } = context;
  await requireTemporal(context);
  const id = uuid();
  const host = hostKey(fetchSpec.url, settings.source.hostOverrides);
  await transaction(db, async (tx) => {
    await insertPreview(tx, id, fetchSpec);
    const continuation = { url: fetchSpec.url, redirectChain: null };
    await addJobs(tx, [
      {
        kind: "preview",
        host,
        previewId: id,
        requestId: id,
        trigger: "create",
        rank: RANK.create,
        continuation,
      },
    ]);
  });

  let result: PreviewResult | null = null;
  try {
    await signalRequest(context, "preview", id, "Preview of a source");
    await waitUntil(context, async () => {
      result = (await db.findOne(PreviewEntity, id))?.result ?? null;
      return result !== null;
    });
    return result;
  } finally {
    await db.nativeDelete(PreviewEntity, { id });
  }
}
