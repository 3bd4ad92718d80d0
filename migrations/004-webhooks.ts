import { Migration } from "@mikro-orm/migrations";

export class Webhooks extends Migration {
  override up(): void {
    this.addSql(`
      create table webhooks (
        id uuid primary key,
        podcast_id uuid references podcasts on delete cascade,
        url text not null,
        "authorization" text,
        secret text not null,
        events text[] not null,
        include_backfill boolean not null,
        failures integer not null default 0,
        dropped integer not null default 0,
        last_error text,
        last_delivered_at timestamptz(3),
        next_attempt_at timestamptz(3),
        created_at timestamptz(3) not null,
        updated_at timestamptz(3) not null
      );

      create table deliveries (
        number bigint primary key generated always as identity,
        id uuid not null default gen_random_uuid(),
        webhook_id uuid not null references webhooks on delete cascade,
        body text not null,
        created_at timestamptz(3) not null default now()
      );
      create index deliveries_line on deliveries (webhook_id, number);
    `);
  }
}
