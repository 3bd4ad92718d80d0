import { Migration } from "@mikro-orm/migrations";

/** The default marks every stored entry for the indexer, without rewriting the table. */
export class QueryLanguage extends Migration {
  override up(): void {
    this.addSql(`
      alter table article_terms
        add column term_sequence text,
        add column outdated text default 'format';
      create index article_terms_outdated on article_terms (outdated, article_id) where outdated is not null;
    `);
  }
}
