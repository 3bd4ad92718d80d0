import type { Context } from "hono";
import { matchedRoutes } from "hono/route";
import { type Db, query } from "../../platform/db/query.ts";
import { sql } from "../../platform/db/sql.ts";
import { idParams } from "../http/fields.ts";
import { notFound, Problem, validated } from "../http/problem.ts";
import type { Caller } from "./caller.ts";
import { READ_ONLY_ROUTES } from "./read-only-routes.ts";

const TABLES = { source: sql`sources`, article: sql`articles`, digest: sql`digests` };

/** Refuses a request that a read-only key may not make, and limits any other to the key's podcast. */
export async function restrictRequest(db: Db, c: Context, { podcastId }: Caller): Promise<void> {
  // Each of its tools makes requests of its own, which come here.
  if (c.req.path === "/mcp") return;
  const rule = READ_ONLY_ROUTES[routeOf(c)];
  const request = `${c.req.method} ${c.req.path}`;
  if (rule === undefined)
    throw new Problem(403, `This key is read-only, and ${request} needs the server's own API_KEY.`);
  if (podcastId === undefined || rule === "handler") return;
  if (rule === "filter") return filterByPodcast(c, podcastId);
  if (rule === "closed")
    throw new Problem(
      403,
      `This key reads one podcast, and ${request} is about the whole installation. Use a key that reads everything.`,
    );

  const id = idInPath(c);
  if ((await podcastOf(db, rule, id)) !== podcastId) throw notFound(rule, id);
}

/** `checkKey` rejects once the key is deleted, as it may be during a slow request or download. */
export async function stopIfKeyIsDeleted(c: Context, checkKey: () => Promise<unknown>): Promise<void> {
  if (c.res.ok) await checkKey();
  const isAudio = c.res.headers.get("Content-Type")?.startsWith("audio/");
  if (!isAudio || c.res.body === null || c.req.method !== "GET") return;
  const checked = new TransformStream({
    transform: (chunk, controller) => checkKey().then(() => controller.enqueue(chunk)),
  });
  c.res = new Response(c.res.body.pipeThrough(checked), c.res);
}

/** The route that will answer, as the OpenAPI document names it. The router takes a HEAD for a GET. */
function routeOf(c: Context): string {
  const route = matchedRoutes(c).find(({ method }) => method !== "ALL");
  return `${route?.method} ${route?.path.replace(/:(\w+)/g, "{$1}")}`;
}

function idInPath(c: Context): string {
  return validated(idParams, { id: c.req.path.split("/")[2] }).id;
}

async function podcastOf(db: Db, kind: "podcast" | keyof typeof TABLES, id: string): Promise<string | null> {
  if (kind === "podcast") return id;
  const [row] = await query<{ podcastId: string | null }>(
    db,
    sql`select podcast_id from ${TABLES[kind]} where id = ${id}`,
  );
  return row?.podcastId ?? null;
}

function filterByPodcast(c: Context, podcastId: string): void {
  const url = new URL(c.req.url);
  if (url.searchParams.getAll("podcastId").some((given) => given.toLowerCase() !== podcastId))
    throw new Problem(403, `This key reads only the podcast ${podcastId}.`);
  url.searchParams.set("podcastId", podcastId);
  const { method, headers, signal } = c.req.raw;
  c.req.raw = new Request(url, { method, headers, signal });
}
