import { Migration } from "@mikro-orm/migrations";

export class StatusPages extends Migration {
  override up(): void {
    this.addSql(`
      create table poll_counts (
        hour timestamptz not null,
        podcast_id uuid,
        backend_pid integer not null,
        polls integer not null,
        failed_polls integer not null,
        new_articles integer not null,
        unique nulls not distinct (hour, podcast_id, backend_pid)
      ) with (fillfactor = 50);

      insert into poll_counts
      select date_trunc('hour', started_at, 'UTC'), podcast_id, 0,
        count(*), count(*) filter (where outcome = 'failed'), sum(new_articles)
      from polls join sources on id = source_id
      where started_at > now() - interval '24 hours' group by 1, 2;
    `);
  }
}
