import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { connectDatabase } from "../../entities/database.ts";
import { createDatabase, postgresUrl, startEmptyDatabase } from "../support/database.ts";

export async function emptyDatabase() {
  if (postgresUrl) return createDatabase(postgresUrl);
  const { url, stop } = await startEmptyDatabase(
    await mkdtemp(join(process.env.TEST_SCRATCH as string, "schema-")),
  );
  return { url, drop: stop };
}

export async function connectToEmptyDatabase(onTestFinished) {
  const { url, drop } = await emptyDatabase();
  const orm = await connectDatabase({ url, poolSize: 2, embedded: !postgresUrl });
  onTestFinished(async () => {
    await orm.close();
    await drop();
  });
  return { url, orm };
}
