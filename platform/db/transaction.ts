import type { Db } from "./query.ts";

const DEADLOCK = "40P01";
const MAX_ATTEMPTS = 4;

/** The `application_name` of a session during `maintenance`. */
export const MAINTENANCE_NAME = "pollite maintenance";

/**
 * Rows are locked in the order podcast, source, job, host. Edits of many rows can still meet in
 * a deadlock, and then `work` runs again, so it must have no effect outside the database.
 */
export async function transaction<Result>(db: Db, work: (tx: Db) => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await db.fork().transactional(work);
    } catch (error) {
      if ((error as { code?: string }).code !== DEADLOCK || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

/** A transaction whose statements take as long as the database is large, such as a migration's. They have no deadline. */
export function maintenance<Result>(db: Db, work: (tx: Db) => Promise<Result>): Promise<Result> {
  return db.fork().transactional(async (tx) => {
    await tx.execute(
      `set local application_name = '${MAINTENANCE_NAME}'; set local statement_timeout = 0; set local lock_timeout = 0`,
    );
    return work(tx);
  });
}

/** What Pollite's connections call themselves, by which they are told from those of psql and other programs. */
export const APPLICATION_NAME = "pollite";
