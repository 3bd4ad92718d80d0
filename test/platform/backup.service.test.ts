import { existsSync } from "node:fs";
import { mkdtemp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, type TestContext, test } from "vitest";
import { startEmbeddedDatabase } from "../../dist/platform/embedded/database.js";
import { migrations } from "../../migrations/index.ts";
import { recorded, releases } from "../releases/recorded.ts";
import { createDatabase, postgresUrl, prepareDataDir, runSql } from "../support/database.ts";
import { eventually } from "../support/eventually.ts";
import { type Env, PolliteProcess, unusedPort } from "../support/process.ts";
import { ON_POSTGRES, useService } from "../support/service.ts";

const newPath = async (name: string) =>
  join(await mkdtemp(join(process.env.TEST_SCRATCH as string, "backup-")), name);

const { pollite, publishers } = useService();

/** The settings of another installation. An embedded one is already migrated, unless it has a dump. */
async function installation(
  { onTestFinished }: TestContext,
  server: string | undefined,
  dump?: string,
): Promise<Env> {
  if (server === undefined) {
    const DATA_DIR = await newPath("data");
    await prepareDataDir(DATA_DIR, dump);
    return { DATA_DIR, DATABASE_URL: undefined };
  }
  const { url, drop } = await createDatabase(server, dump);
  onTestFinished(async () => void (await drop()));
  return { DATABASE_URL: url };
}

async function run(args: string[], env: Env, expectedCode = 0) {
  const process = new PolliteProcess(args, env);
  expect(await process.exited, process.output).toBe(expectedCode);
  return process.output;
}

async function withDatabase<Result>(env: Env, use: (url: string) => Promise<Result>) {
  if (env.DATABASE_URL) return use(env.DATABASE_URL);
  const { url, stop } = await startEmbeddedDatabase(env.DATA_DIR as string);
  return use(url).finally(stop);
}

/** A checksum of each table's rows, with the sequences, foreign keys and migrations. Read without the code under test. */
function contentsOf(env: Env) {
  return withDatabase(env, async (url) => {
    const tables = await runSql(url, "select tablename from pg_tables where schemaname = 'public'");
    const checksums = tables.map(({ tablename }) => {
      // The offset is meant to differ between servers.
      const row = tablename === "mikro_orm_migrations" ? "name" : "(to_jsonb(t) - 'position_offset')::text";
      return `array(select md5(${row}) from "${tablename}" t order by 1) as "${tablename}"`;
    });
    const [contents] = await runSql(`${url}?options=-ctimezone=UTC`, `select ${checksums}`);
    contents.sequences = await runSql(
      url,
      "select sequencename, last_value from pg_sequences where sequencename !~ 'mikro' order by 1",
    );
    contents.keys = await runSql(
      url,
      "select conname, pg_get_constraintdef(oid) from pg_constraint where contype = 'f' order by 1",
    );
    return contents;
  });
}

/** Rows that each exceed a batch, and more rows than a batch holds. The oldest release takes them through every migration. */
const LARGE_ROWS = `; reset search_path;
  update articles set content_html = repeat('é\\\n"', 2000000) where id in (select id from articles limit 2);
  insert into robots_files select n, 'origin', '', now() from generate_series(1, 6000) n`;

