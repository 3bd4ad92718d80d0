import { Migration } from "@mikro-orm/migrations";

export class ChangesAndSearch extends Migration {
  override up(): void {
    this.addSql(`
      alter table service_state
        add column position_offset bigint not null default 0,
        add column purged_position bigint not null default 0,
        add column indexed_position bigint not null default 0,
        add column indexed_id uuid not null default '00000000-0000-0000-0000-000000000000';

      alter table articles
        add column created_position bigint not null default 1,
        add column updated_position bigint;
      create index articles_created on articles (created_position, id);
      create index articles_updated on articles (updated_position, id) where updated_position is not null;

      create table deletions (
        position bigint not null,
        id uuid not null,
        source_id uuid not null,
        podcast_id uuid,
        tags text[] not null,
        backfill boolean not null,
        deleted_at timestamptz(3) not null default now(),
        primary key (position, id)
      );

      create table article_terms (
        article_id uuid primary key references articles on delete cascade,
        updated_at timestamptz(3) not null,
        terms tsvector not null
      );
      create index article_terms_search on article_terms using gin (terms);
    `);
  }
}
