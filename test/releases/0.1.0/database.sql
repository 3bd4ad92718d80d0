

CREATE TABLE public.article_claims (
    article_id uuid NOT NULL,
    digest_id uuid
);

CREATE TABLE public.article_terms (
    article_id uuid NOT NULL,
    updated_at timestamp(3) with time zone NOT NULL,
    terms tsvector NOT NULL
);

CREATE TABLE public.articles (
    id uuid NOT NULL,
    source_id uuid NOT NULL,
    podcast_id uuid,
    keys jsonb NOT NULL,
    guid text,
    url text,
    title text,
    author text,
    summary text,
    content_html text,
    content_text text,
    categories jsonb DEFAULT '[]'::jsonb NOT NULL,
    enclosures jsonb DEFAULT '[]'::jsonb NOT NULL,
    published_at timestamp(3) with time zone,
    dated_at timestamp(3) with time zone NOT NULL,
    first_seen_at timestamp(3) with time zone NOT NULL,
    updated_at timestamp(3) with time zone NOT NULL,
    backfill boolean DEFAULT false NOT NULL,
    full_text_status text,
    created_position bigint DEFAULT 1 NOT NULL,
    updated_position bigint
);
ALTER TABLE ONLY public.articles ALTER COLUMN summary SET COMPRESSION lz4;
ALTER TABLE ONLY public.articles ALTER COLUMN content_html SET COMPRESSION lz4;
ALTER TABLE ONLY public.articles ALTER COLUMN content_text SET COMPRESSION lz4;

CREATE TABLE public.deletions (
    "position" bigint NOT NULL,
    id uuid NOT NULL,
    source_id uuid NOT NULL,
    podcast_id uuid,
    tags text[] NOT NULL,
    backfill boolean NOT NULL,
    deleted_at timestamp(3) with time zone DEFAULT now() NOT NULL
);

CREATE TABLE public.deliveries (
    number bigint NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    webhook_id uuid NOT NULL,
    body text NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL
);

ALTER TABLE public.deliveries ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.deliveries_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.digests (
    id uuid NOT NULL,
    podcast_id uuid NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    error text,
    trigger text NOT NULL,
    consume boolean NOT NULL,
    writer text,
    text text,
    article_ids uuid[] DEFAULT '{}'::uuid[] NOT NULL,
    charges double precision[] DEFAULT '{}'::double precision[] NOT NULL,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    finished_at timestamp(3) with time zone
);

CREATE TABLE public.errands (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    kind text NOT NULL,
    host text NOT NULL COLLATE pg_catalog."C",
    source_id uuid,
    article_id uuid,
    preview_id uuid,
    request_id uuid,
    trigger text DEFAULT 'schedule'::text NOT NULL,
    asked integer DEFAULT 0 NOT NULL,
    rank integer NOT NULL,
    queued_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    not_before timestamp(3) with time zone,
    retry_after timestamp(3) with time zone,
    throttles integer DEFAULT 0 NOT NULL,
    throttled_since timestamp(3) with time zone,
    journey jsonb
);

CREATE TABLE public.hosts (
    host text NOT NULL COLLATE pg_catalog."C",
    turn integer DEFAULT 0 NOT NULL,
    leased_until timestamp(3) with time zone,
    resting_since timestamp(3) with time zone,
    last_visit jsonb,
    last_http_status integer,
    requests_in_a_row integer DEFAULT 0 NOT NULL,
    min_delay_seconds double precision,
    learned_delay_seconds double precision,
    paused_until timestamp(3) with time zone,
    pause_reason text,
    pauses integer DEFAULT 0 NOT NULL,
    successes integer DEFAULT 0 NOT NULL,
    last_success_at timestamp(3) with time zone,
    refused_sources text[] DEFAULT '{}'::text[] NOT NULL,
    attended_until timestamp(3) with time zone,
    summoned_until timestamp(3) with time zone
)
WITH (fillfactor='70');

CREATE TABLE public.mikro_orm_migrations (
    id integer NOT NULL,
    name character varying(255),
    executed_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP
);

CREATE SEQUENCE public.mikro_orm_migrations_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.mikro_orm_migrations_id_seq OWNED BY public.mikro_orm_migrations.id;

CREATE TABLE public.podcasts (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    topic text,
    language text,
    instructions text,
    target_words integer,
    max_llm_cost_cents integer,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    max_article_age_days integer,
    cron text,
    timezone text,
    feed_token text DEFAULT replace(((gen_random_uuid())::text || (gen_random_uuid())::text), '-'::text, ''::text) NOT NULL
);