// One at a time: these tests compute rather than wait, so together they would only near their time limits.
describe("backup and restore", () => {
  test("move a running Pollite to another database, with its ids, secrets and change cursors", async (context) => {
    const host = await publishers.host();
    await pollite.sql("update service_state set position_offset = 1e9");
    const podcast = await pollite.api.addPodcast();
    const source = await pollite.api.addSource(host.feed("a", ["Ferry 🚢"]), {
      podcastId: podcast.id,
      tags: ['a "b", {c}'],
    });
    const { nextCursor } = await eventually(async () => {
      const page = await pollite.api.get(`/changes?sourceId=${source.id}`);
      expect(page.items).toHaveLength(1);
      return page;
    });
    const paths = [`/podcasts/${podcast.id}`, `/articles?sourceId=${source.id}`, "/articles?q=ferry"];
    const replies = await Promise.all(paths.map(pollite.api.get));

    // Each of these polls commits an article and a poll record together.
    const busyHost = await publishers.host();
    const busy = await pollite.api.addIdleSource(busyHost.feed("busy"));
    const file = await newPath("backup");
    const backup = new PolliteProcess(["backup", file], {
      DATA_DIR: pollite.dataDir,
      DATABASE_URL: postgresUrl && pollite.databaseUrl,
    });
    for (let n = 0; backup.child.exitCode === null; n++) {
      busyHost.feed("busy", [`Busy ${n}`]);
      expect(await pollite.api.poll(busy.id)).toMatchObject({ newArticles: 1 });
    }
    expect(await backup.exited, backup.output).toBe(0);
    expect(backup.output).toMatch(/Backed up 2 sources and \d+ articles?/);

    // From PostgreSQL, where the tests have one, this is a move to the embedded database.
    const target = await installation(context, undefined);
    await run(["restore", file], target);
    await pollite.restart({ env: target });
    expect(await Promise.all(paths.map(pollite.api.get))).toEqual(replies);
    expect(
      await pollite.sql(
        "select poll_count = (select count(*) from articles where source_id = $1) as consistent from sources where id = $1",
        [busy.id],
      ),
    ).toEqual([{ consistent: true }]);

    host.feed("a", ["After", "Ferry 🚢"]);
    await pollite.api.poll(source.id);
    await eventually(async () => {
      const { items } = await pollite.api.get(`/changes?sourceId=${source.id}&cursor=${nextCursor}`);
      expect(items).toMatchObject([{ type: "created", article: { title: "After" } }]);
    });
  });

  test.for(releases)("give release %s's rows, as an upgrade in place does", async (release, context) => {
    const dump = recorded(release, "database.sql") + (release === releases[0] ? LARGE_ROWS : "");
    const [old, target] = await Promise.all([
      installation(context, undefined, dump),
      installation(context, postgresUrl),
    ]);
    const file = await newPath("backup");
    await run(["backup", file], old);
    await Promise.all([run(["restore", file], target), run(["migrate"], old)]);
    const restored = await contentsOf(target);
    expect(restored).toEqual(await contentsOf(old));
    expect(restored.mikro_orm_migrations).toHaveLength(migrations.length);
  });

  test("change nothing when a file is cut off, one of its rows is refused, or the database is not empty", async (context) => {
    const [source, file] = [await installation(context, postgresUrl), await newPath("backup")];
    if (postgresUrl) await run(["migrate"], source);
    await withDatabase(source, (url) =>
      runSql(
        url,
        "insert into sources (url) values ('http://a.invalid/'); create table mine as select 1 as n",
      ),
    );
    await run(["backup", file], source);
    const whole = await readFile(file);

    const unborn = { DATA_DIR: await newPath("data") };
    await writeFile(file, whole.subarray(0, -1));
    expect(await run(["restore", file], unborn, 2)).toContain("it is cut off");
    expect(await run(["backup", file], unborn, 2)).toContain("There is no database in DATA_DIR");
    expect(existsSync(unborn.DATA_DIR)).toBe(false);

    const target = await installation(context, postgresUrl);
    const before = await contentsOf(target);
    await writeFile(file, gzipSync(gunzipSync(whole).toString().replace('"rss"', '"gopher"')));
    expect(await run(["restore", file], target, 1)).toMatch(/Nothing was restored.*sources_type_check/);
    expect(await contentsOf(target)).toEqual(before);

    await writeFile(file, whole);
    expect(await run(["restore", file], target)).toMatch(/table mine is not Pollite's.*Restored 1 source/s);

    const restored = await contentsOf(target);
    expect(await run(["restore", file], target, 1)).toContain("The database is not empty");
    expect(await contentsOf(target)).toEqual(restored);
  });

  test.skipIf(!postgresUrl)(
    `leave alone a database that Pollite is running on, ${ON_POSTGRES}`,
    async (context) => {
      const [target, file] = [await installation(context, postgresUrl), await newPath("backup")];
      const api = pollite.spawn("api", { ...target, PORT: `${await unusedPort()}` });
      await api.ready;
      await run(["backup", file], target);
      expect(await run(["restore", file], target, 1)).toContain("Pollite is running on this database");
      await api.stop();
    },
  );
});
