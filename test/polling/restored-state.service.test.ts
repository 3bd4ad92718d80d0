import { expect, test } from "vitest";
import { connectToEmptyDatabase } from "../platform/empty-database.ts";
import { runSql } from "../support/database.ts";

test("a source's state from before an outage has its cause, even if 0.1.0 stored it", async ({
  onTestFinished,
}) => {
  const cases = [
    [{ consecutiveFailures: 0, failureCause: null }, null],
    [{ consecutiveFailures: 1, failureCause: "not-found" }, "not-found"],
    [{ consecutiveFailures: 0 }, null],
    [{ consecutiveFailures: 1 }, "dns"],
  ] as const;
  const { url, orm } = await connectToEmptyDatabase(onTestFinished);
  await orm.migrator.up({ to: "019-status-pages" });
  for (const [index, [earlier]] of cases.entries()) {
    await runSql(
      url,
      `with source as (insert into sources (url, failure_cause) values ($1, 'dns') returning id)
       insert into unanswered_sources (source_id, host, was_healthy, earlier_health) select id, $1, true, $2 from source`,
      [`http://${index}.test/`, earlier],
    );
  }

  await orm.migrator.up();
  expect(await runSql(url, "select earlier_health from unanswered_sources order by host")).toEqual(
    cases.map(([earlier, failureCause]) => ({ earlier_health: { ...earlier, failureCause } })),
  );
});
