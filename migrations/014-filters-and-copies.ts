import { Migration } from "@mikro-orm/migrations";

export class FiltersAndCopies extends Migration {
  override up(): void {
    this.addSql(`
      alter table sources add column filter text;
      alter table polls add column filtered_articles integer not null default 0;
      alter table tombstones add column filtered_by text, add column version jsonb;

      alter table articles add column copy_of uuid;
      create index articles_copies on articles (copy_of, source_id) where copy_of is not null;

      -- With a foreign key, every row would cost a check in the poll's commit.
      create table copy_keys (
        key integer not null,
        scope uuid not null,
        position integer not null,
        article_id uuid not null,
        primary key (key, scope, position)
      );
      create index copy_keys_of_article on copy_keys (article_id);
    `);
  }
}
