import { median } from "../median.ts";
import { withStack } from "../stack.ts";
import { timed, type Workload } from "../workload.ts";

const SAMPLES = 21;

/** A page of 100, some pages in, with 100,000 and 1,000,000 articles stored. */
export const pages: Workload = ({ serverUrl, record }) =>
  withStack(serverUrl, {}, async (stack) => {
    // The search index would compete for the database throughout.
    await stack.temporal.schedule.getHandle("scheduler").pause();
    const [{ id }] = await stack.sql(
      "insert into sources (url, enabled) values ('http://127.4.0.1:9/', false) returning id",
    );
    const smaller: Record<string, number> = {};

    for (const [from, to] of [
      [1, 100_000],
      [100_001, 1_000_000],
    ]) {
      await stack.sql(
        `insert into articles (id, source_id, keys, title, content_text, dated_at, first_seen_at, updated_at, created_position)
         select lpad(to_hex(n), 32, '0')::uuid, $3, '{}', 'Article ' || n, repeat('words ', 30), at, at, at, pg_current_xact_id()::text::bigint
         from generate_series($1::int, $2::int) as n, lateral (select '2020-01-01'::timestamptz + n * interval '1 s' as at) as t`,
        [from, to, id],
      );
      await stack.sql("analyze articles");
      for (const list of ["/articles", "/changes"]) {
        let cursor = (await stack.api.get(`${list}?limit=1000`)).nextCursor;
        const samples: number[] = [];
        while (samples.length < SAMPLES) {
          const next = async (): Promise<void> => {
            const page = await stack.api.get(`${list}?cursor=${cursor}`);
            if (page.items.length !== 100) throw new Error(`${list} gave ${page.items.length} items`);
            cursor = page.nextCursor;
          };
          samples.push(await timed(next));
        }
        for (const ms of samples)
          record({ name: `A page of ${list} at ${to.toLocaleString("en")}`, unit: "ms" }, ms);
        if (list in smaller)
          record(
            { name: `${list}, larger over smaller`, unit: "×", target: "≤ 2" },
            median(samples) / smaller[list],
          );
        smaller[list] = median(samples);
      }
    }
  });
