import { Migration } from "@mikro-orm/migrations";

export class StoriesAndAudio extends Migration {
  override up(): void {
    this.addSql(`
      alter table podcasts
        add column filter text,
        add column audio boolean not null default false,
        add column image_url text;

      alter table digests
        add column stories jsonb not null default '[]',
        add column choice jsonb,
        add column html text,
        add column script text,
        add column audio jsonb;
      create index digests_audio_pending on digests (finished_at) where audio ->> 'status' = 'pending';

      create table audio_chunks (
        digest_id uuid not null references digests on delete cascade,
        first_byte integer not null,
        mp3 bytea not null,
        primary key (digest_id, first_byte)
      );
      -- MP3 does not compress, so trying would only cost time.
      alter table audio_chunks alter column mp3 set storage external;
    `);
  }
}
