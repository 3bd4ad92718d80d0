import { Migration } from "@mikro-orm/migrations";

export class Polling extends Migration {
  override up(): void {
    this.addSql(`
      create table service_state (
        id boolean primary key default true check (id),
        cursor_secret text not null default gen_random_uuid()::text || gen_random_uuid()::text,
        applied_settings jsonb,
        last_cleanup jsonb
      );
      insert into service_state default values;

      create table podcasts (
        id uuid primary key default gen_random_uuid(),
        name text not null,
        topic text,
        language text,
        instructions text,
        target_words integer,
        max_llm_cost_cents integer,
        created_at timestamptz(3) not null default now(),
        updated_at timestamptz(3) not null default now()
      );

      create table hosts (
        host text collate "C" primary key,
        turn integer not null default 0,
        leased_until timestamptz(3),
        resting_since timestamptz(3),
        last_visit jsonb,
        last_http_status integer,
        requests_in_a_row integer not null default 0,
        min_delay_seconds double precision,
        learned_delay_seconds double precision,
        paused_until timestamptz(3),
        pause_reason text,
        pauses integer not null default 0,
        successes integer not null default 0,
        last_success_at timestamptz(3),
        refused_sources text[] not null default '{}',
        attended_until timestamptz(3),
        summoned_until timestamptz(3)
      ) with (fillfactor = 70);
      create index hosts_summoned on hosts (summoned_until) where summoned_until is not null;

      create table sources (
        id uuid primary key default gen_random_uuid(),
        podcast_id uuid references podcasts on delete cascade,
        url text not null,
        type text not null default 'rss' check (type in ('rss', 'website')),
        host text collate "C",
        label text,
        tags text[] not null default '{}',
        enabled boolean not null default true,
        poll_interval_minutes double precision,
        poll_delay_seconds double precision,
        headers jsonb,
        selector text,
        remove_selector text,
        item_selector text,
        title_selector text,
        link_selector text,
        date_selector text,
        full_text boolean not null default false,
        ignore_robots boolean not null default false,
        revision integer not null default 0,
        info jsonb,
        validators jsonb,
        body_hash text,
        hints jsonb,
        discoverable boolean not null default true,
        poll_count integer not null default 0,
        unchanged_polls integer not null default 0,
        jitter double precision not null default 0,
        last_polled timestamptz(3),
        last_fetched_at timestamptz(3),
        next_poll_at timestamptz(3),
        consecutive_failures integer not null default 0,
        last_failure_type text,
        last_error text,
        disabled_by text,
        disabled_reason text,
        created_at timestamptz(3) not null default now(),
        updated_at timestamptz(3) not null default now()
      );
      create unique index sources_url on sources (md5(url), podcast_id) nulls not distinct;
      create index sources_podcast on sources (podcast_id, id) where podcast_id is not null;
      create index sources_due on sources (next_poll_at) include (host) where next_poll_at is not null;
      create index sources_line on sources (host, next_poll_at);
      create index sources_unscheduled on sources (id) where host is null or (enabled and next_poll_at is null);
      create index sources_tags on sources using gin (tags) where tags <> '{}';

      create table polls (
        source_id uuid not null references sources on delete cascade,
        slot integer not null,
        number integer not null,
        trigger text not null,
        outcome text not null,
        http_status integer,
        new_articles integer not null,
        updated_articles integer not null,
        error text,
        warning text,
        started_at timestamptz(3) not null,
        duration_ms integer not null,
        primary key (source_id, slot)
      );

      create table articles (
        id uuid primary key,
        source_id uuid not null references sources on delete cascade,
        podcast_id uuid,
        keys jsonb not null,
        guid text,
        url text,
        title text,
        author text,
        summary text,
        content_html text,
        content_text text,
        categories jsonb not null default '[]',
        enclosures jsonb not null default '[]',
        published_at timestamptz(3),
        dated_at timestamptz(3) not null,
        first_seen_at timestamptz(3) not null,
        updated_at timestamptz(3) not null,
        backfill boolean not null default false,
        full_text_status text
      );
      create index articles_newest on articles (dated_at, id);
      create index articles_of_source on articles (source_id, dated_at, id) include (keys, first_seen_at);
      create index articles_of_podcast on articles (podcast_id, dated_at, id) where podcast_id is not null;
      create index articles_first_seen on articles (first_seen_at);

      -- The default compression is several times slower, but not every build has lz4.
      do $$ begin
        alter table articles
          alter summary set compression lz4,
          alter content_html set compression lz4,
          alter content_text set compression lz4;
      exception when feature_not_supported then null;
      end $$;

      create table tombstones (
        id uuid primary key,
        source_id uuid not null references sources on delete cascade,
        keys jsonb not null,
        dated_at timestamptz(3) not null,
        first_seen_at timestamptz(3) not null,
        unlisted_at timestamptz(3)
      );
      create index tombstones_of_source on tombstones (source_id);
      create index tombstones_unlisted on tombstones (unlisted_at) where unlisted_at is not null;

      create table previews (
        id uuid primary key,
        recipe jsonb not null,
        result jsonb,
        created_at timestamptz(3) not null default now()
      );

      create table errands (
        id uuid primary key default gen_random_uuid(),
        kind text not null,
        host text collate "C" not null,
        source_id uuid references sources on delete cascade,
        article_id uuid references articles on delete cascade,
        preview_id uuid references previews on delete cascade,
        request_id uuid,
        trigger text not null default 'schedule',
        asked integer not null default 0,
        rank integer not null,
        queued_at timestamptz(3) not null default now(),
        not_before timestamptz(3),
        retry_after timestamptz(3),
        throttles integer not null default 0,
        throttled_since timestamptz(3),
        journey jsonb
      );
      create unique index errands_poll on errands (source_id) where kind = 'poll';
      create index errands_line on errands (host, rank, queued_at);
      create index errands_source on errands (source_id);
      create unique index errands_article on errands (article_id) where article_id is not null;
      create index errands_preview on errands (preview_id) where preview_id is not null;
      create index errands_request on errands (request_id, host) where request_id is not null;

      create table robots_files (
        hostname text not null,
        origin text not null,
        body text not null,
        fetched_at timestamptz(3) not null,
        primary key (hostname, origin)
      );
    `);
  }
}
