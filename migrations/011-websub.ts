import { Migration } from "@mikro-orm/migrations";

export class WebSub extends Migration {
  override up(): void {
    this.addSql(`
      create table subscriptions (
        id uuid primary key,
        hub text not null,
        topic text not null,
        token text not null unique default replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', ''),
        secret text not null default replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', ''),
        public_url text,
        redirected_hub text,
        requested_mode text,
        tries integer not null default 0,
        next_request_at timestamptz(3) not null default now(),
        lease_ends_at timestamptz(3),
        denied boolean not null default false,
        last_error text,
        last_push_at timestamptz(3),
        push_is_waiting boolean not null default false,
        push_polled_at timestamptz(3)
      );

      alter table sources
        add column subscription_id uuid references subscriptions on delete set null,
        add column hub_trust text;
      create index sources_subscription on sources (subscription_id) where subscription_id is not null;
    `);
  }
}
