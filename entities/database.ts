import { Migrator } from "@mikro-orm/migrations";
import { MikroORM } from "@mikro-orm/postgresql";
import pg from "pg";
import { migrations } from "../migrations/index.ts";
import { ArticleEntity } from "./article.ts";
import { DeliveryEntity } from "./delivery.ts";
import { DigestEntity } from "./digest.ts";
import { ArticleClaimEntity } from "./digest-articles.ts";
import { ErrandEntity } from "./errand.ts";
import { HostEntity } from "./host.ts";
import { PodcastEntity } from "./podcast.ts";
import { PollEntity } from "./poll.ts";
import { PreviewEntity } from "./preview.ts";
import { RobotsFileEntity } from "./robots-file.ts";
import { ServiceStateEntity } from "./service-state.ts";
import { SourceEntity } from "./source.ts";
import { TombstoneEntity } from "./tombstone.ts";
import { WebhookEntity } from "./webhook.ts";

const MIGRATION_LOCK = 0x706f6c6c;

/**
 * A frozen process must not keep its row locks, and so other workers, waiting. JIT compilation costs
 * these short statements far more than it saves.
 */
const SESSION_SETTINGS =
  "set idle_in_transaction_session_timeout = '20s'; set timezone = 'UTC'; set jit = off";
/** The embedded database has one session, which a timeout would end for good. */
const EMBEDDED_SESSION_SETTINGS = "set timezone = 'UTC'";

export interface DatabaseOptions {
  url: string;
  poolSize: number;
  embedded: boolean;
}

export function connectDatabase({ url, poolSize, embedded }: DatabaseOptions): Promise<MikroORM> {
  return MikroORM.init({
    entities: [
      ArticleEntity,
      ErrandEntity,
      HostEntity,
      PodcastEntity,
      PollEntity,
      PreviewEntity,
      RobotsFileEntity,
      ServiceStateEntity,
      SourceEntity,
      TombstoneEntity,
      WebhookEntity,
      DeliveryEntity,
      DigestEntity,
      ArticleClaimEntity,
    ],
    // The driver connects by the URL alone, `sslmode` and all. The migrator still demands a name, and
    // creates that database if it is missing, so it gets one that every server has.
    dbName: "template0",
    driverOptions: {
      connection: { connectionString: url, connectionTimeoutMillis: 3000, keepAlive: true },
      log: { warn: () => {}, error: () => {} },
    },
    pool: {
      min: 1,
      // The embedded database is one session, so more connections would only queue there.
      max: embedded ? 1 : poolSize,
      afterCreate: (connection: pg.Client, done: (error: Error | null) => void) =>
        connection.query(embedded ? EMBEDDED_SESSION_SETTINGS : SESSION_SETTINGS, (error) => done(error)),
    },
    ensureDatabase: false,
    discovery: { disableDynamicFileAccess: true },
    extensions: [Migrator],
    migrations: { migrationsList: migrations, snapshot: false, silent: true, disableForeignKeys: false },
  });
}

/** Applies what is pending and gives its names. Processes that start together take turns. */
export async function migrate(orm: MikroORM, { url, embedded }: DatabaseOptions): Promise<string[]> {
  const lock = embedded ? null : new pg.Client({ connectionString: url }).on("error", () => {});
  try {
    await lock?.connect();
    await lock?.query("select pg_advisory_lock($1)", [MIGRATION_LOCK]);
    return (await orm.migrator.up()).map(({ name }) => name);
  } finally {
    await lock?.end();
  }
}
