import { randomUUID } from "node:crypto";
import { beforeAll, expect, test } from "vitest";
import { matchEvents } from "../../domain/webhooks/match.ts";
import { deleteArticles } from "../../entities/article/write.ts";
import { connectDatabase } from "../../entities/database.ts";
import { finishAttempt, takeSenderLease } from "../../entities/webhook/attempt.ts";
import { leaveOut } from "../../entities/webhook/check.ts";
import { recordEvents, withdrawSourceEvents } from "../../entities/webhook/event.ts";
import { deleteExpiredFailedEvents, setAsideExpired } from "../../entities/webhook/failed-event.ts";
import { findEvents, loadEvents, loadSubscribers, storeMatches } from "../../entities/webhook/match.ts";
import { loadNextAttempt } from "../../entities/webhook/next-attempt.ts";
import { deleteExpiredSentCopies } from "../../entities/webhook/sent-copy.ts";
import { type Db, query } from "../../platform/db/query.ts";
import { sql } from "../../platform/db/sql.ts";
import { transaction } from "../../platform/db/transaction.ts";
import { emptyDatabase } from "../platform/empty-database.ts";
import { postgresUrl } from "../support/database.ts";

let db: Db;

beforeAll(async () => {
  const { url, drop } = await emptyDatabase();
  const orm = await connectDatabase({ url, poolSize: 2, embedded: !postgresUrl });
  await orm.migrator.up();
  db = orm.em.fork();
  return async () => {
    await orm.close();
    await drop();
  };
});

/** The only endpoint, with an event waiting for each text. */
async function endpointWith(texts: string[]) {
  const id = randomUUID();
  await query(db, sql`delete from webhooks`);
  await query(
    db,
    sql`insert into webhooks (id, url, secret, events, include_backfill, created_at, updated_at)
        values (${id}, 'http://hooks.invalid/', '', '{host.paused,article.created,article.updated,source.failing}', true, now() - interval '1 minute', now())`,
  );
  const events = texts.map((text) => ({ type: "host.paused" as const, data: { text }, host: "a.example" }));
  await query(db, recordEvents(events));
  expect(await matchAll()).toEqual(texts.length > 0 ? [id] : []);
  return id;
}

async function matched() {
  const webhooks = await loadSubscribers(db);
  const numbers = (await findEvents(db, 10_000)).map(({ number }) => number);
  const found = matchEvents({ webhooks, events: await loadEvents(db, numbers) });
  return () => storeMatches(db, found, webhooks);
}

const matchAll = async () => (await matched())();

const waiting = async () =>
  (await query<{ body: string }>(db, sql`select body from deliveries order by number`)).map(({ body }) =>
    JSON.parse(body),
  );

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `${index}`);

test("events are recorded whole and in order", async () => {
  const texts = ["é".repeat(9_000_000), "\0 \ud800", ...numbered(600)];
  await endpointWith(texts);
  expect((await waiting()).map(({ data }, index) => data.text === texts[index])).toEqual(
    texts.map(() => true),
  );
});

