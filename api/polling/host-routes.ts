import { type OpenAPIHono, z } from "@hono/zod-openapi";
import type { ApiContext } from "../context.ts";
import { hostName, pageOf } from "../http/fields.ts";
import { gives, router, routesTagged, takes } from "../http/routing.ts";
import { type HostView, listHosts } from "../views/host.ts";
import { hostEditSchema, hostQuerySchema, hostSchema } from "./host-schemas.ts";
import { editHost, findHost } from "./hosts.ts";

const route = routesTagged("Hosts");
const params = z.object({ host: hostName });
const found = { 200: gives(hostSchema, "The host.") };

export function hostRoutes(context: ApiContext): OpenAPIHono {
  const app = router();

  app.openapi(
    route("get", "/hosts", {
      summary: "List hosts",
      request: { query: hostQuerySchema },
      responses: { 200: gives(pageOf(hostSchema), "By name, or by the count that sort names.") },
    }),
    async (c) => {
      const { paused, sort, ...paging } = c.req.valid("query");
      const page = await context.cursors.page(
        `hosts by ${sort}`,
        paging,
        (host: HostView): [number, string] => [sort === undefined ? 0 : host[sort], host.host],
        (after, limit) => listHosts(context.db, { paused, sort, after, limit }, context.settings),
      );
      return c.json(page, 200);
    },
  );

  app.openapi(
    route("get", "/hosts/{host}", { summary: "Get a host", request: { params }, responses: found }),
    async (c) => c.json(await findHost(context, c.req.valid("param").host), 200),
  );

  app.openapi(
    route("patch", "/hosts/{host}", {
      summary: "Pause, resume or slow down a host, at once",
      request: { params, body: takes(hostEditSchema) },
      responses: found,
    }),
    async (c) => c.json(await editHost(context, c.req.valid("param").host, c.req.valid("json")), 200),
  );
  return app;
}
