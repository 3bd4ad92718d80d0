import type { OpenAPIHono } from "@hono/zod-openapi";
import type { Services } from "../config/services.ts";
import { readServiceState } from "../entities/service/state.ts";
import { articleRoutes } from "./articles.ts";
import { changeRoutes } from "./changes.ts";
import { cleanupRoutes } from "./cleanup.ts";
import type { ApiContext, Probes } from "./context.ts";
import { digestRoutes } from "./digests.ts";
import { serveDocs } from "./docs.ts";
import { feedServiceRoutes } from "./feed-service/routes.ts";
import { healthApp } from "./health.ts";
import { hostRoutes } from "./hosts.ts";
import { whileDatabaseAnswers } from "./http/availability.ts";
import { jsonBodies } from "./http/body.ts";
import { Cursors } from "./http/cursors.ts";
import { keyRoutes } from "./keys.ts";
import { opmlRoutes } from "./opml.ts";
import { podcastFeedRoutes } from "./podcast-feeds.ts";
import { podcastRoutes } from "./podcasts.ts";
import { pollRoutes } from "./polls.ts";
import { previewRoutes } from "./preview.ts";
import { siteRoutes } from "./site/routes.tsx";
import { sourceRoutes } from "./sources.ts";
import { statusRoutes } from "./status.ts";
import { webhookRoutes } from "./webhooks.ts";
import { webSubRoutes } from "./websub.ts";

const RESOURCES = [
  sourceRoutes,
  previewRoutes,
  opmlRoutes,
  pollRoutes,
  articleRoutes,
  changeRoutes,
  hostRoutes,
  podcastRoutes,
  podcastFeedRoutes,
  digestRoutes,
  webhookRoutes,
  keyRoutes,
  cleanupRoutes,
  statusRoutes,
  webSubRoutes,
  feedServiceRoutes,
];

export async function createApi(services: Services, probes: Probes): Promise<OpenAPIHono> {
  const { cursorSecret } = await readServiceState(services.db);
  const context: ApiContext = { ...services, probes, cursors: new Cursors(cursorSecret) };

  const app = healthApp(services, probes);
  serveDocs(app);
  // Before the middleware of the API, since the pages take forms and answer an outage with a page.
  app.route("/", siteRoutes(context, cursorSecret));
  app.use(jsonBodies, (_, next) => whileDatabaseAnswers(probes.checks.database, next()));
  for (const routes of RESOURCES) app.route("/", routes(context));
  return app;
}
