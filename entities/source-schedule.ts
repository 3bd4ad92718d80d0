import { nextPollAt, startupLastPolled } from "../policy/due.ts";
import { hostKey } from "../policy/host-key.ts";
import type { SourceSettings } from "../policy/source-settings.ts";
import { HAS_NO_POLL_ERRAND } from "./errand.ts";
import { ensureHosts } from "./host.ts";
import { type Db, query } from "./query.ts";
import { updateRows } from "./rows.ts";
import { selectSources } from "./source.ts";
import { sql } from "./sql.ts";

const BATCH = 2000;

/** Gives a batch of never-polled sources their startup jitter, and says whether more may be waiting. */
export async function scheduleNewSources(
  tx: Db,
  settings: SourceSettings,
  random: () => number,
): Promise<boolean> {
  const sources = await selectSources(
    tx,
    sql`(host is null or (enabled and next_poll_at is null)) and ${HAS_NO_POLL_ERRAND}
        limit ${BATCH} for no key update skip locked`,
  );
  if (sources.length === 0) return false;

  const now = new Date();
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
  return sources.length === BATCH;
}
