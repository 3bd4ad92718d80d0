import { Migration } from "@mikro-orm/migrations";

export class Overrides extends Migration {
  override up(): void {
    this.addSql(`
      alter table sources add column max_failures integer, add column max_backoff_hours integer;
      alter table podcasts add column max_article_age_days integer;
    `);
  }
}
