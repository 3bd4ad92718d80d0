import type { Work } from "../../entities/host-line.ts";
import { type PreviewResult, savePreviewResult } from "../../entities/preview.ts";
import { selectorsOf } from "../../entities/source.ts";
import { matchItems } from "../../parse/identity.ts";
import { type Job, putOffReason, type Step } from "../host/job.ts";
import type { WorkerServices } from "../services.ts";
import { articleTexts } from "./plan-articles.ts";
import { notAFeed } from "./poll-job.ts";

const MAX_PREVIEWED_ARTICLES = 1000;

/** Reads a source that is not stored, and leaves the result for the API to pick up. */
export function previewJob(services: WorkerServices, { errand, recipe }: Work): Job {
  const finish = (result: PreviewResult): Step => ({
    kind: "finish",
    store: ({ tx }) => savePreviewResult(tx, errand?.previewId as string, result),
  });
  const fail = ({ reason }: { reason: string }): Step => finish({ kind: "failed", reason });

  return {
    type: recipe.type,
    validators: null,
    fail,
    putOff: (answer) => fail({ reason: putOffReason(answer) }),
    read: async (fetched) => {
      if (fetched.kind !== "body") return fail({ reason: "the host sent no body" });
      const { bytes, contentType, url } = fetched;
      const input = { bytes, contentType, url, type: recipe.type, selectors: selectorsOf(recipe) };
      const reading = await services.reader.run("readDocument", input);
      if (reading.kind === "failed") return fail(reading);

      const { feeds } = reading;
      if (reading.kind === "page") {
        const warning =
          feeds.length > 0
            ? "This is a web page. A source for it would follow the first of its feeds."
            : notAFeed(false);
        return finish({ kind: "read", title: reading.title, articles: [], feeds, warning });
      }
      const items = matchItems(reading.items, []).map(({ item }) => item);
      const texts = await articleTexts(services, items.slice(0, MAX_PREVIEWED_ARTICLES));
      const articles = texts.map((text) => ({
        ...text,
        publishedAt: text.publishedAt?.toISOString() ?? null,
      }));
      const shortened =
        items.length > texts.length && `These are the first ${texts.length} of ${items.length} articles.`;
      const warning = [reading.warning, shortened].filter(Boolean).join(" ") || null;
      return finish({ kind: "read", title: reading.info.title, articles, feeds, warning });
    },
  };
}
