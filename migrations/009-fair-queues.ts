import { Migration } from "@mikro-orm/migrations";

export class FairQueues extends Migration {
  override up(): void {
    this.addSql(`
      alter table hosts
        add column crawl_delay_seconds double precision,
        add column next_page_at timestamptz(3),
        add column full_text_went_last boolean not null default false;

      -- A host that is in a crawl delay keeps it. This takes the file's longest, whichever agent that is for.
      update hosts set next_page_at = cooldown_since + make_interval(secs => seconds)
      from (
        select hostname, least(3600, max(found[1]::double precision)) as seconds
        from robots_files, regexp_matches(body, 'crawl-delay[ \\t]*:[ \\t]*([0-9]{1,9})', 'gi') as found
        group by hostname
      ) as delays
      where hostname = host;

      update jobs set rank = 3 where kind = 'full-text';
      create index jobs_oldest on jobs (rank, queued_at);

      alter table service_state
        add column network_down_since timestamptz(3),
        add column next_probe_at timestamptz(3);

      create table unanswered_sources (
        source_id uuid primary key references sources on delete cascade,
        host text collate "C" not null,
        was_healthy boolean not null,
        earlier_health jsonb not null,
        recorded_at timestamptz(3) not null default now()
      );
    `);
  }
}
