import { type ArticleUpdate, updateArticles } from "../../entities/article-write.ts";
import type { Errand } from "../../entities/errand.ts";
import type { Work } from "../../entities/host-line.ts";
import type { Failure } from "../../policy/failures.ts";
import { type Job, putOffReason, type Step, unreadable } from "../host/job.ts";
import type { WorkerServices } from "../services.ts";
import { announce } from "./store-articles.ts";

/** A digest waits for a pending full text, so a page that keeps putting it off is given up on. */
const MAX_THROTTLES = 8;

/** Replaces an article's excerpt with the main text of its page. */
export function fullTextJob({ reader, log }: WorkerServices, work: Work): Job {
  const errand = work.errand as Errand;
  const id = errand.articleId as string;

  const finish = (fields: Partial<ArticleUpdate>, error?: string): Step => ({
    kind: "finish",
    store: async (commit) => {
      announce(
        commit,
        "article.updated",
        await updateArticles(commit.tx, [{ id, ...fields, updatedAt: commit.now }]),
      );
      const about = { article: id, source: errand.sourceId, host: commit.host.host };
      commit.afterwards.push(() =>
        log.info({ ...about, outcome: fields.fullTextStatus, error }, "full text"),
      );
    },
  });
  const fail = ({ reason }: Pick<Failure, "reason">): Step => finish({ fullTextStatus: "failed" }, reason);

  return {
    type: "website",
    validators: null,
    fail,
    putOff: (answer) =>
      errand.throttles < MAX_THROTTLES ? { kind: "put-off", answer } : fail({ reason: putOffReason(answer) }),
    read: async (fetched) => {
      if (fetched.kind !== "body" || fetched.cutOff)
        return fail(unreadable(fetched, "the whole page did not arrive"));
      const { bytes, contentType, url } = fetched;
      const page = await reader.run("readFullText", { bytes, contentType, url });
      if (page.kind === "failed") return fail(page);
      return finish({ contentHtml: page.contentHtml, contentText: page.contentText, fullTextStatus: "done" });
    },
  };
}
