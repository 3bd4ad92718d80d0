import { hostKey } from "../policy/host-key.ts";
import { RANK } from "../policy/line.ts";
import type { SourceSettings } from "../policy/source-settings.ts";
import type { NewErrand } from "./errand.ts";
import { type Db, query, queryOne } from "./query.ts";
import { insertRows } from "./rows.ts";
import { matching, type Source, type SourceFilter } from "./source.ts";
import { CLOCK, sql } from "./sql.ts";

/** One errand for each source that exists, however often it is asked for. Gives those sources. */
export async function requestPolls(
  tx: Db,
  request: { id: string | null; trigger: "create" | "refresh"; sources: SourceFilter },
  settings: SourceSettings,
): Promise<{ accepted: string[]; at: Date }> {
  // The lock keeps each URL, and so its host, as it is until the errand is in that host's line.
  const sources = await query<Pick<Source, "id" | "url" | "host">>(
    tx,
    sql`select id, url, host from sources where ${matching(request.sources)} order by id for share`,
  );
  const rows = sources.map(
    ({ id, url, host }): NewErrand => ({
      kind: "poll",
      sourceId: id,
      host: host ?? hostKey(url, settings.hostOverrides),
      requestId: request.id,
      trigger: request.trigger,
      rank: RANK[request.trigger],
      asked: 1,
    }),
  );
  if (rows.length > 0) {
    await query(
      tx,
      sql`${insertRows("errands", rows)}
          on conflict (source_id) where kind = 'poll' do update set
            asked = errands.asked + 1,
            request_id = excluded.request_id,
            rank = least(errands.rank, excluded.rank),
            trigger = case errands.trigger when 'create' then 'create' else excluded.trigger end,
            not_before = errands.retry_after`,
    );
  }
  const { at } = await queryOne<{ at: Date }>(tx, sql`select ${CLOCK} as at`);
  return { accepted: sources.map(({ id }) => id), at };
}

/** A page of the hosts at which a request still has work, by name, with how much each has. */
export function hostsOfRequest(
  db: Db,
  requestId: string,
  after: string,
  limit: number,
): Promise<{ host: string; errands: number }[]> {
  return query(
    db,
    sql`select host, count(*) as errands from errands where request_id = ${requestId} and host > ${after}
        group by host order by host limit ${limit}`,
  );
}
