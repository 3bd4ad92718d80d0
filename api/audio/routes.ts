import { type OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { NIL } from "uuid";
import { CHAPTERS_TYPE, chaptersOf, transcriptOf } from "../../domain/audio/episode.ts";
import type { Mp3Size } from "../../domain/audio/mp3.ts";
import { type DigestAudio, findAudio, readFile } from "../../entities/digest/audio.ts";
import { type Digest, findDigest } from "../../entities/digest/entity.ts";
import type { Db } from "../../platform/db/query.ts";
import { feedTokenOf } from "../access/authorise.ts";
import type { ApiContext } from "../context.ts";
import { chaptersSchema } from "../digests/digest-schemas.ts";
import {
  feedHeaders,
  findPodcastForFeed,
  isCurrent,
  NOT_MODIFIED,
  tokenQuery,
} from "../digests/feed-access.ts";
import { idParams } from "../http/fields.ts";
import { notFound, Problem } from "../http/problem.ts";
import { router, routesTagged } from "../http/routing.ts";
import { readRange } from "./byte-range.ts";

const route = routesTagged("Digests");

const content = { "audio/mpeg": { schema: z.string().openapi({ format: "binary" }) } };

/** What Podcasting 2.0's elements link to. */
const COMPANIONS = [
  {
    file: "chapters.json",
    summary: "Get the chapters of a digest's audio, one for each story",
    type: CHAPTERS_TYPE,
    schema: chaptersSchema,
    bodyOf: ({ stories, audio }: Digest): string =>
      JSON.stringify({ version: "1.2.0", chapters: chaptersOf(stories, audio?.cues ?? []) }),
  },
  {
    file: "transcript.vtt",
    summary: "Get the transcript of a digest's audio, as WebVTT",
    type: "text/vtt",
    schema: z.string(),
    bodyOf: ({ script, audio }: Digest): string => transcriptOf(script ?? "", audio?.cues ?? []),
  },
];

export function digestAudioRoutes({ db }: ApiContext): OpenAPIHono {
  const app = router();
  app.openapi(
    route("get", "/digests/{id}/audio.mp3", {
      summary: "Get a digest's audio",
      description: "It answers HEAD and a single byte range. It is not found until audio.status is done.",
      request: { params: idParams, query: tokenQuery },
      responses: {
        200: { description: "The whole file.", content },
        206: { description: "The part that Range asks for.", content },
        ...NOT_MODIFIED,
        416: { description: "Range starts past the end of the file." },
      },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      return audioResponse(db, c, await openedDigest(db, c, id, await findAudio(db, id)));
    },
  );

  for (const { file, summary, type, schema, bodyOf } of COMPANIONS)
    app.openapi(
      route("get", `/digests/{id}/${file}`, {
        summary,
        request: { params: idParams, query: tokenQuery },
        responses: {
          200: {
            description: "It is not found until audio.status is done.",
            content: { [type]: { schema } },
          },
          ...NOT_MODIFIED,
        },
      }),
      async (c) => {
        const { id } = c.req.valid("param");
        const digest = await openedDigest(db, c, id, await findDigest(db, id));
        const headers = feedHeaders([id, requireFile(digest).bytes]);
        // Players in a browser read these from another origin. Without a token, that would open them to any page.
        if (feedTokenOf(c) !== undefined) headers["Access-Control-Allow-Origin"] = "*";
        if (isCurrent(c, headers.ETag)) return c.body(null, 304, headers);
        return c.body(bodyOf(digest), 200, { ...headers, "Content-Type": `${type}; charset=utf-8` });
      },
    );
  return app;
}

/** A wrong token gets the same answer whether or not the digest exists. */
async function openedDigest<Found extends DigestAudio>(
  db: Db,
  c: Context,
  id: string,
  digest: Found | null,
): Promise<Found> {
  if (feedTokenOf(c) !== undefined) await findPodcastForFeed(db, c, digest?.podcastId ?? NIL);
  if (digest === null) throw notFound("digest", id);
  return digest;
}

function requireFile({ id, audio }: DigestAudio): Mp3Size {
  if (audio?.status === "done" && audio.file !== null) return audio.file;
  throw new Problem(404, `Digest ${id} has no audio${audio ? `: its audio.status is ${audio.status}` : ""}.`);
}

/** For a caller who may see the digest. */
export function audioResponse(db: Db, c: Context, digest: DigestAudio): Response {
  const { id } = digest;
  const length = requireFile(digest).bytes;
  const headers = { ...feedHeaders([id, length]), "Accept-Ranges": "bytes" };
  if (isCurrent(c, headers.ETag)) return c.body(null, 304, headers);

  const isSameFile = (c.req.header("If-Range") ?? headers.ETag) === headers.ETag;
  const range = readRange(isSameFile ? c.req.header("Range") : undefined, length);
  if (range.kind === "unsatisfiable")
    return c.body(null, 416, { ...headers, "Content-Range": `bytes */${length}` });
  const { start, end } = range.kind === "part" ? range : { start: 0, end: length };
  return c.body(streamOf(readFile(db, id, start, end)), range.kind === "part" ? 206 : 200, {
    ...headers,
    "Content-Type": "audio/mpeg",
    "Content-Length": String(end - start),
    ...(range.kind === "part" && { "Content-Range": `bytes ${start}-${end - 1}/${length}` }),
  });
}

/** Reads nothing ahead, so a HEAD request reads no audio, and a slow listener holds no database connection. */
function streamOf(chunks: AsyncIterator<Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream(
    {
      pull: async (controller) => {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
    },
    { highWaterMark: 0 },
  );
}
