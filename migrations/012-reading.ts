import { Migration } from "@mikro-orm/migrations";

export class Reading extends Migration {
  override up(): void {
    this.addSql(`
      alter table sources
        add column full_text_selector text,
        add column ignore_text text[] not null default '{}',
        add column allow_empty boolean not null default false,
        add column previous_urls text[] not null default '{}',
        add column announced_move jsonb,
        add column last_read_at timestamptz(3);

      -- Each source's next poll reads its document, and so adds this release's keys to the stored articles.
      update sources set body_hash = null, validators = null where body_hash is not null or validators is not null;

      drop index sources_url;
      create unique index sources_url on sources (
        md5(url),
        podcast_id,
        md5(case type when 'website' then selector end),
        md5(case type when 'website' then remove_selector end),
        md5(case type when 'website' then item_selector end),
        md5(case type when 'website' then title_selector end),
        md5(case type when 'website' then link_selector end),
        md5(case type when 'website' then date_selector end)
      ) nulls not distinct;

      -- A whole URL may not fit in an index entry.
      create index sources_previous_urls on sources using gin ((previous_urls::varchar(1000)[]))
        where previous_urls <> '{}';

      create table listed_rows (
        source_id uuid primary key references sources on delete cascade,
        listed jsonb not null
      );

      alter table jobs add column force boolean not null default false;

      alter table articles
        add column duration_seconds double precision,
        add column image_url text,
        add column transcripts jsonb not null default '[]',
        add column change jsonb;
    `);
  }
}
