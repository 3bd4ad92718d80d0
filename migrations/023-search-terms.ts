import { Migration } from "@mikro-orm/migrations";

/** Words are split by new rules, so every entry is left to the indexer, which starts with the newest articles. */
export class SearchTerms extends Migration {
  override up(): void {
    this.addSql(`
      drop table article_terms;
      create table article_terms (
        article_id uuid primary key references articles on delete cascade,
        updated_at timestamptz(3) not null,
        terms text,
        outdated text
      );
      insert into article_terms (article_id, updated_at, outdated) select id, updated_at, 'text' from articles;
      create index article_terms_outdated on article_terms (outdated, article_id) where outdated is not null;

      -- The list of pending keys keeps its largest size on disk, and a commit that fills it stalls until it is merged.
      create index article_terms_search on article_terms
        using gin (array_to_tsvector(array_remove(string_to_array(terms, ' '), ''))) with (gin_pending_list_limit = 2048);
      -- ANALYZE would otherwise split thousands of entries, for statistics that no query uses.
      alter index article_terms_search alter column 1 set statistics 0;
      alter table article_terms alter terms set statistics 0;
    `);
  }
}
