import { randomUUID } from "node:crypto";
import { beforeAll, expect, test, vi } from "vitest";
import { store } from "../../activities/polling/store.ts";
import { takeLease } from "../../entities/host/lease.ts";
import { loadQueue } from "../../entities/host/queue.ts";
import { type Db, query, queryOne } from "../../platform/db/query.ts";
import { sql } from "../../platform/db/sql.ts";
import { connectToEmptyDatabase } from "../platform/empty-database.ts";

let db: Db;

beforeAll(async () => {
  let close = async () => {};
  const { orm } = await connectToEmptyDatabase((cleanUp) => (close = cleanUp));
  await orm.migrator.up();
  db = orm.em.fork();
  return close;
});

/** A visit that holds the lease of a new host, for its one due source. */
async function leasedVisit() {
  const host = `${randomUUID()}.test`;
  await query(db, sql`insert into sources (url, host, next_poll_at) values (${host}, ${host}, '2020-01-01')`);
  const queue = await loadQueue(db, host);
  const lease = await takeLease(db, { host, hostVersion: queue.hostVersion, seconds: 60 });
  return { lease, queue, job: queue.due };
}

/** Stores a plan that records one more poll of the visit's source. */
function commit({ lease, queue, job }) {
  const decide = vi.fn(({ sources, now }) => {
    const source = sources[job.source.id];
    const counts = { newArticles: 0, updatedArticles: 0, durationMs: 0 };
    const record = { sourceId: source.id, trigger: "schedule", outcome: "ok", startedAt: now, ...counts };
    const poll = { record, source, changes: { pollCount: source.pollCount + 1 } };
    return { host: { changes: {}, unblockedSourceIds: [] }, jobs: [{ poll }] };
  });
  return store({ db }, lease, { queue, jobs: [job] }, decide).then((stored) => ({
    isStored: stored !== null,
    decisions: decide.mock.calls.length,
  }));
}

function storedFor({ job, lease }) {
  return queryOne(
    db,
    sql`select poll_count, (select count(*) from polls where source_id = id) as polls,
          (select leased_until is not null from hosts where host = ${lease.host}) as is_leased
        from sources where id = ${job.source.id}`,
  );
}

test("of commits that share a statement, only one whose source has changed is decided again", async () => {
  const visits = [await leasedVisit(), await leasedVisit(), await leasedVisit()];
  await query(db, sql`update sources set poll_count = 7 where id = ${visits[1].job.source.id}`);

  expect(await Promise.all(visits.map(commit))).toEqual(
    [1, 2, 1].map((decisions) => ({ isStored: true, decisions })),
  );
  expect(await Promise.all(visits.map(storedFor))).toEqual(
    [1, 8, 1].map((pollCount) => ({ pollCount, polls: 1, isLeased: false })),
  );
});

test("a commit whose lease another worker has taken writes nothing", async () => {
  const visit = await leasedVisit();
  await query(db, sql`update hosts set lease_token = lease_token + 1 where host = ${visit.lease.host}`);

  expect(await commit(visit)).toMatchObject({ isStored: false });
  expect(await storedFor(visit)).toEqual({ pollCount: 0, polls: 0, isLeased: true });
});

test("two hosts that commit for one source at the same moment both count", async () => {
  const [first, second] = [await leasedVisit(), await leasedVisit()];

  await Promise.all([commit(first), commit({ ...second, job: first.job })]);
  expect(await storedFor(first)).toEqual({ pollCount: 2, polls: 2, isLeased: false });
});
