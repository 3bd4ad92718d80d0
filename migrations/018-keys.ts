import { Migration } from "@mikro-orm/migrations";

export class Keys extends Migration {
  override up(): void {
    this.addSql(`
      create table keys (
        id uuid primary key,
        name text not null,
        podcast_id uuid references podcasts on delete cascade,
        hash text not null unique,
        created_at timestamptz(3) not null,
        last_used_at timestamptz(3)
      );
      create index keys_of_podcast on keys (podcast_id);
    `);
  }
}
