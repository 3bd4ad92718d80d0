import { v7 as uuid } from "uuid";
import type { Article } from "../../entities/article.ts";
import {
  insertArticles,
  type NewArticle,
  rekeyArticles,
  updateArticles,
} from "../../entities/article-write.ts";
import { addErrands, type NewErrand } from "../../entities/errand.ts";
import type { KnownArticle } from "../../entities/known-articles.ts";
import type { Poll } from "../../entities/poll.ts";
import type { Source } from "../../entities/source.ts";
import { reviseTombstones } from "../../entities/tombstone.ts";
import { datedAt } from "../../policy/age.ts";
import { hostKey } from "../../policy/host-key.ts";
import { RANK } from "../../policy/line.ts";
import type { Commit } from "../host/ending.ts";
import type { Services } from "../services.ts";
import type { ArticlePlan, PlannedArticle } from "./plan-articles.ts";

export type ArticleCounts = Pick<Poll, "newArticles" | "updatedArticles">;

export async function storeArticles(
  services: Services,
  commit: Commit,
  plan: ArticlePlan,
): Promise<ArticleCounts> {
  const { tx, now } = commit;
  const source = commit.source as Source;
  const backfill = source.lastFetchedAt === null;
  // A page's main text is already all of it.
  const wantsFullText = source.fullText && (source.type === "rss" || source.itemSelector !== null);
  const fieldsOf = ({ text, keys, known }: PlannedArticle) => ({
    ...text,
    keys,
    datedAt: datedAt(text.publishedAt, known?.firstSeenAt ?? now),
    updatedAt: now,
    fullTextStatus: wantsFullText && text.url !== null ? ("pending" as const) : null,
  });

  // Ids rise with time and break ties in date. A feed lists its newest first, so the last gets the first id.
  const added = plan.added.toReversed().map(
    (article): NewArticle => ({
      id: uuid(),
      sourceId: source.id,
      podcastId: source.podcastId,
      ...fieldsOf(article),
      firstSeenAt: article.known?.firstSeenAt ?? now,
      backfill,
    }),
  );
  await insertArticles(tx, added);
  const updated = await updateArticles(
    tx,
    plan.edited.map((article) => ({ id: (article.known as KnownArticle).id, ...fieldsOf(article) })),
  );
  await rekeyArticles(tx, plan.rekeyed);
  if (!backfill) await reviseTombstones(tx, source.id, plan.tombstones);

  announce(commit, "article.created", added);
  announce(commit, "article.updated", updated);
  await queueFullTexts(services, commit, [...added, ...updated]);
  return { newArticles: added.length, updatedArticles: updated.length };
}

export function announce(
  commit: Commit,
  type: "article.created" | "article.updated",
  articles: (Article & Partial<NewArticle>)[],
): void {
  if (!commit.hasWebhooks) return;
  for (const { keys, datedAt, ...data } of articles) {
    commit.events.push({ type, data, about: { podcastId: data.podcastId, backfill: data.backfill } });
  }
}

async function queueFullTexts({ settings }: Services, commit: Commit, articles: Article[]): Promise<void> {
  const errands = articles.flatMap(({ id, sourceId, url, fullTextStatus }): NewErrand[] => {
    if (fullTextStatus !== "pending" || url === null) return [];
    const host = hostKey(url, settings.source.hostOverrides);
    return [
      {
        kind: "full-text",
        host,
        sourceId,
        articleId: id,
        rank: RANK.background,
        journey: { url, trail: null },
      },
    ];
  });
  await addErrands(commit.tx, errands);
  for (const { host } of errands) commit.wakes.set(host, "scheduled");
}
