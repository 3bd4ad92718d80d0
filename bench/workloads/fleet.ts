import { sleep } from "../../test/support/eventually.ts";
import { median } from "../median.ts";
import { type Stack, withStack } from "../stack.ts";
import { timed, type Workload } from "../workload.ts";

const SOURCES = 100_000;
const DELETED = 20_000;
const ARTICLES_EACH = 5;
const SAMPLES = 5;

const READS = {
  "Counts by health (/status)": "/status",
  "Scrape of /metrics": "/metrics",
  "List by a health that none has": "/sources?health=throttled",
  "List by text that none has": "/sources?q=no-such-text",
};

/** Counts and filters at 100,000 sources, tagging 20,000 of them, and what deleting those does to the API and to polls. */
export const fleet: Workload = ({ publishers, serverUrl, record }) =>
  withStack(serverUrl, {}, async (stack) => {
    const { api } = stack;
    const [live] = await stack.add(await publishers.urls(1, 1, () => "/small"));
    await fill(stack);
    await api.poll(live);

    for (const [name, path] of Object.entries(READS)) {
      for (let sample = 0; sample < SAMPLES; sample++)
        record({ name: `${name}, 100,000 sources`, unit: "ms" }, await timed(() => api.get(path)));
    }

    const tagging = await timed(() =>
      api.patch("/sources", { filter: { tag: "old" }, set: { addTags: ["review"] } }),
    );
    record({ name: "Add a tag to 20,000 sources", unit: "s" }, tagging / 1000);

    let isDeleting = true;
    const meanwhile = async (name: string, request: () => Promise<unknown>): Promise<void> => {
      const samples: number[] = [];
      for (; isDeleting; await sleep(100)) samples.push(await timed(request));
      record({ name: `${name} meanwhile, median`, unit: "ms" }, median(samples));
      record({ name: `${name} meanwhile, slowest`, unit: "ms" }, Math.max(...samples));
    };
    const deletion = async (): Promise<void> => {
      const { deleted } = await api.post("/sources/delete", { filter: { tag: "old" } }).finally(() => {
        isDeleting = false;
      });
      if (deleted !== DELETED) throw new Error(`${deleted} sources were deleted`);
    };
    const refresh = async (): Promise<void> => {
      const { outcome } = await api.poll(live);
      if (outcome !== "ok" && outcome !== "not-modified") throw new Error(`A refresh ended as ${outcome}`);
    };
    await Promise.all([
      timed(deletion).then((ms) =>
        record({ name: "Delete 20,000 sources with 100,000 articles", unit: "s" }, ms / 1000),
      ),
      meanwhile("A read of a source", () => api.source(live)),
      meanwhile("A refresh", refresh),
    ]);
  });

/** These sources have no servers, and are never due. Every fifth has the tag `old`, and articles of 2 kB. */
async function fill(stack: Stack): Promise<void> {
  await stack.sql(
    `insert into sources (id, url, host, label, tags, last_polled, last_fetched_at, next_poll_at)
     select lpad(to_hex(n), 32, '0')::uuid, 'http://127.4.0.1:9/blogs/' || md5(n::text) || '/feed.xml', 'host-' || n / 10,
       'The blog of author ' || n, case when n % $2 = 0 then '{old}'::text[] else '{}' end, now(), now(), '2999-01-01'
     from generate_series(1, $1::int) as n`,
    [SOURCES, SOURCES / DELETED],
  );
  await stack.sql(
    `insert into articles (id, source_id, keys, title, content_text, dated_at, first_seen_at, updated_at)
     select gen_random_uuid(), id, '{}', 'Post ' || n, repeat(md5(id::text || n) || ' ', 60), now(), now(), now()
     from sources, generate_series(1, $1::int) as n where tags = '{old}'`,
    [ARTICLES_EACH],
  );
  await stack.sql("vacuum analyze sources, articles");
}
