import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { v7 as uuid } from "uuid";
import { readServiceState } from "../../entities/service/state.ts";
import { withinDeadline } from "../../platform/temporal/deadline.ts";
import { TASK_QUEUES } from "../../platform/temporal/protocol.ts";
import type { ApiContext } from "../context.ts";
import { gives, router, routesTagged } from "../http/routing.ts";
import { cleanupSchema } from "./schemas.ts";

const route = routesTagged("Service");

export function cleanupRoutes({ db, temporal }: ApiContext): OpenAPIHono {
  const app = router();

  app.openapi(
    route("post", "/cleanup", {
      summary: "Run clean-up now",
      responses: { 202: gives(z.object({ workflowId: z.string() }), "Started.") },
    }),
    async (c) => {
      const workflowId = `cleanup/${uuid()}`;
      await withinDeadline(temporal, () =>
        temporal.workflow.start("cleanupWorkflow", { workflowId, taskQueue: TASK_QUEUES.main }),
      );
      return c.json({ workflowId }, 202);
    },
  );

  app.openapi(
    route("get", "/cleanup", {
      summary: "Get the last run of clean-up",
      responses: { 200: gives(cleanupSchema, "All null before the first run.") },
    }),
    async (c) => {
      const { lastCleanup } = await readServiceState(db);
      return c.json(lastCleanup ?? { startedAt: null, finishedAt: null, deleted: null }, 200);
    },
  );
  return app;
}
