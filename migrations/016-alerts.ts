import { Migration } from "@mikro-orm/migrations";

export class Alerts extends Migration {
  override up(): void {
    this.addSql(`
      alter table webhooks
        add column format text not null default 'standard',
        add column headers jsonb,
        add column filter text,
        add column tag text,
        add column include_copies boolean not null default true,
        add column include_trials boolean not null default true;

      alter table deliveries
        add column checked_revision integer not null default -1,
        add column article_id uuid,
        add column first_copy_id uuid;
      create index deliveries_to_check on deliveries (webhook_id, checked_revision, number);

      create table sent_copies (
        webhook_id uuid not null references webhooks on delete cascade,
        first_copy_id uuid not null,
        article_id uuid not null,
        sent_at timestamptz(3) not null default now(),
        primary key (webhook_id, first_copy_id)
      );
      create index sent_copies_by_age on sent_copies (sent_at);
    `);
  }
}
