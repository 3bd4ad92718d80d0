import { createHash } from "node:crypto";
import { createRoute, type OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { VERSION } from "../config/package.ts";
import { loadPodcast, type Podcast } from "../entities/podcast.ts";
import { entryVersions, loadEntries } from "../entities/podcast-feed.ts";
import { latest } from "../policy/time.ts";
import type { ApiContext } from "./context.ts";
import { feedTokenOf, isSameSecret } from "./http/access.ts";
import { callerOrigin } from "./http/origin.ts";
import { Problem } from "./http/problem.ts";
import { PROBLEMS, router } from "./http/routing.ts";
import { findPodcast } from "./operations/podcasts.ts";
import { idParams, paging } from "./schemas/fields.ts";

const FORMATS = [
  { file: "feed.atom", name: "Atom", type: "application/atom+xml", writer: "writeAtom" },
  { file: "feed.json", name: "JSON Feed", type: "application/feed+json", writer: "writeJsonFeed" },
] as const;

/** Not strict, because feed readers add parameters of their own. */
const feedQuery = z.object({
  token: z.string().optional().describe("The podcast's feedToken, in place of the API key."),
  limit: paging.limit,
});

/** The URL may hold the token, so no shared cache keeps the reply and no link passes the URL on. */
const HEADERS = {
  "Cache-Control": "private, no-cache",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
};

export function podcastFeedRoutes(context: ApiContext): OpenAPIHono {
  const { db, reader } = context;
  const app = router();

  for (const { file, name: format, type, writer } of FORMATS) {
    app.openapi(
      createRoute({
        method: "get",
        path: `/podcasts/{id}/${file}`,
        tags: ["Podcasts"],
        summary: `Get a podcast's articles as ${format}`,
        request: { params: idParams, query: feedQuery },
        responses: {
          200: { description: "Newest first.", content: { [type]: { schema: z.string() } } },
          304: { description: "If-None-Match has the current ETag." },
          ...PROBLEMS,
        },
      }),
      async (c) => {
        const { id, name, topic, language, updatedAt } = await admit(context, c, c.req.valid("param").id);
        const { limit } = c.req.valid("query");
        const about = { id, name, topic, language, updatedAt };
        const versions = JSON.stringify([VERSION, file, about, await entryVersions(db, id, limit)]);
        const tag = `"${createHash("sha256").update(versions).digest("base64url").slice(0, 27)}"`;
        const headers = { ...HEADERS, ETag: tag };
        if (isCurrent(c.req.header("If-None-Match"), tag)) return c.body(null, 304, headers);

        const entries = await loadEntries(db, id, limit);
        const { pathname, search } = new URL(c.req.url);
        const body = await reader.run(writer, {
          ...about,
          selfUrl: callerOrigin(c) + pathname + search,
          updatedAt: latest(updatedAt, ...entries.map((entry) => entry.updatedAt)),
          entries,
        });
        return c.body(body, 200, { ...headers, "Content-Type": `${type}; charset=utf-8` });
      },
    );
  }
  return app;
}

/** A request with a token has not been asked for the API key. It does not learn which podcasts exist. */
async function admit({ db }: ApiContext, c: Context, id: string): Promise<Podcast> {
  const token = feedTokenOf(c);
  if (token === undefined) return findPodcast(db, id);
  const podcast = await loadPodcast(db, id);
  if (isSameSecret(token, podcast?.feedToken ?? "") && podcast !== null) return podcast;
  throw new Problem(401, "The token is not this podcast's feedToken.");
}

/** A proxy that compresses the reply makes its tag weak. */
function isCurrent(ifNoneMatch: string | undefined, tag: string): boolean {
  return (ifNoneMatch ?? "").split(",").some((given) => ["*", tag, `W/${tag}`].includes(given.trim()));
}