CREATE TABLE public.polls (
    source_id uuid NOT NULL,
    slot integer NOT NULL,
    number integer NOT NULL,
    trigger text NOT NULL,
    outcome text NOT NULL,
    http_status integer,
    new_articles integer NOT NULL,
    updated_articles integer NOT NULL,
    error text,
    warning text,
    started_at timestamp(3) with time zone NOT NULL,
    duration_ms integer NOT NULL
);

CREATE TABLE public.previews (
    id uuid NOT NULL,
    recipe jsonb NOT NULL,
    result jsonb,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL
);

CREATE TABLE public.robots_files (
    hostname text NOT NULL,
    origin text NOT NULL,
    body text NOT NULL,
    fetched_at timestamp(3) with time zone NOT NULL
);

CREATE TABLE public.service_state (
    id boolean DEFAULT true NOT NULL,
    cursor_secret text DEFAULT ((gen_random_uuid())::text || (gen_random_uuid())::text) NOT NULL,
    applied_settings jsonb,
    last_cleanup jsonb,
    position_offset bigint DEFAULT 0 NOT NULL,
    purged_position bigint DEFAULT 0 NOT NULL,
    indexed_position bigint DEFAULT 0 NOT NULL,
    indexed_id uuid DEFAULT '00000000-0000-0000-0000-000000000000'::uuid NOT NULL,
    CONSTRAINT service_state_id_check CHECK (id)
);

CREATE TABLE public.sources (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    podcast_id uuid,
    url text NOT NULL,
    type text DEFAULT 'rss'::text NOT NULL,
    host text COLLATE pg_catalog."C",
    label text,
    tags text[] DEFAULT '{}'::text[] NOT NULL,
    enabled boolean DEFAULT true NOT NULL,
    poll_interval_minutes double precision,
    poll_delay_seconds double precision,
    headers jsonb,
    selector text,
    remove_selector text,
    item_selector text,
    title_selector text,
    link_selector text,
    date_selector text,
    full_text boolean DEFAULT false NOT NULL,
    ignore_robots boolean DEFAULT false NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    info jsonb,
    validators jsonb,
    body_hash text,
    hints jsonb,
    discoverable boolean DEFAULT true NOT NULL,
    poll_count integer DEFAULT 0 NOT NULL,
    unchanged_polls integer DEFAULT 0 NOT NULL,
    jitter double precision DEFAULT 0 NOT NULL,
    last_polled timestamp(3) with time zone,
    last_fetched_at timestamp(3) with time zone,
    next_poll_at timestamp(3) with time zone,
    consecutive_failures integer DEFAULT 0 NOT NULL,
    last_failure_type text,
    last_error text,
    disabled_by text,
    disabled_reason text,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    updated_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    max_failures integer,
    max_backoff_hours integer,
    CONSTRAINT sources_type_check CHECK ((type = ANY (ARRAY['rss'::text, 'website'::text])))
);

CREATE TABLE public.tombstones (
    id uuid NOT NULL,
    source_id uuid NOT NULL,
    keys jsonb NOT NULL,
    dated_at timestamp(3) with time zone NOT NULL,
    first_seen_at timestamp(3) with time zone NOT NULL,
    unlisted_at timestamp(3) with time zone
);

CREATE TABLE public.webhooks (
    id uuid NOT NULL,
    podcast_id uuid,
    url text NOT NULL,
    "authorization" text,
    secret text NOT NULL,
    events text[] NOT NULL,
    include_backfill boolean NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    dropped integer DEFAULT 0 NOT NULL,
    last_error text,
    last_delivered_at timestamp(3) with time zone,
    next_attempt_at timestamp(3) with time zone,
    created_at timestamp(3) with time zone NOT NULL,
    updated_at timestamp(3) with time zone NOT NULL
);

ALTER TABLE ONLY public.mikro_orm_migrations ALTER COLUMN id SET DEFAULT nextval('public.mikro_orm_migrations_id_seq'::regclass);

INSERT INTO public.article_claims (article_id, digest_id) VALUES ('01a2abc6-2064-720f-a84e-8d8a8703bdc1', NULL);

