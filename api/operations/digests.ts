import { v7 as uuid } from "uuid";
import { nudge } from "../../activities/wake.ts";
import type { Article, PlacedArticle } from "../../entities/article.ts";
import { type Digest, insertDigest } from "../../entities/digest.ts";
import { listUpcoming } from "../../entities/digest-articles.ts";
import { holdPodcast } from "../../entities/podcast.ts";
import { transaction } from "../../entities/transaction.ts";
import { podcastCutoff } from "../../policy/age.ts";
import { digestWorkflowId, TASK_QUEUES } from "../../workflows/protocol.ts";
import type { ApiContext } from "../context.ts";
import { requireTemporal } from "../http/availability.ts";
import type { Page, Paging } from "../http/cursors.ts";
import { notFound } from "../http/problem.ts";
import { findPodcast } from "./podcasts.ts";

export async function requestDigest(
  context: ApiContext,
  podcastId: string,
  consume: boolean,
): Promise<Digest> {
  await requireTemporal(context);
  const id = uuid();
  const digest = await transaction(context.db, async (tx) => {
    if (!(await holdPodcast(tx, podcastId))) throw notFound("podcast", podcastId);
    return insertDigest(tx, { id, podcastId, trigger: "request", consume });
  });
  await nudge(context, [id], () =>
    context.temporal.workflow.start("digestWorkflow", {
      workflowId: digestWorkflowId(id),
      workflowIdConflictPolicy: "USE_EXISTING",
      taskQueue: TASK_QUEUES.main,
      args: [id],
    }),
  );
  return digest;
}

export async function upcomingArticles(
  { db, settings, cursors }: ApiContext,
  podcastId: string,
  paging: Paging,
): Promise<Page<Article>> {
  const cutoff = podcastCutoff(await findPodcast(db, podcastId), settings.source, new Date());
  const { items, nextCursor } = await cursors.page(
    `upcoming/${podcastId}`,
    paging,
    ({ place }: PlacedArticle) => place,
    (after, limit) => listUpcoming(db, { podcastId, cutoff }, after, limit),
  );
  return { items: items.map(({ article }) => article), nextCursor };
}
