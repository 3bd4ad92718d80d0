import { isDeepStrictEqual } from "node:util";
import { nextPollAt } from "../policy/due.ts";
import { hostKey } from "../policy/host-key.ts";
import type { SourceSettings } from "../policy/source-settings.ts";
import { type Errand, nextUrl } from "./errand.ts";
import { forgetActors, inheritRestrictions } from "./host.ts";
import { type Db, query, queryOne } from "./query.ts";
import { updateRows } from "./rows.ts";
import { forgetWhatWasRead, lockInBatches } from "./source.ts";
import { json, sql } from "./sql.ts";

type Move = { from: string; to: string };

/** Brings stored rows in line with the global settings, if these differ from the last start's. */
export async function applySettings(tx: Db, settings: SourceSettings): Promise<boolean> {
  const { hostOverrides, delayByType, maxArticleAgeDays, plainFeedRetentionDays, ...timing } = settings;
  const current = {
    rows: { ...timing, groups: [...hostOverrides.keys()].sort() },
    delays: { delayByType, hosts: Object.fromEntries(hostOverrides) },
    windows: { maxArticleAgeDays, plainFeedRetentionDays },
  };
  const { appliedSettings: applied } = await queryOne<{ appliedSettings: typeof current | null }>(
    tx,
    sql`select applied_settings from service_state for update`,
  );
  if (isDeepStrictEqual(applied, current)) return false;

  if (!isDeepStrictEqual(applied?.rows, current.rows)) {
    await inheritRestrictions(tx, [
      ...(await reviseSources(tx, settings)),
      ...(await regroupErrands(tx, settings)),
    ]);
  }
  if (!isDeepStrictEqual(applied?.windows, current.windows)) await forgetWhatWasRead(tx, sql`true`);
  await forgetActors(tx);
  await query(tx, sql`update service_state set applied_settings = ${json(current)}`);
  return applied !== null;
}

async function reviseSources(tx: Db, settings: SourceSettings): Promise<Move[]> {
  const moves = new Map<string, Move>();
  for await (const batch of lockInBatches(tx, sql`host is not null`)) {
    const rows = batch.flatMap((source) => {
      const [from, to] = [source.host as string, hostKey(source.url, settings.hostOverrides)];
      const due = nextPollAt(source, settings);
      if (from !== to) moves.set(`${from} ${to}`, { from, to });
      const same = from === to && due?.getTime() === source.nextPollAt?.getTime();
      return same ? [] : [{ id: source.id, host: to, nextPollAt: due }];
    });
    if (rows.length > 0) await query(tx, updateRows("sources", rows));
  }
  return [...moves.values()];
}

async function regroupErrands(tx: Db, settings: SourceSettings): Promise<Move[]> {
  const errands = await query<Pick<Errand, "id" | "host" | "journey"> & { url: string }>(
    tx,
    sql`select errands.id, errands.host, journey, url
        from errands left join sources on sources.id = source_id for update of errands`,
  );
  const moves = errands
    .map(({ id, host, journey, url }) => {
      const to = hostKey(journey === null ? url : nextUrl(journey), settings.hostOverrides);
      return { id, from: host, to };
    })
    .filter(({ from, to }) => from !== to);
  if (moves.length > 0)
    await query(
      tx,
      updateRows(
        "errands",
        moves.map(({ id, to }) => ({ id, host: to })),
      ),
    );
  return moves;
}
