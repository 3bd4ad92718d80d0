import { Migration } from "@mikro-orm/migrations";

/** Gives tables, columns and stored JSON keys the names that the code and the docs use. */
export class JobWords extends Migration {
  override up(): void {
    this.addSql(`
      alter table errands rename to jobs;
      alter table jobs rename journey to continuation;
      alter table jobs rename constraint errands_pkey to jobs_pkey;
      alter table jobs rename constraint errands_source_id_fkey to jobs_source_id_fkey;
      alter table jobs rename constraint errands_article_id_fkey to jobs_article_id_fkey;
      alter table jobs rename constraint errands_preview_id_fkey to jobs_preview_id_fkey;
      alter index errands_poll rename to jobs_poll;
      alter index errands_line rename to jobs_host_queue;
      alter index errands_source rename to jobs_source;
      alter index errands_article rename to jobs_article;
      alter index errands_preview rename to jobs_preview;
      alter index errands_request rename to jobs_request;

      update jobs
      set continuation = continuation - 'trail' || jsonb_build_object('redirectChain', continuation -> 'trail')
      where continuation is not null;
      update jobs
      set continuation = jsonb_set(continuation, '{robots}', jsonb_build_object(
        'url', continuation #> '{robots,url}', 'redirectChain', continuation #> '{robots,trail}'))
      where continuation -> 'robots' is not null;

      alter table hosts rename turn to lease_token;
      alter table hosts rename resting_since to cooldown_since;
      alter table hosts rename attended_until to claimed_until;
      alter table hosts rename summoned_until to dispatched_until;
      alter index hosts_summoned rename to hosts_dispatched;
      update hosts
      set last_visit = last_visit - 'guest' || jsonb_build_object('fromOtherHost', last_visit -> 'guest')
      where last_visit is not null;

      update hosts set last_visit = last_visit || jsonb_build_object('name', coalesce(
        (select left(coalesce(label, substring(url from '^[^/]*//[^/]*(/[^?#]*)')), 60)
         from sources where id = (last_visit ->> 'sourceId')::uuid), '/'))
      where last_visit is not null;

      alter table previews rename recipe to fetch_spec;
      alter index sources_line rename to sources_host_queue;
      alter index deliveries_line rename to deliveries_queue;
    `);
  }
}