async function addSource(host: string) {
  const id = randomUUID();
  await query(db, sql`insert into sources (id, url, host) values (${id}, ${`http://${host}/`}, ${host})`);
  return id;
}

/** Records an article with the first title. `retitle` records an edit of it. */
async function addArticle(title: string) {
  const [articleId, sourceId] = [randomUUID(), await addSource(`${randomUUID()}.example`)];
  await query(db, recordEvents([{ type: "article.created", sourceId, articleId }]));
  await query(
    db,
    sql`insert into articles (id, source_id, keys, title, categories, enclosures, dated_at, first_seen_at, updated_at, backfill)
        values (${articleId}, ${sourceId}, '{}', ${title}, '[]', '[]', now(), now(), now(), false)`,
  );
  return async (title: string) => {
    await query(db, recordEvents([{ type: "article.updated", sourceId, articleId }]));
    await query(db, sql`update articles set title = ${title} where id = ${articleId}`);
  };
}

test("a backfill article's creation is recorded only while a webhook asks for backfill", async () => {
  await endpointWith([]);
  const record = async (isBackfill: boolean) => {
    const event = { sourceId: randomUUID(), articleId: randomUUID(), isBackfill };
    return (await query(db, recordEvents([{ type: "article.created", ...event }]))).length;
  };
  expect(await record(true)).toBe(1);
  await query(db, sql`update webhooks set include_backfill = false`);
  expect([await record(true), await record(false)]).toEqual([0, 1]);
  await matchAll();
});

test("an event shows its own version of an article that has since been edited and deleted", async () => {
  await endpointWith([]);
  const retitle = await addArticle("One");
  for (const title of ["Two", "Three"]) await retitle(title);
  await transaction(db, (tx) => deleteArticles(tx, sql`true`));
  await matchAll();
  expect((await waiting()).map(({ type, data }) => `${type} ${data.title}`)).toEqual([
    "article.created One",
    "article.updated Two",
    "article.updated Three",
  ]);
});

test("an article that stops matching is remembered, so that it is not new when it matches again", async () => {
  await endpointWith([]);
  await query(db, sql`update webhooks set filter = 'acme'`);
  const retitle = await addArticle("Rain");
  for (const title of ["Acme", "Snow", "Acme again"]) await retitle(title).then(matchAll);
  expect((await waiting()).map(({ type }) => type)).toEqual(["article.created", "article.updated"]);
});

test("an event that two workers match at once is delivered once", async () => {
  await endpointWith([]);
  await addArticle("One");
  await Promise.all([await matched(), await matched()].map((store) => store()));
  expect(await waiting()).toHaveLength(1);
});

test("a source's event waits while its failure may be our own outage's, and goes with the outage", async () => {
  await endpointWith([]);
  const ids = await Promise.all(["a", "b", "c"].map(addSource));
  await query(
    db,
    recordEvents(ids.map((sourceId) => ({ type: "source.failing", sourceId, data: { sourceId } }))),
  );
  await query(
    db,
    sql`insert into unanswered_sources select id, host, true, '{}' from sources where id = any(${ids})`,
  );
  await query(db, sql`update events set created_at = now() - interval '30 seconds'`);
  expect(await matchAll()).toEqual([]);
  await withdrawSourceEvents(db, ids.slice(1));
  await query(db, sql`delete from unanswered_sources`);
  await matchAll();
  expect(await waiting()).toMatchObject([{ data: { sourceId: ids[0] } }]);
});

test("failed events are deleted after 30 days, a batch at a time", async () => {
  const id = await endpointWith(numbered(1201));
  expect(await setAsideExpired(db, id, new Date("2999-01-01"), "HTTP 500")).toBe(1201);
  await query(
    db,
    sql`update failed_events
        set failed_at = now() - make_interval(days => case when body like '%"1200"%' then 29 else 31 end)`,
  );
  const deleted = [];
  for (let round = 0; round < 3; round++) deleted.push(await deleteExpiredFailedEvents(db));
  expect(deleted).toEqual([1000, 200, 0]);
});

test("which copy was sent is forgotten after 90 days", async () => {
  const id = await endpointWith(["A"]);
  await query(
    db,
    sql`insert into sent_copies select ${id}, gen_random_uuid(), gen_random_uuid(), now() - make_interval(days => age)
        from unnest(array[89, 91, 92]) as age`,
  );
  expect([await deleteExpiredSentCopies(db), await deleteExpiredSentCopies(db)]).toEqual([2, 0]);
});

test("a sender leaves no event out on the strength of settings that have since been edited", async () => {
  const id = await endpointWith(["A"]);
  const load = async () => (await loadNextAttempt(db, id, 1000)) ?? expect.unreachable();
  const stale = await load();
  await query(db, sql`update webhooks set revision = revision + 1`);
  await leaveOut(db, stale);
  await leaveOut(db, await load());
  expect(await loadNextAttempt(db, id, 1000)).toBeNull();
});

test("a sender that has lost its lease can neither send nor store a failure", async () => {
  const id = await endpointWith(["A", "B"]);
  const load = async () => (await loadNextAttempt(db, id, 1000)) ?? expect.unreachable();
  const stalled = await load();
  expect(await takeSenderLease(db, stalled, 60)).toBe(true);
  expect(await takeSenderLease(db, await load(), 60)).toBe(false);

  await query(db, sql`update webhooks set leased_until = now() - interval '1 second'`);
  const successor = await load();
  expect(await takeSenderLease(db, successor, 60)).toBe(true);
  expect(await finishAttempt(db, stalled, { kind: "disable", error: "HTTP 410" })).toBe(false);
  expect(await finishAttempt(db, successor, { kind: "delivered", delaySeconds: 0 })).toBe(true);
  expect(await takeSenderLease(db, stalled, 60)).toBe(false);
  expect(await load()).toMatchObject({
    disabledAt: null,
    leased: false,
    body: expect.stringContaining('"B"'),
  });
});