INSERT INTO public.article_terms (article_id, updated_at, terms) VALUES ('01a2abc6-2064-720f-a84e-8d8a8703bdc1', '2026-12-25 05:56:59.442+00', '''about'':185 ''and'':14,17,28,31,42,45,56,59,74,77,88,91,102,105,116,119,134,137,148,151,162,165,176,179 ''calm'':12,26,40,54,72,86,100,114,132,146,160,174 ''delayed'':2,187 ''ferries'':18,32,46,60,78,92,106,120,138,152,166,180 ''ferry'':1,5,65,125,186 ''harbour'':9,23,37,51,69,83,97,111,129,143,157,171 ''is'':6,66,126 ''late'':7,67,127 ''office'':10,24,38,52,70,84,98,112,130,144,158,172 ''on'':20,34,48,62,80,94,108,122,140,154,168,182 ''reports'':11,25,39,53,71,85,99,113,131,145,159,173 ''run'':19,33,47,61,79,93,107,121,139,153,167,181 ''steady'':15,29,43,57,75,89,103,117,135,149,163,177 ''the'':4,8,22,36,50,64,68,82,96,110,124,128,142,156,170 ''time'':21,35,49,63,81,95,109,123,141,155,169,183 ''water'':13,27,41,55,73,87,101,115,133,147,161,175 ''winds'':16,30,44,58,76,90,104,118,136,150,164,178');
INSERT INTO public.article_terms (article_id, updated_at, terms) VALUES ('01a2abc6-259f-74e0-bc8c-11de21f783d3', '2026-12-25 05:56:59.423+00', '''and'':10,13,24,27,38,41,52,55,67,70,81,84,95,98,109,112,124,127,138,141,152,155,166,169,182,185,196,199,210,213,224,227,239,242,253,256,267,270,281,284,296,299,310,313,324,327,338,341 ''calm'':8,22,36,50,65,79,93,107,122,136,150,164,180,194,208,222,237,251,265,279,294,308,322,336 ''ferries'':14,28,42,56,71,85,99,113,128,142,156,170,186,200,214,228,243,257,271,285,300,314,328,342 ''harbour'':1,5,19,33,47,62,76,90,104,119,133,147,161,177,191,205,219,234,248,262,276,291,305,319,333 ''notices'':3,60,117,175,232,289 ''office'':6,20,34,48,63,77,91,105,120,134,148,162,178,192,206,220,235,249,263,277,292,306,320,334 ''on'':16,30,44,58,73,87,101,115,130,144,158,172,188,202,216,230,245,259,273,287,302,316,330,344 ''reports'':7,21,35,49,64,78,92,106,121,135,149,163,179,193,207,221,236,250,264,278,293,307,321,335 ''run'':15,29,43,57,72,86,100,114,129,143,157,171,187,201,215,229,244,258,272,286,301,315,329,343 ''steady'':11,25,39,53,68,82,96,110,125,139,153,167,183,197,211,225,240,254,268,282,297,311,325,339 ''the'':4,18,32,46,61,75,89,103,118,132,146,160,176,190,204,218,233,247,261,275,290,304,318,332 ''time'':17,31,45,59,74,88,102,116,131,145,159,173,189,203,217,231,246,260,274,288,303,317,331,345 ''water'':9,23,37,51,66,80,94,108,123,137,151,165,181,195,209,223,238,252,266,280,295,309,323,337 ''winds'':12,26,40,54,69,83,97,111,126,140,154,168,184,198,212,226,241,255,269,283,298,312,326,340');
INSERT INTO public.article_terms (article_id, updated_at, terms) VALUES ('01a2abc6-3990-7309-b6ab-256bacdeff86', '2026-12-25 05:57:04.528+00', '''a'':1,5,9 ''about'':4,8 ''one'':2,6,10');
INSERT INTO public.article_terms (article_id, updated_at, terms) VALUES ('01a2abc6-39ea-774c-bfc1-94f971bfa9c0', '2026-12-25 05:57:04.618+00', '''a'':1,5,9 ''about'':4,8 ''one'':2,6,10');
INSERT INTO public.article_terms (article_id, updated_at, terms) VALUES ('01a2abc6-4396-743b-bbc9-074dace3f150', '2026-12-25 05:57:07.094+00', '''about'':3,6 ''slow'':1,4,7');

INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position) VALUES ('01a2abc6-259f-74e0-bc8c-11de21f783d3', '01a2abc6-2478-77be-b245-a5198bd5cf40', NULL, '{"id": null, "body": "mOFYc66MomFc", "date": null, "link": null, "title": null, "content": "mOFYc66MomFc"}', NULL, 'http://127.1.0.3:39967/', 'Harbour', NULL, 'Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.', '<div><article><p>Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p><p>Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p><p>Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p></article></div>', 'Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.

Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.

Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.', '[]', '[]', NULL, '2026-12-25 05:56:59.423+00', '2026-12-25 05:56:59.423+00', '2026-12-25 05:56:59.423+00', true, NULL, 127814, NULL);
INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position) VALUES ('01a2abc6-2064-720f-a84e-8d8a8703bdc1', '01a2abc6-1fbb-75ba-832a-762e5fc2ffd0', '01a2abc6-1f74-7014-82cb-f2df45911b11', '{"id": "leWPKNeviPZD", "body": "sOdFdaInWFPB", "date": 1798178214, "link": "HlhQKGgO-FvX", "title": "BE_REsiKG2Nh", "content": "YENk2M1tsW_H"}', 'Ferry delayed', 'http://127.1.0.3:39967/story', 'Ferry delayed', NULL, 'About Ferry delayed', '<div><article><p>The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p><p>The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p><p>The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p></article></div>', 'The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.

The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.

The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.', '[]', '[]', '2026-12-25 05:56:54+00', '2026-12-25 05:56:54+00', '2026-12-25 05:56:58.083+00', '2026-12-25 05:56:59.442+00', true, 'done', 127796, 127816);
INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position) VALUES ('01a2abc6-3990-7309-b6ab-256bacdeff86', '01a2abc6-2978-742a-92e4-6e04a097f5b9', NULL, '{"id": "yq_bLQDCEjkA", "body": "7GQuuvgsMZ-j", "date": 1798178214, "link": "BZRHt6eIj_FI", "title": "bmTlKsJ-DEgz", "content": "sjqJI5-fDC93"}', 'a one', 'https://example.org/a%20one', 'a one', NULL, 'About a one', 'About a one', 'About a one', '[]', '[]', '2026-12-25 05:56:54+00', '2026-12-25 05:56:54+00', '2026-12-25 05:57:04.528+00', '2026-12-25 05:57:04.528+00', true, NULL, 127849, NULL);
INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position) VALUES ('01a2abc6-39ea-774c-bfc1-94f971bfa9c0', '01a2abc6-39a5-758b-93f9-c9ce5d48a90a', NULL, '{"id": "yq_bLQDCEjkA", "body": "7GQuuvgsMZ-j", "date": 1798178214, "link": "BZRHt6eIj_FI", "title": "bmTlKsJ-DEgz", "content": "sjqJI5-fDC93"}', 'a one', 'https://example.org/a%20one', 'a one', NULL, 'About a one', 'About a one', 'About a one', '[]', '[]', '2026-12-25 05:56:54+00', '2026-12-25 05:56:54+00', '2026-12-25 05:57:04.618+00', '2026-12-25 05:57:04.618+00', true, NULL, 127853, NULL);
INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position) VALUES ('01a2abc6-4396-743b-bbc9-074dace3f150', '01a2abc6-296d-7568-be03-be7b87379207', NULL, '{"id": "M9zsnORUI13N", "body": "0riaIWvy3Ny3", "date": 1798178214, "link": "_WKNjx--xHh9", "title": "M9zsnORUI13N", "content": "zomJddnzCZG1"}', 'Slow', 'https://example.org/Slow', 'Slow', NULL, 'About Slow', 'About Slow', 'About Slow', '[]', '[]', '2026-12-25 05:56:54+00', '2026-12-25 05:56:54+00', '2026-12-25 05:57:07.094+00', '2026-12-25 05:57:07.094+00', true, NULL, 127862, NULL);

INSERT INTO public.deletions ("position", id, source_id, podcast_id, tags, backfill, deleted_at) VALUES (127832, '01a2abc6-28c7-73ee-9105-de80225a87b2', '01a2abc6-2887-718c-9997-8485219b1d58', NULL, '{}', true, '2026-12-25 05:57:00.258+00');

INSERT INTO public.digests (id, podcast_id, status, error, trigger, consume, writer, text, article_ids, charges, created_at, finished_at) VALUES ('01a2abc6-446b-76ca-b821-d781a66fc763', '01a2abc6-1f74-7014-82cb-f2df45911b11', 'completed', NULL, 'request', true, 'llm', 'The ferry is late ([127\.1.0.3](http://127.1.0.3:39967/story)).
', '{01a2abc6-2064-720f-a84e-8d8a8703bdc1}', '{0,0.004}', '2026-12-25 05:57:07.308+00', '2026-12-25 05:57:08.594+00');
INSERT INTO public.digests (id, podcast_id, status, error, trigger, consume, writer, text, article_ids, charges, created_at, finished_at) VALUES ('01a2abc6-49a4-7148-9962-ed9480a6693c', '01a2abc6-1f74-7014-82cb-f2df45911b11', 'skipped', NULL, 'request', true, NULL, NULL, '{}', '{}', '2026-12-25 05:57:08.645+00', '2026-12-25 05:57:08.729+00');
INSERT INTO public.digests (id, podcast_id, status, error, trigger, consume, writer, text, article_ids, charges, created_at, finished_at) VALUES ('69ee0230-4bc6-4a55-80ab-befb0f86bef0', '01a2abc6-1f74-7014-82cb-f2df45911b11', 'skipped', NULL, 'schedule', true, NULL, NULL, '{}', '{}', '2026-12-25 05:57:10.896+00', '2026-12-25 05:57:10.981+00');

INSERT INTO public.errands (id, kind, host, source_id, article_id, preview_id, request_id, trigger, asked, rank, queued_at, not_before, retry_after, throttles, throttled_since, journey) VALUES ('9f7c8ec7-2653-48f1-930d-b501ae145f3a', 'poll', '127.1.0.6', '01a2abc6-39a5-758b-93f9-c9ce5d48a90a', NULL, NULL, '01a2abc6-3a17-758b-aa10-4483133977dc', 'refresh', 1, 1, '2026-12-25 05:57:04.664+00', NULL, NULL, 0, NULL, NULL);

INSERT INTO public.hosts (host, turn, leased_until, resting_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, attended_until, summoned_until) VALUES ('127.1.0.2', 10, NULL, '2026-12-25 05:57:00.348+00', '{"type": "rss", "guest": true, "sourceId": null, "pollDelaySeconds": null}', 200, 5, NULL, NULL, NULL, NULL, 0, 4, '2026-12-25 05:57:00.346+00', '{}', NULL, NULL);
INSERT INTO public.hosts (host, turn, leased_until, resting_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, attended_until, summoned_until) VALUES ('127.1.0.5', 2, NULL, '2026-12-25 05:57:04.531+00', '{"type": "rss", "guest": false, "sourceId": "01a2abc6-2978-742a-92e4-6e04a097f5b9", "pollDelaySeconds": null}', 200, 1, NULL, NULL, NULL, NULL, 0, 1, '2026-12-25 05:57:04.528+00', '{}', NULL, NULL);
INSERT INTO public.hosts (host, turn, leased_until, resting_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, attended_until, summoned_until) VALUES ('127.1.0.3', 6, NULL, '2026-12-25 05:56:59.445+00', '{"type": "website", "guest": true, "sourceId": "01a2abc6-1fbb-75ba-832a-762e5fc2ffd0", "pollDelaySeconds": 1}', 200, 0, NULL, NULL, NULL, NULL, 0, 2, '2026-12-25 05:56:59.442+00', '{}', NULL, NULL);
INSERT INTO public.hosts (host, turn, leased_until, resting_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, attended_until, summoned_until) VALUES ('127.1.0.6', 2, NULL, '2026-12-25 05:57:04.62+00', '{"type": "rss", "guest": false, "sourceId": "01a2abc6-39a5-758b-93f9-c9ce5d48a90a", "pollDelaySeconds": null}', 200, 1, 5, NULL, '2999-01-01 00:00:00+00', 'an operator paused the host', 0, 1, '2026-12-25 05:57:04.618+00', '{}', '2026-12-26 05:58:05.79+00', NULL);
INSERT INTO public.hosts (host, turn, leased_until, resting_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, attended_until, summoned_until) VALUES ('127.1.0.4', 2, NULL, '2026-12-25 05:57:07.097+00', '{"type": "rss", "guest": false, "sourceId": "01a2abc6-296d-7568-be03-be7b87379207", "pollDelaySeconds": null}', 200, 0, NULL, NULL, NULL, NULL, 0, 1, '2026-12-25 05:57:07.094+00', '{}', NULL, NULL);

INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (1, '001-polling', '2026-12-25 05:56:56.550246+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (2, '002-overrides', '2026-12-25 05:56:56.550246+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (3, '003-changes-and-search', '2026-12-25 05:56:56.550246+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (4, '004-webhooks', '2026-12-25 05:56:56.550246+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (5, '005-digests', '2026-12-25 05:56:56.550246+00');

INSERT INTO public.podcasts (id, name, topic, language, instructions, target_words, max_llm_cost_cents, created_at, updated_at, max_article_age_days, cron, timezone, feed_token) VALUES ('01a2abc6-1f74-7014-82cb-f2df45911b11', 'Harbour', 'ferries', NULL, NULL, 80, NULL, '2026-12-25 05:56:57.846+00', '2026-12-25 05:57:08.799+00', 36500, '0 7 1 1 *', 'Europe/Oslo', '0b8d2c2774fd43aaa04f154c4b528321a578473b619c4f2183b1be8ed2505662');

INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms) VALUES ('01a2abc6-1fbb-75ba-832a-762e5fc2ffd0', 1, 1, 'create', 'ok', 200, 1, 0, NULL, NULL, '2026-12-25 05:56:58.015+00', 68);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms) VALUES ('01a2abc6-1fbb-75ba-832a-762e5fc2ffd0', 2, 2, 'refresh', 'ok', 200, 0, 0, NULL, NULL, '2026-12-25 05:56:59.096+00', 2);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms) VALUES ('01a2abc6-2478-77be-b245-a5198bd5cf40', 1, 1, 'create', 'ok', 200, 1, 0, NULL, NULL, '2026-12-25 05:56:59.297+00', 126);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms) VALUES ('01a2abc6-25d1-703b-a35e-a95ab9aba1a4', 1, 1, 'create', 'failed', 404, 0, 0, 'the server answered HTTP 404 Not Found', NULL, '2026-12-25 05:57:00.104+00', 7);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms) VALUES ('01a2abc6-2978-742a-92e4-6e04a097f5b9', 1, 1, 'refresh', 'ok', 200, 1, 0, NULL, NULL, '2026-12-25 05:57:04.521+00', 7);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms) VALUES ('01a2abc6-39a5-758b-93f9-c9ce5d48a90a', 1, 1, 'create', 'ok', 200, 1, 0, NULL, NULL, '2026-12-25 05:57:04.612+00', 6);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms) VALUES ('01a2abc6-296d-7568-be03-be7b87379207', 1, 1, 'schedule', 'ok', 200, 1, 0, NULL, NULL, '2026-12-25 05:57:01.085+00', 6009);

INSERT INTO public.robots_files (hostname, origin, body, fetched_at) VALUES ('127.1.0.3', 'http://127.1.0.3:39967', '', '2026-12-25 05:56:58.276+00');

INSERT INTO public.service_state (id, cursor_secret, applied_settings, last_cleanup, position_offset, purged_position, indexed_position, indexed_id) VALUES (true, 'ca0bc063-8349-41d6-941d-c302a57dcd24b8fb98ed-a586-423f-bde7-0c2205eb239b', '{"rows": {"groups": [], "maxFailures": 15, "jitterPercent": 10, "honorCacheHints": true, "intervalMinutes": 60, "maxBackoffHours": 24, "adaptiveInterval": false, "maxIntervalHours": 24, "probeDisabledDays": 7}, "delays": {"hosts": {}, "delayByType": {"rss": null, "website": null}}, "windows": {"maxArticleAgeDays": 7, "plainFeedRetentionDays": null}}', '{"deleted": {"hosts": 0, "digests": 0, "articles": 0, "deletions": 0, "tombstones": 0}, "startedAt": "2026-12-25T05:57:10.879Z", "finishedAt": "2026-12-25T05:57:10.934Z"}', 0, 0, 127862, '01a2abc6-4396-743b-bbc9-074dace3f150');

INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours) VALUES ('01a2abc6-1fbb-75ba-832a-762e5fc2ffd0', '01a2abc6-1f74-7014-82cb-f2df45911b11', 'http://127.1.0.2:45835/a', 'rss', '127.1.0.2', NULL, '{news,港}', true, 1000000000, 1, '{"X-Token": "example"}', NULL, NULL, NULL, NULL, NULL, NULL, true, false, 1, '{"link": null, "title": "Test feed", "feedType": "rss", "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.2:45835/a", "etag": "\"1\"", "lastModified": null}', '9IpixISR_WXiX2Igtqh2CK3rBjf8dHRs8trYfYchM1k', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 2, 1, 0.7048286039718827, '2026-12-25 05:56:59.098+00', '2026-12-25 05:56:59.098+00', '4062-04-26 02:57:22.93+00', 0, NULL, NULL, NULL, NULL, '2026-12-25 05:56:57.914+00', '2026-12-25 05:56:57.914+00', NULL, NULL);
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours) VALUES ('01a2abc6-2478-77be-b245-a5198bd5cf40', NULL, 'http://127.1.0.3:39967/', 'website', '127.1.0.3', NULL, '{}', true, 1000000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, '{"link": "http://127.1.0.3:39967/", "title": "Harbour", "feedType": null, "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.3:39967/", "etag": null, "lastModified": null}', 'CjHQuUPOetQCEsKAf1H-KhYD1y2f_xeDZBFm4Ghsi00', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 1, 0, 0.7031452470719148, '2026-12-25 05:56:59.423+00', '2026-12-25 05:56:59.423+00', '4061-12-30 05:21:41.855+00', 0, NULL, NULL, NULL, NULL, '2026-12-25 05:56:59.128+00', '2026-12-25 05:56:59.128+00', NULL, NULL);
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours) VALUES ('01a2abc6-25d1-703b-a35e-a95ab9aba1a4', NULL, 'http://127.1.0.2:45835/missing', 'rss', '127.1.0.2', NULL, '{}', false, 1000000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, true, 1, 0, 0.46575022474051364, '2026-12-25 05:57:00.111+00', NULL, '4016-11-10 10:59:28.555+00', 1, 'permanent', 'the server answered HTTP 404 Not Found', 'failures', '1 failure: the server answered HTTP 404 Not Found', '2026-12-25 05:56:59.472+00', '2026-12-25 05:56:59.472+00', 0, 3);
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours) VALUES ('01a2abc6-2978-742a-92e4-6e04a097f5b9', NULL, 'http://127.1.0.5:43165/a', 'rss', '127.1.0.5', NULL, '{}', true, 1000000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, '{"link": null, "title": "Test feed", "feedType": "rss", "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.5:43165/a", "etag": null, "lastModified": null}', '8t7oB0ngD1zQUVkVWObm-YgD46j2z2p_eNaxZeUuU2g', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 1, 0, 0.9181451417513922, '2026-12-25 05:57:04.528+00', '2026-12-25 05:57:04.528+00', '4102-11-16 18:31:15.037+00', 0, NULL, NULL, NULL, NULL, '2026-12-25 05:57:00.408+00', '2026-12-25 05:57:00.408+00', NULL, NULL);
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours) VALUES ('01a2abc6-39a5-758b-93f9-c9ce5d48a90a', NULL, 'http://127.1.0.6:37371/a', 'rss', '127.1.0.6', NULL, '{}', true, 1000000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, '{"link": null, "title": "Test feed", "feedType": "rss", "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.6:37371/a", "etag": null, "lastModified": null}', '8t7oB0ngD1zQUVkVWObm-YgD46j2z2p_eNaxZeUuU2g', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 1, 0, 0.4137578674048785, '2026-12-25 05:57:04.618+00', '2026-12-25 05:57:04.618+00', '4006-12-22 21:03:49.048+00', 0, NULL, NULL, NULL, NULL, '2026-12-25 05:57:04.549+00', '2026-12-25 05:57:04.549+00', NULL, NULL);
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours) VALUES ('01a2abc6-296d-7568-be03-be7b87379207', NULL, 'http://127.1.0.4:39791/a', 'rss', '127.1.0.4', NULL, '{}', true, 1000000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, '{"link": null, "title": "Test feed", "feedType": "rss", "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.4:39791/a", "etag": null, "lastModified": null}', 'VDZse2-xvRg01tsLnaDA0j19edRlXSec9VjB-YPs-SI', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 1, 0, 0.8119534613723096, '2026-12-25 05:57:07.094+00', '2026-12-25 05:57:07.094+00', '4082-09-07 08:23:15.328+00', 0, NULL, NULL, NULL, NULL, '2026-12-25 05:57:00.397+00', '2026-12-25 05:57:00.397+00', NULL, NULL);

INSERT INTO public.webhooks (id, podcast_id, url, "authorization", secret, events, include_backfill, failures, dropped, last_error, last_delivered_at, next_attempt_at, created_at, updated_at) VALUES ('01a2abc6-1f93-739c-89b4-a6e2da25ee40', '01a2abc6-1f74-7014-82cb-f2df45911b11', 'http://127.1.0.7:39013/hook', NULL, 'whsec_tRumHIvQT2wcC9tLjDa0p3yRTaeiD6J/qviGkdvbP94=', '{article.created,article.updated,source.disabled,host.paused,digest.completed,digest.skipped,digest.failed}', true, 0, 0, NULL, '2026-12-25 05:57:11.018+00', NULL, '2026-12-25 05:56:57.874+00', '2026-12-25 05:56:57.874+00');

SELECT pg_catalog.setval('public.deliveries_number_seq', 5, true);

SELECT pg_catalog.setval('public.mikro_orm_migrations_id_seq', 5, true);

ALTER TABLE ONLY public.article_claims
    ADD CONSTRAINT article_claims_pkey PRIMARY KEY (article_id);

ALTER TABLE ONLY public.article_terms
    ADD CONSTRAINT article_terms_pkey PRIMARY KEY (article_id);

ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.deletions
    ADD CONSTRAINT deletions_pkey PRIMARY KEY ("position", id);

ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (number);

ALTER TABLE ONLY public.digests
    ADD CONSTRAINT digests_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.errands
    ADD CONSTRAINT errands_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_pkey PRIMARY KEY (host);

ALTER TABLE ONLY public.mikro_orm_migrations
    ADD CONSTRAINT mikro_orm_migrations_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.podcasts
    ADD CONSTRAINT podcasts_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.polls
    ADD CONSTRAINT polls_pkey PRIMARY KEY (source_id, slot);

ALTER TABLE ONLY public.previews
    ADD CONSTRAINT previews_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.robots_files
    ADD CONSTRAINT robots_files_pkey PRIMARY KEY (hostname, origin);

ALTER TABLE ONLY public.service_state
    ADD CONSTRAINT service_state_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.tombstones
    ADD CONSTRAINT tombstones_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);

CREATE INDEX article_claims_open ON public.article_claims USING btree (digest_id) WHERE (digest_id IS NOT NULL);

CREATE INDEX article_terms_search ON public.article_terms USING gin (terms);

CREATE INDEX articles_created ON public.articles USING btree (created_position, id);

CREATE INDEX articles_first_seen ON public.articles USING btree (first_seen_at);

CREATE INDEX articles_newest ON public.articles USING btree (dated_at, id);

CREATE INDEX articles_of_podcast ON public.articles USING btree (podcast_id, dated_at, id) WHERE (podcast_id IS NOT NULL);

CREATE INDEX articles_of_source ON public.articles USING btree (source_id, dated_at, id) INCLUDE (keys, first_seen_at);

CREATE INDEX articles_updated ON public.articles USING btree (updated_position, id) WHERE (updated_position IS NOT NULL);

CREATE INDEX deliveries_line ON public.deliveries USING btree (webhook_id, number);

CREATE INDEX digests_finished ON public.digests USING btree (finished_at);

CREATE INDEX digests_of_podcast ON public.digests USING btree (podcast_id, created_at, id);

CREATE INDEX digests_pending ON public.digests USING btree (created_at) WHERE (status = 'pending'::text);

CREATE UNIQUE INDEX errands_article ON public.errands USING btree (article_id) WHERE (article_id IS NOT NULL);

CREATE INDEX errands_line ON public.errands USING btree (host, rank, queued_at);

CREATE UNIQUE INDEX errands_poll ON public.errands USING btree (source_id) WHERE (kind = 'poll'::text);

CREATE INDEX errands_preview ON public.errands USING btree (preview_id) WHERE (preview_id IS NOT NULL);

CREATE INDEX errands_request ON public.errands USING btree (request_id, host) WHERE (request_id IS NOT NULL);

CREATE INDEX errands_source ON public.errands USING btree (source_id);

CREATE INDEX hosts_summoned ON public.hosts USING btree (summoned_until) WHERE (summoned_until IS NOT NULL);

CREATE INDEX sources_due ON public.sources USING btree (next_poll_at) INCLUDE (host) WHERE (next_poll_at IS NOT NULL);

CREATE INDEX sources_line ON public.sources USING btree (host, next_poll_at);

CREATE INDEX sources_podcast ON public.sources USING btree (podcast_id, id) WHERE (podcast_id IS NOT NULL);

CREATE INDEX sources_tags ON public.sources USING gin (tags) WHERE (tags <> '{}'::text[]);

CREATE INDEX sources_unscheduled ON public.sources USING btree (id) WHERE ((host IS NULL) OR (enabled AND (next_poll_at IS NULL)));

CREATE UNIQUE INDEX sources_url ON public.sources USING btree (md5(url), podcast_id) NULLS NOT DISTINCT;

CREATE INDEX tombstones_of_source ON public.tombstones USING btree (source_id);

CREATE INDEX tombstones_unlisted ON public.tombstones USING btree (unlisted_at) WHERE (unlisted_at IS NOT NULL);

ALTER TABLE ONLY public.article_claims
    ADD CONSTRAINT article_claims_article_id_fkey FOREIGN KEY (article_id) REFERENCES public.articles(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.article_claims
    ADD CONSTRAINT article_claims_digest_id_fkey FOREIGN KEY (digest_id) REFERENCES public.digests(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.article_terms
    ADD CONSTRAINT article_terms_article_id_fkey FOREIGN KEY (article_id) REFERENCES public.articles(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.sources(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_webhook_id_fkey FOREIGN KEY (webhook_id) REFERENCES public.webhooks(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.digests
    ADD CONSTRAINT digests_podcast_id_fkey FOREIGN KEY (podcast_id) REFERENCES public.podcasts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.errands
    ADD CONSTRAINT errands_article_id_fkey FOREIGN KEY (article_id) REFERENCES public.articles(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.errands
    ADD CONSTRAINT errands_preview_id_fkey FOREIGN KEY (preview_id) REFERENCES public.previews(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.errands
    ADD CONSTRAINT errands_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.sources(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.polls
    ADD CONSTRAINT polls_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.sources(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.sources
    ADD CONSTRAINT sources_podcast_id_fkey FOREIGN KEY (podcast_id) REFERENCES public.podcasts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.tombstones
    ADD CONSTRAINT tombstones_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.sources(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_podcast_id_fkey FOREIGN KEY (podcast_id) REFERENCES public.podcasts(id) ON DELETE CASCADE;

