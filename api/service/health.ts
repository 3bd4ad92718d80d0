import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { Registry } from "prom-client";
import type { Services } from "../../platform/config/services.ts";
import { access } from "../access/authorise.ts";
import type { Probes } from "../context.ts";
import { asProblem, Problem, problemResponse } from "../http/problem.ts";
import { gives, router, routesTagged } from "../http/routing.ts";
import { readinessSchema } from "./schemas.ts";

const route = routesTagged("Service");

/** The health and metrics routes. A worker serves only these, and the API adds its own to them. */
export function healthApp(services: Services, { checks, metrics }: Probes): OpenAPIHono {
  const app = router();
  app.use(access(services, checks.database));
  app.onError((error, c) => problemResponse(c, asProblem(error, services.log)));
  app.notFound((c) =>
    problemResponse(c, new Problem(404, `There is no route ${c.req.method} ${c.req.path}.`)),
  );

  app.openapi(
    route("get", "/healthz", {
      summary: "Whether the process is alive",
      security: [],
      responses: { 200: gives(z.object({ status: z.literal("ok") }), "It is.") },
    }),
    (c) => c.json({ status: "ok" as const }, 200),
  );

  app.openapi(
    route("get", "/readyz", {
      summary: "Whether the database, Temporal and this process's worker answer",
      security: [],
      responses: { 200: gives(readinessSchema, "All do."), 503: gives(readinessSchema, "Which do not.") },
    }),
    async (c) => {
      const states = await Promise.all(
        Object.entries(checks).map(async ([name, check]) => [
          name,
          await check().then(
            () => "ok",
            () => "down",
          ),
        ]),
      );
      const ready = states.every(([, state]) => state === "ok");
      const readiness = { ready, checks: Object.fromEntries(states) };
      return ready ? c.json(readiness, 200) : c.json(readiness, 503);
    },
  );

  app.openapi(
    route("get", "/metrics", {
      summary: "Metrics for Prometheus",
      responses: {
        200: { description: "The text format.", content: { "text/plain": { schema: z.string() } } },
      },
    }),
    async (c) => c.text(await metrics(), 200, { "Content-Type": Registry.PROMETHEUS_CONTENT_TYPE }),
  );
  return app;
}
