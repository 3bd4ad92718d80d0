import { Migration } from "@mikro-orm/migrations";

export class Health extends Migration {
  override up(): void {
    this.addSql(`
      alter table sources
        add column failure_cause text,
        add column throttled boolean not null default false,
        add column article_times bigint[] not null default '{}',
        add column last_article_at timestamptz(3),
        add column silent_at timestamptz(3);

      update sources set throttled = true
      where exists (select from polls where source_id = id and number = poll_count and outcome = 'throttled');

      -- Earlier releases kept only the words of a failure.
      update sources set failure_cause = case
          when last_error ~ '^the site''s robots.txt' then 'robots'
          when last_error ~* '^(robots.txt could not be fetched: )?(the proxy failed|\\w+_proxy is not)' then 'proxy'
          when last_error ~ '^The (\\w*[sS]elector|ignoreText) ' then 'selector'
          when last_error ~ 'which is the limit|over the size limit|reading the document took' then 'too-large'
          when last_error ~ '^The |^the URL gives a web page'
            then case type when 'rss' then 'not-a-feed' else 'not-a-page' end
          when last_error ~ 'the redirect|redirects' then 'redirect'
          when last_error ~ 'answered HTTP 404' then 'not-found'
          when last_error ~ 'answered HTTP 410' then 'gone'
          when last_error ~ 'answered HTTP 401' then 'unauthorized'
          when last_error ~ 'answered HTTP (403|451)' then 'forbidden'
          when last_error ~ 'answered HTTP 407' then 'proxy'
          when last_error ~ 'answered HTTP 408|timed out' then 'timeout'
          when last_error ~ 'answered HTTP 4' then 'client-error'
          when last_error ~ 'answered HTTP [5-9]' then 'server-error'
          when last_error ~ 'answered HTTP|not valid HTTP|response headers|compress(ed|ion) ' then 'bad-response'
          when last_error ~ 'ALLOW_PRIVATE_NETWORKS' then 'private-address'
          when last_error ~ 'the URL is not|that DNS allows' then 'invalid-url'
          when last_error ~ 'the host name ' then 'dns'
          when last_error ~ 'the certificate | TLS ' then 'tls'
          when last_error ~ 'the connection |no route to |it broke off' then 'connection'
          else 'other' end
      where consecutive_failures > 0;

      -- The stored articles stand in for the feed's dates until it is next read.
      update sources set article_times = times, last_article_at = newest,
        silent_at = newest + greatest(interval '720 hours', 3 * make_interval(secs => usual_gap_ms / 1000.0))
      from (
        select source_id, max(dated_at) as newest, array_agg(ms order by ms desc) as times,
          percentile_disc(0.5) within group (order by gap_ms) filter (where place < 10) as usual_gap_ms
        from (
          select *, row_number() over newest_first as place, ms - lead(ms) over newest_first as gap_ms
          from (
            select source_id, max(dated_at) as dated_at, (1000 * extract(epoch from max(dated_at)))::bigint as ms
            from (select source_id, dated_at from articles union all select source_id, dated_at from tombstones) as known
            where dated_at > 'epoch'::timestamptz + interval '24 hours'
            group by source_id, date_trunc('day', dated_at, 'UTC')
          ) as days
          window newest_first as (partition by source_id order by ms desc)
        ) as latest
        where place <= 10 group by source_id
      ) as publishing
      where id = source_id;
    `);
  }
}
