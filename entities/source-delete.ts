import { deleteArticles } from "./article-write.ts";
import { reviseLastVisits } from "./host.ts";
import { type Db, query } from "./query.ts";
import { matching, type Source, type SourceFilter, selectSources } from "./source.ts";
import { sql } from "./sql.ts";

/** A deleted source's delay can no longer be corrected, so it holds its host for this long at most. */
const MAX_ORPHANED_DELAY_SECONDS = 60;

/** `hosts` are those whose actors may now be waiting for the wrong time. */
export async function deleteSources(
  tx: Db,
  filter: SourceFilter,
): Promise<{ deleted: number; hosts: string[] }> {
  // A poll in flight commits before this lock or finds its source gone, so none of its articles escapes.
  const sources = await selectSources(tx, sql`${matching(filter)} order by id for update`);
  const ids = sources.map(({ id }) => id);
  await deleteArticles(tx, sql`articles.source_id = any(${ids})`);
  await query(tx, sql`delete from sources where id = any(${ids})`);

  const shortened = sources
    .filter(({ pollDelaySeconds }) => (pollDelaySeconds ?? 0) > MAX_ORPHANED_DELAY_SECONDS)
    .map((source): Source => ({ ...source, pollDelaySeconds: MAX_ORPHANED_DELAY_SECONDS }));
  return { deleted: ids.length, hosts: await reviseLastVisits(tx, shortened) };
}
