import { randomUUID } from "node:crypto";
import { access, cp, mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import pg from "pg";
import { APPLICATION_NAME } from "../../platform/db/transaction.ts";
import { eventually } from "./eventually.ts";
import { PolliteProcess } from "./process.ts";

/** A PostgreSQL server on which tests may create databases. Without it they use the embedded one. */
export const postgresUrl = process.env.TEST_DATABASE_URL || undefined;

export async function runSql(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client({ connectionString: url }).on("error", () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** The embedded database takes long to give any other client than Pollite a session of its own. */
export function asPollite(url: string) {
  return url.includes("%2F") ? `${url}?application_name=${APPLICATION_NAME}` : url;
}

export async function createDatabase(serverUrl: string, dump?: string) {
  const name = `pollite_test_${randomUUID().replaceAll("-", "")}`;
  await runSql(serverUrl, `create database ${name}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  if (dump) await runSql(url.href, dump);
  return { url: url.href, drop: () => dropDatabase(serverUrl, url.href) };
}

export function dropDatabase(serverUrl: string, url: string) {
  return runSql(serverUrl, `drop database ${new URL(url).pathname.slice(1)} with (force)`);
}

/** A DATA_DIR whose database has this dump in it, or else is migrated. */
export async function prepareDataDir(dataDir: string, dump?: string) {
  if (dump) {
    const { url, stop } = await startEmptyDatabase(dataDir);
    await runSql(url, dump).finally(stop);
  } else if (process.env.TEST_SCRATCH) {
    await copyTemplate("migrated", dataDir, async (DATA_DIR) => {
      await copyEmptyTemplate(DATA_DIR);
      const migration = new PolliteProcess(["migrate"], { DATA_DIR });
      if ((await migration.exited) !== 0) throw new Error(migration.output);
    });
  }
}

export async function startEmptyDatabase(dataDir: string) {
  await copyEmptyTemplate(dataDir);
  return startEmbedded(dataDir);
}

function copyEmptyTemplate(dataDir: string) {
  return copyTemplate("empty", dataDir, async (draft) => (await startEmbedded(draft)).stop());
}

async function startEmbedded(dataDir: string) {
  const { startEmbeddedDatabase } = await import("../../dist/platform/embedded/database.js");
  await mkdir(dataDir, { recursive: true });
  return startEmbeddedDatabase(dataDir);
}

/** Making an embedded database takes seconds, so the first one made is copied for the others. */
async function copyTemplate(name: string, dataDir: string, make: (draft: string) => Promise<void>) {
  const template = join(process.env.TEST_SCRATCH as string, `template-${name}`);
  // Only one of the test files that start together can make this folder.
  if (
    await mkdir(`${template}-begun`).then(
      () => true,
      () => false,
    )
  ) {
    await make(`${template}-draft`);
    await rename(`${template}-draft`, template);
  }
  await eventually(() => access(template));
  await cp(template, dataDir, { recursive: true });
}
