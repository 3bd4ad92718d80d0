import type { OpenAPIHono } from "@hono/zod-openapi";
import pLimit from "p-limit";
import type { ApiContext } from "../context.ts";
import { gives, router, routesTagged, takes } from "../http/routing.ts";
import { applyManifest } from "./apply.ts";
import { exportManifest } from "./export.ts";
import { appliedSchema, applyQuerySchema, exportedSchema, manifestSchema } from "./schemas.ts";

const route = routesTagged("Manifest");

export function manifestRoutes(context: ApiContext): OpenAPIHono {
  const app = router();
  // Each holds every source in memory, and two at once would both create what is missing.
  const oneAtATime = pLimit(1);

  app.openapi(
    route("post", "/manifest", {
      summary: "Make the installation match a manifest",
      request: { query: applyQuerySchema, body: takes(manifestSchema) },
      responses: { 200: gives(appliedSchema, "What was changed.") },
    }),
    async (c) =>
      c.json(await oneAtATime(() => applyManifest(context, c.req.valid("json"), c.req.valid("query"))), 200),
  );

  app.openapi(
    route("get", "/manifest", {
      summary: "Export the installation as a manifest",
      responses: { 200: gives(exportedSchema, "Variables stand in place of secrets.") },
    }),
    async (c) => c.json(await oneAtATime(() => exportManifest(context.db)), 200),
  );
  return app;
}
