import { Migration } from "@mikro-orm/migrations";

export class Batches extends Migration {
  override up(): void {
    this.addSql(`
      alter table hosts add column batch_id text;
      create index jobs_full_text_url on jobs (md5(continuation ->> 'url')) where kind = 'full-text';
    `);
  }
}
