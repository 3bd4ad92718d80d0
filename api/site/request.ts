import type { Context } from "hono";
import type { JSONParsed } from "hono/utils/types";
import type { z } from "zod";
import type { SchedulerState } from "../../domain/explain/scheduler-fault.ts";
import type { Podcast } from "../../entities/podcast/entity.ts";
import { readServiceState } from "../../entities/service/state.ts";
import { query } from "../../platform/db/query.ts";
import { allOf, sql } from "../../platform/db/sql.ts";
import { type Caller, maySee } from "../access/caller.ts";
import type { ApiContext } from "../context.ts";
import { findPodcast } from "../digests/podcasts.ts";
import type { Paging } from "../http/cursors.ts";
import { idParams } from "../http/fields.ts";
import { notFound, Problem, validated, validationProblem } from "../http/problem.ts";
import { readSchedulerStatus } from "../service/status-routes.ts";

/** What a page's data is loaded for. */
export interface PageRequest {
  context: ApiContext;
  http: Context;
  caller: Caller;
  url: URL;
  params: Record<string, string>;
}

/** What a page is rendered from. */
export type PageProps<Data> = Data & Pick<PageRequest, "caller" | "url">;

/** A form that the schema refuses. It is shown again as it was typed. */
export interface InvalidForm {
  invalid: string;
  typed: Partial<Record<string, string>>;
}

/** Leaves out the fields that the form sent empty. */
export function readForm<Fields>(
  { url }: PageRequest,
  schema: z.ZodType<Fields>,
): { fields: Fields } | InvalidForm {
  const typed = Object.fromEntries([...url.searchParams].filter(([, value]) => value.trim() !== ""));
  const read = schema.safeParse(typed);
  return read.success ? { fields: read.data } : { invalid: validationProblem(read.error).message, typed };
}

export function pagingOf({ url }: PageRequest, limit: number): Paging {
  return { limit, cursor: url.searchParams.get("cursor") || undefined };
}

export function idOf({ params }: PageRequest): string {
  return validated(idParams, params).id;
}

/** As `idOf`, but it also takes the short id that the command prints, which is the id's last eight digits. */
export async function fullIdOf(request: PageRequest, kind: "source" | "podcast"): Promise<string> {
  const { context, caller, params } = request;
  const shortId = params.id?.toLowerCase() ?? "";
  if (!/^[\da-f]{8}$/.test(shortId)) return idOf(request);
  const [table, podcastId] = kind === "source" ? [sql`sources`, sql`podcast_id`] : [sql`podcasts`, sql`id`];
  const where = allOf(
    sql`right(id::text, 8) = ${shortId}`,
    caller.podcastId !== undefined && sql`${podcastId} = ${caller.podcastId}`,
  );
  const rows = await query<{ id: string }>(context.db, sql`select id from ${table} where ${where} limit 10`);
  const [id, ...others] = rows.map((row) => row.id);
  if (id === undefined) throw notFound(kind, shortId);
  if (others.length === 0) return id;
  throw new Problem(409, `${shortId} names several ${kind}s. Give one's id: ${[id, ...others].join(", ")}`);
}

/** To a podcast's key, another podcast is one that does not exist. */
export async function findVisiblePodcast({ context, caller }: PageRequest, id: string): Promise<Podcast> {
  if (!maySee(caller, id)) throw notFound("podcast", id);
  return findPodcast(context.db, id);
}

/** The podcast that a list is limited to: the one that it asks for, or else the key's own. */
export async function listedPodcast(
  request: PageRequest,
  podcastId?: string,
): Promise<{ id: string; name: string } | null> {
  const id = podcastId ?? request.caller.podcastId;
  return id === undefined ? null : { id, name: (await findVisiblePodcast(request, id)).name };
}

/** A view as a client of the API gets it, which is the form that `explain/` takes. */
export function asReply<View>(view: View): JSONParsed<View> {
  return JSON.parse(JSON.stringify(view));
}

/** Null for a podcast's key, which sees nothing of the installation as a whole. */
export async function loadSchedulerState({ context, caller }: PageRequest): Promise<SchedulerState | null> {
  if (caller.podcastId !== undefined) return null;
  const [scheduler, { networkDownSince }] = await Promise.all([
    readSchedulerStatus(context.temporal),
    readServiceState(context.db),
  ]);
  return asReply({ scheduler, networkDownSince, temporalUiUrl: context.settings.temporal.uiUrl });
}
