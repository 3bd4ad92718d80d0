import { Migration } from "@mikro-orm/migrations";

export class FailedEvents extends Migration {
  override up(): void {
    this.addSql(`
      alter table webhooks
        add column disabled_at timestamptz(3),
        add column skip_refused boolean not null default false,
        add column revision integer not null default 0,
        add column lease_token bigint not null default 0,
        add column leased_until timestamptz(3);

      alter table deliveries add column refusal text;
      create index deliveries_refused on deliveries (webhook_id) where refusal is not null;

      create table failed_events (
        number bigint primary key,
        id uuid not null,
        webhook_id uuid not null references webhooks on delete cascade,
        body text not null,
        error text not null,
        failed_at timestamptz(3) not null default now()
      );
      create index failed_events_of_webhook on failed_events (webhook_id, number);
      create index failed_events_by_age on failed_events (failed_at);
    `);
  }
}
