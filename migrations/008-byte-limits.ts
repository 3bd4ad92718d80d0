import { Migration } from "@mikro-orm/migrations";

/** An index entry holds about 2,700 bytes and a tag can have 3,000, so only the start of each tag is indexed. */
export class ByteLimits extends Migration {
  override up(): void {
    this.addSql(`
      drop index sources_tags;
      create index sources_tags on sources using gin ((tags::varchar(200)[])) where tags <> '{}';
    `);
  }
}
