import { defineEntity, p } from "@mikro-orm/core";
import type { FeedLink } from "../parse/article.ts";
import type { ArticleText } from "./article.ts";
import { type Db, query } from "./query.ts";
import { insertRows } from "./rows.ts";
import type { Recipe } from "./source.ts";
import { json, sql } from "./sql.ts";

export type PreviewedArticle = Omit<ArticleText, "publishedAt"> & { publishedAt: string | null };

export type PreviewResult =
  | {
      kind: "read";
      title: string | null;
      articles: PreviewedArticle[];
      feeds: FeedLink[];
      warning: string | null;
    }
  | { kind: "failed"; reason: string };

/** Carries one preview from the API to a worker and back. It lives as long as the reply waits. */
export const PreviewEntity = defineEntity({
  name: "Preview",
  tableName: "previews",
  properties: {
    id: p.uuid().primary(),
    recipe: p.json<Recipe>(),
    result: p.json<PreviewResult>().nullable(),
    createdAt: p.datetime(),
  },
});

export async function insertPreview(tx: Db, id: string, recipe: Recipe): Promise<void> {
  await query(tx, insertRows("previews", [{ id, recipe }]));
}

export async function savePreviewResult(tx: Db, id: string, result: PreviewResult): Promise<void> {
  await query(tx, sql`update previews set result = ${json(result)} where id = ${id}`);
}
