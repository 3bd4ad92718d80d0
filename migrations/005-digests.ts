import { Migration } from "@mikro-orm/migrations";

export class Digests extends Migration {
  override up(): void {
    this.addSql(`
      alter table podcasts
        add column cron text,
        add column timezone text,
        add column feed_token text not null
          default replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', '');

      create table digests (
        id uuid primary key,
        podcast_id uuid not null references podcasts on delete cascade,
        status text not null default 'pending',
        error text,
        trigger text not null,
        consume boolean not null,
        writer text,
        text text,
        article_ids uuid[] not null default '{}',
        charges double precision[] not null default '{}',
        created_at timestamptz(3) not null default now(),
        finished_at timestamptz(3)
      );
      create index digests_of_podcast on digests (podcast_id, created_at, id);
      create index digests_pending on digests (created_at) where status = 'pending';
      create index digests_finished on digests (finished_at);

      create table article_claims (
        article_id uuid primary key references articles on delete cascade,
        digest_id uuid references digests on delete cascade
      );
      create index article_claims_open on article_claims (digest_id) where digest_id is not null;
    `);
  }
}
