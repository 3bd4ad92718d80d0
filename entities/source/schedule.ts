import { nextPollAt, startupLastPolled } from "../../domain/polling/due.ts";
import { hostKey } from "../../domain/polling/host-key.ts";
import type { SourceSettings } from "../../domain/polling/source-settings.ts";
import { type Db, query, readClock } from "../../platform/db/query.ts";
import { updateRows } from "../../platform/db/rows.ts";
import { sql } from "../../platform/db/sql.ts";
import { ensureHosts } from "../host/entity.ts";
import { HAS_NO_POLL_JOB } from "../job/entity.ts";
import { selectSources } from "./entity.ts";
import { firstSourceIds } from "./list.ts";

const IS_UNSCHEDULED = sql`(host is null or (enabled and next_poll_at is null)) and ${HAS_NO_POLL_JOB}`;

/** Gives a batch of never-polled sources their startup jitter, and says whether more may be waiting. */
export async function scheduleNewSources(
  tx: Db,
  settings: SourceSettings,
  random: () => number,
): Promise<boolean> {
  const { ids, more } = await firstSourceIds(tx, IS_UNSCHEDULED);
  if (ids.length === 0) return false;
  const sources = await selectSources(
    tx,
    sql`id = any(${ids}) and ${IS_UNSCHEDULED} for no key update skip locked`,
  );
  if (sources.length === 0) return false;

  const now = await readClock(tx);
  const rows = sources.map((source) => {
    const drawn = source.enabled ? startupLastPolled(source, settings, now, random()) : null;
    const lastPolled = source.lastPolled ?? drawn;
    const host = hostKey(source.url, settings.hostOverrides);
    return { id: source.id, host, lastPolled, nextPollAt: nextPollAt({ ...source, lastPolled }, settings) };
  });
  await query(tx, updateRows("sources", rows));
  await ensureHosts(
    tx,
    rows.map(({ host }) => host),
  );
  return more;
}
