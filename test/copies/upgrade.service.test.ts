import { v7 as uuid } from "uuid";
import { expect, test } from "vitest";
import { findCopies } from "../../entities/copy/find.ts";
import { connectToEmptyDatabase } from "../platform/empty-database.ts";
import { recorded } from "../releases/recorded.ts";
import { runSql } from "../support/database.ts";

test("an article that 0.2.0 stored is found by its address alone", async ({ onTestFinished }) => {
  const { url, orm } = await connectToEmptyDatabase(onTestFinished);
  await runSql(url, `${recorded("0.2.0", "database.sql")}; reset all`);
  await orm.migrator.up();
  const [first] = await runSql(url, "select id from articles where url like '%/wall' and copy_of is null");

  const copy = {
    ...{ id: uuid(), sourceId: uuid(), podcastId: null, datedAt: new Date(), change: null, boilerplate: [] },
    ...{
      url: "http://www.news.example/wall/?utm_source=rss",
      title: "Other",
      contentText: null,
      summary: null,
    },
  };
  expect((await findCopies(orm.em.fork(), [copy])).copyOf.get(copy.id)).toBe(first.id);
});
