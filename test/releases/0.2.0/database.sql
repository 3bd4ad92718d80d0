

CREATE TABLE public.article_claims (
    article_id uuid NOT NULL,
    digest_id uuid
);

CREATE TABLE public.article_terms (
    article_id uuid NOT NULL,
    updated_at timestamp(3) with time zone NOT NULL,
    terms tsvector NOT NULL,
    term_sequence text,
    outdated text DEFAULT 'format'::text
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
    updated_position bigint,
    duration_seconds double precision,
    image_url text,
    transcripts jsonb DEFAULT '[]'::jsonb NOT NULL,
    change jsonb,
    copy_of uuid
);
ALTER TABLE ONLY public.articles ALTER COLUMN summary SET COMPRESSION lz4;
ALTER TABLE ONLY public.articles ALTER COLUMN content_html SET COMPRESSION lz4;
ALTER TABLE ONLY public.articles ALTER COLUMN content_text SET COMPRESSION lz4;

CREATE TABLE public.audio_chunks (
    digest_id uuid NOT NULL,
    first_byte integer NOT NULL,
    mp3 bytea NOT NULL
);
ALTER TABLE ONLY public.audio_chunks ALTER COLUMN mp3 SET STORAGE EXTERNAL;

CREATE TABLE public.copy_keys (
    key integer NOT NULL,
    scope uuid NOT NULL,
    "position" integer NOT NULL,
    article_id uuid NOT NULL
);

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
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    refusal text,
    checked_revision integer DEFAULT '-1'::integer NOT NULL,
    article_id uuid,
    first_copy_id uuid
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
    finished_at timestamp(3) with time zone,
    stories jsonb DEFAULT '[]'::jsonb NOT NULL,
    choice jsonb,
    html text,
    script text,
    audio jsonb
);

CREATE TABLE public.failed_events (
    number bigint NOT NULL,
    id uuid NOT NULL,
    webhook_id uuid NOT NULL,
    body text NOT NULL,
    error text NOT NULL,
    failed_at timestamp(3) with time zone DEFAULT now() NOT NULL
);

CREATE TABLE public.hosts (
    host text NOT NULL COLLATE pg_catalog."C",
    lease_token integer DEFAULT 0 NOT NULL,
    leased_until timestamp(3) with time zone,
    cooldown_since timestamp(3) with time zone,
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
    claimed_until timestamp(3) with time zone,
    dispatched_until timestamp(3) with time zone,
    crawl_delay_seconds double precision,
    next_page_at timestamp(3) with time zone,
    full_text_went_last boolean DEFAULT false NOT NULL,
    batch_id text
)
WITH (fillfactor='70');

CREATE TABLE public.jobs (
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
    continuation jsonb,
    force boolean DEFAULT false NOT NULL
);

CREATE TABLE public.keys (
    id uuid NOT NULL,
    name text NOT NULL,
    podcast_id uuid,
    hash text NOT NULL,
    created_at timestamp(3) with time zone NOT NULL,
    last_used_at timestamp(3) with time zone
);

CREATE TABLE public.listed_rows (
    source_id uuid NOT NULL,
    listed jsonb NOT NULL
);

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
    feed_token text DEFAULT replace(((gen_random_uuid())::text || (gen_random_uuid())::text), '-'::text, ''::text) NOT NULL,
    filter text,
    audio boolean DEFAULT false NOT NULL,
    image_url text
);

CREATE TABLE public.poll_counts (
    hour timestamp with time zone NOT NULL,
    podcast_id uuid,
    backend_pid integer NOT NULL,
    polls integer NOT NULL,
    failed_polls integer NOT NULL,
    new_articles integer NOT NULL
)
WITH (fillfactor='50');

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
    duration_ms integer NOT NULL,
    filtered_articles integer DEFAULT 0 NOT NULL
);

CREATE TABLE public.previews (
    id uuid NOT NULL,
    fetch_spec jsonb NOT NULL,
    result jsonb,
    created_at timestamp(3) with time zone DEFAULT now() NOT NULL
);

CREATE TABLE public.robots_files (
    hostname text NOT NULL,
    origin text NOT NULL,
    body text NOT NULL,
    fetched_at timestamp(3) with time zone NOT NULL
);

CREATE TABLE public.sent_copies (
    webhook_id uuid NOT NULL,
    first_copy_id uuid NOT NULL,
    article_id uuid NOT NULL,
    sent_at timestamp(3) with time zone DEFAULT now() NOT NULL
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
    network_down_since timestamp(3) with time zone,
    next_probe_at timestamp(3) with time zone,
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
    subscription_id uuid,
    hub_trust text,
    full_text_selector text,
    ignore_text text[] DEFAULT '{}'::text[] NOT NULL,
    allow_empty boolean DEFAULT false NOT NULL,
    previous_urls text[] DEFAULT '{}'::text[] NOT NULL,
    announced_move jsonb,
    last_read_at timestamp(3) with time zone,
    filter text,
    failure_cause text,
    throttled boolean DEFAULT false NOT NULL,
    article_times bigint[] DEFAULT '{}'::bigint[] NOT NULL,
    last_article_at timestamp(3) with time zone,
    silent_at timestamp(3) with time zone,
    CONSTRAINT sources_type_check CHECK ((type = ANY (ARRAY['rss'::text, 'website'::text])))
);

CREATE TABLE public.subscriptions (
    id uuid NOT NULL,
    hub text NOT NULL,
    topic text NOT NULL,
    token text DEFAULT replace(((gen_random_uuid())::text || (gen_random_uuid())::text), '-'::text, ''::text) NOT NULL,
    secret text DEFAULT replace(((gen_random_uuid())::text || (gen_random_uuid())::text), '-'::text, ''::text) NOT NULL,
    public_url text,
    redirected_hub text,
    requested_mode text,
    tries integer DEFAULT 0 NOT NULL,
    next_request_at timestamp(3) with time zone DEFAULT now() NOT NULL,
    lease_ends_at timestamp(3) with time zone,
    denied boolean DEFAULT false NOT NULL,
    last_error text,
    last_push_at timestamp(3) with time zone,
    push_is_waiting boolean DEFAULT false NOT NULL,
    push_polled_at timestamp(3) with time zone
);

CREATE TABLE public.tombstones (
    id uuid NOT NULL,
    source_id uuid NOT NULL,
    keys jsonb NOT NULL,
    dated_at timestamp(3) with time zone NOT NULL,
    first_seen_at timestamp(3) with time zone NOT NULL,
    unlisted_at timestamp(3) with time zone,
    filtered_by text,
    version jsonb
);

CREATE TABLE public.unanswered_sources (
    source_id uuid NOT NULL,
    host text NOT NULL COLLATE pg_catalog."C",
    was_healthy boolean NOT NULL,
    earlier_health jsonb NOT NULL,
    recorded_at timestamp(3) with time zone DEFAULT now() NOT NULL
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
    updated_at timestamp(3) with time zone NOT NULL,
    disabled_at timestamp(3) with time zone,
    skip_refused boolean DEFAULT false NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    lease_token bigint DEFAULT 0 NOT NULL,
    leased_until timestamp(3) with time zone,
    format text DEFAULT 'standard'::text NOT NULL,
    headers jsonb,
    filter text,
    tag text,
    include_copies boolean DEFAULT true NOT NULL,
    include_trials boolean DEFAULT true NOT NULL
);

ALTER TABLE ONLY public.mikro_orm_migrations ALTER COLUMN id SET DEFAULT nextval('public.mikro_orm_migrations_id_seq'::regclass);

INSERT INTO public.article_claims (article_id, digest_id) VALUES ('01a2c24a-a152-758a-ab7c-c3c15d1f1205', NULL);

INSERT INTO public.article_terms (article_id, updated_at, terms, term_sequence, outdated) VALUES ('01a2c24a-a152-758a-ab7c-c3c15d1f1205', '2026-12-29 14:53:22.186+00', '''/.0.'' ''//12'' ''/4:3'' ''/7.1'' ''/7/s'' ''/900'' ''/htt'' ''/p:/'' ''/tor'' ''/y'' ''=delayed'':190 ''=ferry'':189 ''about'':185 ''and'':14,17,28,31,42,45,56,59,74,77,88,91,102,105,116,119,134,137,148,151,162,165,176,179 ''calm'':12,26,40,54,72,86,100,114,132,146,160,174 ''delayed'':2,187 ''ferries'':18,32,46,60,78,92,106,120,138,152,166,180 ''ferry'':1,5,65,125,186 ''harbour'':9,23,37,51,69,83,97,111,129,143,157,171 ''is'':6,66,126 ''late'':7,67,127 ''office'':10,24,38,52,70,84,98,112,130,144,158,172 ''on'':20,34,48,62,80,94,108,122,140,154,168,182 ''reports'':11,25,39,53,71,85,99,113,131,145,159,173 ''run'':19,33,47,61,79,93,107,121,139,153,167,181 ''steady'':15,29,43,57,75,89,103,117,135,149,163,177 ''the'':4,8,22,36,50,64,68,82,96,110,124,128,142,156,170 ''time'':21,35,49,63,81,95,109,123,141,155,169,183 ''water'':13,27,41,55,73,87,101,115,133,147,161,175 ''winds'':16,30,44,58,76,90,104,118,136,150,164,178', NULL, NULL);
INSERT INTO public.article_terms (article_id, updated_at, terms, term_sequence, outdated) VALUES ('01a2c24a-a734-7456-ae10-d3a71bce9a81', '2026-12-29 14:53:22.105+00', '''/.0.'' ''//12'' ''/4:3'' ''/7.1'' ''/7/'' ''/900'' ''/htt'' ''/p:/'' ''=harbour'':347 ''and'':10,13,24,27,38,41,52,55,67,70,81,84,95,98,109,112,124,127,138,141,152,155,166,169,182,185,196,199,210,213,224,227,239,242,253,256,267,270,281,284,296,299,310,313,324,327,338,341 ''calm'':8,22,36,50,65,79,93,107,122,136,150,164,180,194,208,222,237,251,265,279,294,308,322,336 ''ferries'':14,28,42,56,71,85,99,113,128,142,156,170,186,200,214,228,243,257,271,285,300,314,328,342 ''harbour'':1,5,19,33,47,62,76,90,104,119,133,147,161,177,191,205,219,234,248,262,276,291,305,319,333 ''notices'':3,60,117,175,232,289 ''office'':6,20,34,48,63,77,91,105,120,134,148,162,178,192,206,220,235,249,263,277,292,306,320,334 ''on'':16,30,44,58,73,87,101,115,130,144,158,172,188,202,216,230,245,259,273,287,302,316,330,344 ''reports'':7,21,35,49,64,78,92,106,121,135,149,163,179,193,207,221,236,250,264,278,293,307,321,335 ''run'':15,29,43,57,72,86,100,114,129,143,157,171,187,201,215,229,244,258,272,286,301,315,329,343 ''steady'':11,25,39,53,68,82,96,110,125,139,153,167,183,197,211,225,240,254,268,282,297,311,325,339 ''the'':4,18,32,46,61,75,89,103,118,132,146,160,176,190,204,218,233,247,261,275,290,304,318,332 ''time'':17,31,45,59,74,88,102,116,131,145,159,173,189,203,217,231,246,260,274,288,303,317,331,345 ''water'':9,23,37,51,66,80,94,108,123,137,151,165,181,195,209,223,238,252,266,280,295,309,323,337 ''winds'':12,26,40,54,69,83,97,111,126,140,154,168,184,198,212,226,241,255,269,283,298,312,326,340', NULL, NULL);
INSERT INTO public.article_terms (article_id, updated_at, terms, term_sequence, outdated) VALUES ('01a2c24a-ac32-772c-b4a5-39c3a9dfc248', '2026-12-29 14:53:23.388+00', '''/.ex'' ''///n'' ''/amp'' ''/ews'' ''/htt'' ''/l'' ''/le/'' ''/ps:'' ''/wal'' ''=harbour'':22 ''=is'':24 ''=mended'':25 ''=the'':21 ''=wall'':23 ''about'':7,14 ''harbour'':2,9,16 ''is'':4,11,18 ''mended'':5,12,19 ''the'':1,8,15 ''wall'':3,10,17', NULL, NULL);
INSERT INTO public.article_terms (article_id, updated_at, terms, term_sequence, outdated) VALUES ('01a2c24a-ac76-773d-ba7c-edc41e7278cf', '2026-12-29 14:53:23.45+00', '''/.ex'' ''///n'' ''/amp'' ''/ews'' ''/htt'' ''/l'' ''/le/'' ''/ps:'' ''/wal'' ''=harbour'':22 ''=is'':24 ''=mended'':25 ''=the'':21 ''=wall'':23 ''about'':7,14 ''harbour'':2,9,16 ''is'':4,11,18 ''mended'':5,12,19 ''the'':1,8,15 ''wall'':3,10,17', NULL, NULL);
INSERT INTO public.article_terms (article_id, updated_at, terms, term_sequence, outdated) VALUES ('01a2c24a-acae-7441-818c-3b4d4d93ed55', '2026-12-29 14:53:23.506+00', '''/.ex'' ''///n'' ''/amp'' ''/ews'' ''/htt'' ''/l'' ''/le/'' ''/ps:'' ''/wal'' ''=harbour'':22 ''=is'':24 ''=mended'':25 ''=the'':21 ''=wall'':23 ''about'':7,14 ''harbour'':2,9,16 ''is'':4,11,18 ''mended'':5,12,19 ''the'':1,8,15 ''wall'':3,10,17', NULL, NULL);
INSERT INTO public.article_terms (article_id, updated_at, terms, term_sequence, outdated) VALUES ('01a2c24a-ad2c-702a-8a67-1434bda00f3a', '2026-12-29 14:53:23.643+00', '''/%20'' ''/.or'' ''///e'' ''/g/b'' ''/htt'' ''/one'' ''/ple'' ''/ps:'' ''/xam'' ''=b'':12 ''=one'':13 ''about'':4,8 ''b'':1,5,9 ''one'':2,6,10', NULL, NULL);
INSERT INTO public.article_terms (article_id, updated_at, terms, term_sequence, outdated) VALUES ('01a2c24a-ae52-766a-b4cc-29dafd7108f5', '2026-12-29 14:53:23.926+00', '''/.ex'' ''///n'' ''/amp'' ''/ews'' ''/htt'' ''/l'' ''/le/'' ''/ps:'' ''/wal'' ''=harbour'':22 ''=is'':24 ''=mended'':25 ''=the'':21 ''=wall'':23 ''about'':7,14 ''harbour'':2,9,16 ''is'':4,11,18 ''mended'':5,12,19 ''the'':1,8,15 ''wall'':3,10,17', NULL, NULL);
INSERT INTO public.article_terms (article_id, updated_at, terms, term_sequence, outdated) VALUES ('01a2c24a-b871-741c-b5df-cd2769c0f572', '2026-12-29 14:53:26.516+00', '''/.or'' ''///e'' ''/ed'' ''/g/p'' ''/htt'' ''/ple'' ''/ps:'' ''/ush'' ''/xam'' ''=pushed'':9 ''about'':3,6 ''pushed'':1,4,7', NULL, NULL);
INSERT INTO public.article_terms (article_id, updated_at, terms, term_sequence, outdated) VALUES ('01a2c24a-d006-7479-b216-de5444220886', '2026-12-29 14:53:32.553+00', '''/%20'' ''/.or'' ''///e'' ''/g/a'' ''/htt'' ''/one'' ''/ple'' ''/ps:'' ''/xam'' ''=a'':12 ''=one'':13 ''a'':1,5,9 ''about'':4,8 ''one'':2,6,10', NULL, NULL);
INSERT INTO public.article_terms (article_id, updated_at, terms, term_sequence, outdated) VALUES ('01a2c24a-d0a8-70bc-afb8-c2d42111b5fc', '2026-12-29 14:53:32.715+00', '''/%20'' ''/.or'' ''///e'' ''/g/a'' ''/htt'' ''/one'' ''/ple'' ''/ps:'' ''/xam'' ''=a'':12 ''=one'':13 ''a'':1,5,9 ''about'':4,8 ''one'':2,6,10', NULL, NULL);
INSERT INTO public.article_terms (article_id, updated_at, terms, term_sequence, outdated) VALUES ('01a2c24a-db5c-7729-a349-746c72cec842', '2026-12-29 14:53:35.455+00', '''/.or'' ''///e'' ''/g/s'' ''/htt'' ''/low'' ''/ple'' ''/ps:'' ''/xam'' ''=slow'':9 ''about'':3,6 ''slow'':1,4,7', NULL, NULL);

INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position, duration_seconds, image_url, transcripts, change, copy_of) VALUES ('01a2c24a-a734-7456-ae10-d3a71bce9a81', '01a2c24a-a5a9-73f8-97c9-61c2501f59f0', NULL, '{"id": null, "body": "mOFYc66MomFc", "date": null, "link": null, "exact": "mOFYc66MomFc", "title": null, "content": "mOFYc66MomFc", "watched": "mOFYc66MomFc"}', NULL, 'http://127.1.0.4:39007/', 'Harbour', NULL, 'Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.', '<div><article><p>Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p><p>Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p><p>Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p></article></div>', 'Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.

Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.

Notices. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.', '[]', '[]', NULL, '2026-12-29 14:53:22.105+00', '2026-12-29 14:53:22.105+00', '2026-12-29 14:53:22.105+00', true, NULL, 1026, NULL, NULL, NULL, '[]', NULL, NULL);
INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position, duration_seconds, image_url, transcripts, change, copy_of) VALUES ('01a2c24a-a152-758a-ab7c-c3c15d1f1205', '01a2c24a-a096-71d8-bffb-39013320b968', '01a2c24a-a004-7123-becf-09b862c92c47', '{"id": "leWPKNeviPZD", "body": "sOdFdaInWFPB", "date": 1798555996, "link": "jv7IJFVNuZO0", "title": "BE_REsiKG2Nh", "content": "YENk2M1tsW_H"}', 'Ferry delayed', 'http://127.1.0.4:39007/story', 'Ferry delayed', NULL, 'About Ferry delayed', '<div><article><p>The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p><p>The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p><p>The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p></article></div>', 'The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.

The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.

The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.', '[]', '[]', '2026-12-29 14:53:16+00', '2026-12-29 14:53:16+00', '2026-12-29 14:53:20.6+00', '2026-12-29 14:53:22.186+00', true, 'done', 1002, 1028, NULL, NULL, '[]', NULL, NULL);
INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position, duration_seconds, image_url, transcripts, change, copy_of) VALUES ('01a2c24a-ac32-772c-b4a5-39c3a9dfc248', '01a2c24a-ab62-71ed-9d74-653ad2ba9843', NULL, '{"id": "vQkqNG2rsntg", "body": "YkF3P_upksmx", "date": 1798555996, "link": "Q9j9y23JRw3R", "title": "Or0JFHleD03U", "content": "AVWKGe_iXC5t"}', 'The harbour wall is mended', 'https://news.example/wall', 'The harbour wall is mended', NULL, 'About The harbour wall is mended', 'About The harbour wall is mended', 'About The harbour wall is mended', '[]', '[]', '2026-12-29 14:53:16+00', '2026-12-29 14:53:16+00', '2026-12-29 14:53:23.388+00', '2026-12-29 14:53:23.388+00', true, NULL, 1066, NULL, NULL, NULL, '[]', NULL, NULL);
INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position, duration_seconds, image_url, transcripts, change, copy_of) VALUES ('01a2c24a-ac76-773d-ba7c-edc41e7278cf', '01a2c24a-ab65-717a-b854-6c07968a8b29', NULL, '{"id": "vQkqNG2rsntg", "body": "YkF3P_upksmx", "date": 1798555996, "link": "Q9j9y23JRw3R", "title": "Or0JFHleD03U", "content": "AVWKGe_iXC5t"}', 'The harbour wall is mended', 'https://news.example/wall', 'The harbour wall is mended', NULL, 'About The harbour wall is mended', 'About The harbour wall is mended', 'About The harbour wall is mended', '[]', '[]', '2026-12-29 14:53:16+00', '2026-12-29 14:53:16+00', '2026-12-29 14:53:23.45+00', '2026-12-29 14:53:23.45+00', true, NULL, 1068, NULL, NULL, NULL, '[]', NULL, '01a2c24a-ac32-772c-b4a5-39c3a9dfc248');
INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position, duration_seconds, image_url, transcripts, change, copy_of) VALUES ('01a2c24a-acae-7441-818c-3b4d4d93ed55', '01a2c24a-ab6d-7431-921b-18f44ca387c4', NULL, '{"id": "vQkqNG2rsntg", "body": "YkF3P_upksmx", "date": 1798555996, "link": "Q9j9y23JRw3R", "title": "Or0JFHleD03U", "content": "AVWKGe_iXC5t"}', 'The harbour wall is mended', 'https://news.example/wall', 'The harbour wall is mended', NULL, 'About The harbour wall is mended', 'About The harbour wall is mended', 'About The harbour wall is mended', '[]', '[]', '2026-12-29 14:53:16+00', '2026-12-29 14:53:16+00', '2026-12-29 14:53:23.506+00', '2026-12-29 14:53:23.506+00', true, NULL, 1070, NULL, NULL, NULL, '[]', NULL, '01a2c24a-ac32-772c-b4a5-39c3a9dfc248');
INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position, duration_seconds, image_url, transcripts, change, copy_of) VALUES ('01a2c24a-ad2c-702a-8a67-1434bda00f3a', '01a2c24a-ab77-724e-95ac-4a6af5e12622', NULL, '{"id": "mCrk8NWTKsQg", "body": "J4IhMRCrfWAG", "date": 1798555996, "link": "Iaj8m6C2POCU", "title": "_99My_BQoPMV", "content": "ZHIhpXS0iH2w"}', 'b one', 'https://example.org/b%20one', 'b one', NULL, 'About b one', 'About b one', 'About b one', '[]', '[]', '2026-12-29 14:53:16+00', '2026-12-29 14:53:16+00', '2026-12-29 14:53:23.643+00', '2026-12-29 14:53:23.643+00', true, NULL, 1073, NULL, NULL, NULL, '[]', NULL, NULL);
INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position, duration_seconds, image_url, transcripts, change, copy_of) VALUES ('01a2c24a-ae52-766a-b4cc-29dafd7108f5', '01a2c24a-ab63-743a-b2da-718708b2d183', NULL, '{"id": "vQkqNG2rsntg", "body": "YkF3P_upksmx", "date": 1798555996, "link": "Q9j9y23JRw3R", "title": "Or0JFHleD03U", "content": "AVWKGe_iXC5t"}', 'The harbour wall is mended', 'https://news.example/wall', 'The harbour wall is mended', NULL, 'About The harbour wall is mended', 'About The harbour wall is mended', 'About The harbour wall is mended', '[]', '[]', '2026-12-29 14:53:16+00', '2026-12-29 14:53:16+00', '2026-12-29 14:53:23.926+00', '2026-12-29 14:53:23.926+00', true, NULL, 1075, NULL, NULL, NULL, '[]', NULL, '01a2c24a-ac32-772c-b4a5-39c3a9dfc248');
INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position, duration_seconds, image_url, transcripts, change, copy_of) VALUES ('01a2c24a-b871-741c-b5df-cd2769c0f572', '01a2c24a-b826-77d9-b624-31fbe5c560c5', NULL, '{"id": "ZCIHo2TcDtk1", "body": "MATbYnlApTxD", "date": 1798555996, "link": "8NxUqhW9mux3", "title": "ZCIHo2TcDtk1", "content": "5FFGHCnQhckr"}', 'Pushed', 'https://example.org/Pushed', 'Pushed', NULL, 'About Pushed', 'About Pushed', 'About Pushed', '[]', '[]', '2026-12-29 14:53:16+00', '2026-12-29 14:53:16+00', '2026-12-29 14:53:26.516+00', '2026-12-29 14:53:26.516+00', true, NULL, 1102, NULL, NULL, NULL, '[]', NULL, NULL);
INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position, duration_seconds, image_url, transcripts, change, copy_of) VALUES ('01a2c24a-d006-7479-b216-de5444220886', '01a2c24a-bfd1-738d-b1d1-6f5c19afa920', NULL, '{"id": "yq_bLQDCEjkA", "body": "7GQuuvgsMZ-j", "date": 1798555996, "link": "BZRHt6eIj_FI", "title": "bmTlKsJ-DEgz", "content": "sjqJI5-fDC93"}', 'a one', 'https://example.org/a%20one', 'a one', NULL, 'About a one', 'About a one', 'About a one', '[]', '[]', '2026-12-29 14:53:16+00', '2026-12-29 14:53:16+00', '2026-12-29 14:53:32.553+00', '2026-12-29 14:53:32.553+00', true, NULL, 1144, NULL, NULL, NULL, '[]', NULL, NULL);
INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position, duration_seconds, image_url, transcripts, change, copy_of) VALUES ('01a2c24a-d0a8-70bc-afb8-c2d42111b5fc', '01a2c24a-d037-75be-a376-eea0a3051443', NULL, '{"id": "yq_bLQDCEjkA", "body": "7GQuuvgsMZ-j", "date": 1798555996, "link": "BZRHt6eIj_FI", "title": "bmTlKsJ-DEgz", "content": "sjqJI5-fDC93"}', 'a one', 'https://example.org/a%20one', 'a one', NULL, 'About a one', 'About a one', 'About a one', '[]', '[]', '2026-12-29 14:53:16+00', '2026-12-29 14:53:16+00', '2026-12-29 14:53:32.715+00', '2026-12-29 14:53:32.715+00', true, NULL, 1149, NULL, NULL, NULL, '[]', NULL, '01a2c24a-d006-7479-b216-de5444220886');
INSERT INTO public.articles (id, source_id, podcast_id, keys, guid, url, title, author, summary, content_html, content_text, categories, enclosures, published_at, dated_at, first_seen_at, updated_at, backfill, full_text_status, created_position, updated_position, duration_seconds, image_url, transcripts, change, copy_of) VALUES ('01a2c24a-db5c-7729-a349-746c72cec842', '01a2c24a-bfc6-7562-be6d-bfabf016e5a7', NULL, '{"id": "M9zsnORUI13N", "body": "0riaIWvy3Ny3", "date": 1798555996, "link": "_WKNjx--xHh9", "title": "M9zsnORUI13N", "content": "zomJddnzCZG1"}', 'Slow', 'https://example.org/Slow', 'Slow', NULL, 'About Slow', 'About Slow', 'About Slow', '[]', '[]', '2026-12-29 14:53:16+00', '2026-12-29 14:53:16+00', '2026-12-29 14:53:35.455+00', '2026-12-29 14:53:35.455+00', true, NULL, 1164, NULL, NULL, NULL, '[]', NULL, NULL);

INSERT INTO public.audio_chunks (digest_id, first_byte, mp3) VALUES ('01a2c24a-dc49-751d-b10c-0aaaa4f5ce71', 0, '\xfff394c000000000000000000058696e67000000070000002c000019b0000305080a0d0f1214171a1c1f212426292c2e313336383b3d404345484a4d4f5254575a5c5f616466696c6e717376787b7d808385888a8d8f9294979a9c9fa1a4a6a9acaeb1b3b6b8bbbdc0c3c5c8cacdcfd2d4d7dadcdfe1e4e6e9eceef1f3f6f8fbfd000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO public.audio_chunks (digest_id, first_byte, mp3) VALUES ('01a2c24a-dc49-751d-b10c-0aaaa4f5ce71', 240, '\xfff364c4001bd88a78175918003a936e172cb965b32cb986198a196fd368ce58f3ccf5c4eb94dd5cd12c045a29b1377ddc7f1fc7f1fc8723149605870303030370f80010040e60ff281894f7f29e1fe51dc3fca7bfa250100401f07c1f07c1c04010040300f83e1f07c08081c9007cfe50e77f47ffb81f07c1fa0a020a80002042060502006010918645d7d9cd22ef1dfff364c41320527a7c579c9000891ec21c683409b7eaa692029afed0633141874286130038a87b05004681d381a4fe292129085886ff8e68ca934458817fe4347346549a22c39dffe625d2e99178bc8fffe5d2e99178bc8974ba97fffe5e2f22628a924968a2affffff2f2425090744ae7ffffebb170a8944415056a8518010013980500129806c018980620631821a0fff364c4141d79261801df1000aa184a61ad1825e1811865e01b988c857f1f104145191602cf985f8141984cc0b098006041180ce0431812201b180300169802a0021800c00aa06d17ffff7513d5feffe8ddefd3fe2bb7f7ffd3fab451f5451347ea24f7195eaffa73fff677fd7b57166b3496dd6ce229e1c6be5e01ec67948053e479c8e98283496ed820ba0af8066dfff364c42110a84a6c7e16b806b67977a9be8f1c9ba8ffaffebffdfcfd9ffb479222f4d42c8d0eb68f5aff7fd7ff42200259500821820798891194259b0d5181d40df9871a13a98fea22819152e3a1ecf287098c8219f184800c39826a0711817404681f3a406f9080d1e06f506cd06a92255d0de51fd5eb57eb3de8457684bc8773b67d8d2c458ebdb95f7d3acc6b6bfff364c4611e00d61442dfe8286fc3de719bf6d34232fbf7db2eb8a5251341b11208de02120826a59ea08012069810101836229878471916b29b987e9c2c481891e5959cbe2348187e606d9cf87469706819480a2f82860020997fd8044f0ffefffffd6b36d9ac67b68dfff67fc49a367f66cf776ec4576eb7753345819a76bb8b7fb35db51903764c9301c4c0cd0db8fff364c46c18187e2454eff84073e060c0ff00fcc38403a0c6740a5cc26c65fcc29e3c68c0de0a9cceb2832228cc4a603060e42a1a1501a934e16fa8bf5ffffcfbb9ef4357c65e52c5fd3edd8efb64f35eeff67fb377fa1df2765353e9fbf8aff35d0a2dd08024545850c42abc61d8e602783e460d60464627f06a6642020427c751320632903fa611981f4609201266fff364c48e18187e2032d7f82405780ac07b1681bd0c049402000164a2822ef7d9461fffa5e775477a9dad5fffa4949f76ac97f87e8eee62bffd79dfddb3ff5696d559008660090330a1231f2d33e54377a9303f819630d540b83140c0ee310e16283a270d1b3104021439ab3cd14663248e4c502030c84cc1c0c2cc23fbf16dbcfd087367b27a9f525b4a687fcb5ffefff364c4b01848ce1800dfe828edffbfd1ebd7bff6a3e8ffabf7ffa51dbae6d50502860d071a83998d7834ed508c18c03a4c57b094ccac313d8c765a300e57160bcc4ad11c8c1d20824c10504b0c09e02ec0eff40358f40346058e80a160c124956cb653cb96efaebff59f6d9b67496a7a7a157f5d7f5f3b4dd2849c5262f307dcb3aba1e98cfae8f74b891ece7d542dfff364c4d118105a1c32dff8244fc6c8e4ea46ca6a237b7e7dedf9b54c414d45332e313030555555555555555555555555555555555555555555552f29500c1083e000e8c0d1c4c20388c458a4ca281ce159e8c81909c0fc2b05dcc68702f0e321ccd1f118caa094c69020887d306c010a80a94ce8e5ffbdfff7efffe6ffee5f7799dfefa346be9ffabff7d4db11aaeefff364c4f31fa1761000dfe828a348d1fffecd2d4c414d45332e313030555555555555555555555555103674df6fda60018198e1469cf9d290605e817a614c0010622f02be608ca47a6915959060cb83966ad74622be04340a8e85028b569d6bf217792b7cef14466247bd76be2bfd9136afee5e963ab9cd4c55328289d4814754a12b9be60df42c9742dd8a7bfa855efff364c4d817007e1800effa40bd50da859cf6d84c414d1243f2e51654c0c18c4054c9cd8d720cc0e10590c3580860c74c0f4cc75469eced0e3ec8c5340bec0fc76203813340d367c032e1240c621c01a0486cc0db50f589dbd4eed2f7a975ae936ea5e60fd9a34f67cbeac6710396f07731ed4f0851366d713ef1ae6e9a8c11bc492606c5d01e010d7e8656db1ef659fff364c4ea1b785a2874d7f6248ca8516450aa2a4c414d45332e313030aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa4ca1081a60104060b87e6180e462e9ca661448735b40737a7a638e1c507cbc10aa6309020c07f91e81be80c01d2300a58018dc06061a050000102f98e84ff6598fffff38fdf67b93fee6c9a3e41fb6b14d443f6e9ebfbbfefdffb7fff364c4fc1fd0d2184adfea2476cbfc5367a7214c414d45332e31303055555555551a76b34582c0c5065a166a43c73e7e60ab0120624f821e64298680613ec2106372272a603086e4066ac18191dac0628418183ca0038560201c058000e0309295a85fca5755d9ba36fce5545cae2babf5597fd5a6ceb9d6b5ecdcb92b8d26ce43d8c5f753ab9a7e8435b9a4988d5bfff364c4de1878ce1800efea409344e942fa09254c414d45332e313030555555550400854282c360d3630469327da302082273095c287319243f2325554ec3fc84c6b31c4c286309e813b3053c0b83032807103faf80e411044cc130a0dbc1f293dfbaca7afb54aa95f9c6eaeabd5eb659fa975faec105563e2cbe96a3be3a7eaec75c43abdb5bf996cdd2a577ea0962fff364c4f11d30d2182adfea24ad5e9ab6dda96c4cb301048c362d31c148cca9135b448c1750a0cc4b6055cc6d003d4c6f17aacff794890c67d0b74c2000470c0f30244c08801480ebb70370980d29f031634028009dcd15bd6ce4c3ddffefbd4a3ca269ac5f78b4baed28a9c00d653cb44d13cc0ca550c18aefa6c5040ea0edcd5c899dd5e24a1e57080d76387b5485fff364c4f21d81221400dfe8283ac66a59934650edaee367d510fe0e0008480191e00f87806d080318c0be008cc19d0298c5a408c0cae41394c6c8a66cdfae62b8c416120cda5830cec4b4c912f0c541d4c250f844078f004180aa5d485b53ab40feefb22d764578e5a52f97b2abac57b199742a1d8ceee88cd74dea7f4455107bad9cf915d555f73a5999a8444fea73fff364c4ff21d0d21000e7e82819e8d4ff1b8074f91db619f30f0e6b7122ee9e29bca577ab6577c1ee00efbc0dcc7dd6ff7584114c414d4555552f312016280e0343b30086c303cdf30822202c2876a56664190ca67dfa07806345021e71c92c6910b2656860635026243f018300b00892ae159fffffd73563b7685f25e9f0efb7d7ffbef7efe72dfffdfbfffbbafabdfff364c4fa2782aa102aff4a69179dddfee657d40a3e18886996131a8a59c4421fafb983ec11818cf200e1952619a1880160b1e640d10989a82361d27c26828418fd4662435187c8a61e141848101c1b54127e7e1afc39b9ec33ef39de7ebf5bc3ffbfff36e71ebdc711583070b7b6a32b201b55d34c2c1660bb6e122e3c56a48e7ed2077d07cea670f8566de8485cb0fff364c4d91738821800effa40761e5137912cd841eab4c250d6a46b996da6462d6710a41e1730001307023100b3231c3444338f9c305101ab312ac2af32774506324a641e3da1556f3199440e309701e53052411a303200af03f7a80e13300634163200c282fa912eade55ff7dd4ff3adf55b66fd13ddc9ebb1936d51ad69cecfd6a9b5168bbc935a1f94e557baeb22fff364c4ff2540ce0c20dff8249d0e3fca298eb8aa35309ebc89056d328afb954c414d45332e31303055555555555555555555554651101860084260807c6148ea6281cc656c5670b37a6d031c63b3971e7d488d90631d8166610500184410511026205dd80370033624014386041ae73f79937fb6adb99ddfd4f92bafcc12ffa6df7b7edf6a9bebb76be8a7bbaff7b3fff364c4ed1f39261000dfe828b90df433ce7d6b2048564551060818e8299b0c1b2999dd311831a07098a8c084192b41c4983f12b199e82b141815a1f1818d7640632798187d2806062f8351a0008540601614068788b5a2da0b28f7dea6eb7be75e6d655773f3d37b143ad33b4a0a34abd61f7b50405895c833a480502b8604e9329b51b040f500962ca6dee6b5e6c7fff364c4df18c0ce1800efe844b5a473e9ce33627252405a2c2f322897c83904800302c123060062622c06719e60518418615b05086367082a64992e8e7e8c1b9c63710582613782a860a5018e606380f007ea281c72c0e58100206d10f989dfd9450ffa9abfcc42fa9a4502f34e57aefb1269aee4a672235ec639c5168fe3f946e4a979a5aefb4b2d8c5bee695d4ef5fff364c4ff2370ce1454dfea24f4d7dfa741a5d24c414d45332e313030aaaaaaaaaaaaaaaaaaaa4ec028798912195a39a83f1cafb98264122187be0ab18abe02818d34c711f4d875b98c0812001f85ae06e63301a0c72065011018cc36061e0b0181810161e2c84df5684a77d5fad95f9fbf632ca9b27a2206cfaad66aacb59fc57e8dd4d9dfd7a5952f354f776e8a53fff364c4f41df8ce1400dfe8287aacb6bf4bb4224c414d45aaaa214856a54b5128980181a00fc780780e03e8c11600ccc3e10564c7650cd0c41b7240d12743bcc24f0c28de15b342b08c9c77314918c102325012b4a073359edd2984db4dfee86d1fbf2d976f8fea563d77b8fb3a56fc7eaec9a539b9070aaca1e6d89242e13be8eb4ba55ef58b2882ca9f723776b88bfff364c4ec1bf0d61400dfea242ed16347aef2754c414d45332e3130305555555555555555555555555555555555555555552e68e814420e88836068d6083605619323e213e06e4321149783ede459f31a1415a308e80b53049c06a302b803d03da6803be8053301e142f50ad4bcafbcdfffffa9f6fd7fbdd0abdbffccb57dabff75dffda9d43b77145fa55dd73bebb9fff364c4f91f19221c54ff04687ad5768f651d2a0855398505191919a0211b9bc9e7721835a10898b04039991a413a988bf2a59e33ab0b1899a1d881d5b1406916a8192100062b298187868061b10818340a0300c0fb951b5d7953ebad5a9d90554e71d5d0f5fdeea353285d2d7525e49022984d4b41fa9d5f7d6bcfb1ed3ee9a799b4b5c28ab50c6b8a6b401a3dc365fff364c4e11919721800efe844ae52475cd5c72954bbb26a74e3ea4c414d45aaaa516880c1261e0063c1a68254708e66096828c62280488647608d663d34226760a273c629c075607f1d901c39f606a34d01988ba0631150010143010070143a6247af4146db5a83afd9deca3950bd4e16a6fbbf9de0468af3f597fd0e43512d5c2b16dbb697fbb2484777d8889d3384fff364c4ff2251221028dfea2455ef6d9dfbfd954c414d45332e31303055555555555555555555555555555555555555555555442190340810181a1f98443a188a739925171b7aea1952eb98f484571f6c428998cb4027184320021821c00580813e056280a770334180203062f1ac8fed2efeaf6fd471dfa3abadfd9d8a6a936d95fad3ffa745ba9a6d2a55dfaaf89ffff364c4f21d58ce1420dfea24b3fb2beb4f8ce84c414d45332e313030555555189ea78202cc5010cbc5cd50c8e859cc15803b8c49902dcc8090ba8c0cd81b8d2de4cdcc14e0d50c0771302b28c047b109306456000806010a00ec768fff7affdeab3de6ec117b9d558cae1bfb1a621e4b5b4dd9da53a39477b3529ac1967b4d1aa5c8fef3896216a06533ee7b96e4f6fff364c4e01900ce1800efe844ee6a52b8b6eb5c4c414d45332e313030aaaaaaaaaaaaaaaaaaaa020082420002a60e58634b669380606003e26187850263a588606482b2dc7d609e2e635585ec613002d660a181a46061010207e6501c2360b260800836041aa49efde51fff4bf51efcd6477bd9ebd0b4528ac65478cbecbfe6d1d8e6ad9ef426eaf4d787e81952a628fff364c4f31db87e182adff824aabfdeff649b954c414d45332e313030555555555555554a5040718793993241a5c19c57e1823e12b987300c19897002118e2eb569f99e6b218ca20fd98400059181f20289811c01401d93606e0a01a12a0614485840b9d0ebde587d9fffb6b3d24fa5ac6304ccb10df53922fb3dcb4bbf3d5f65d6b9ffcc6db3f636d6b999cc42d96dfff364c4ec1bf8d21400dfe828263ab4d22b5216080a28290c573480037f0b3ec0a0e0fa8c6b608a0cc8a155cc62ac27cd4f27360c32c14dcc1690968c0d40564c0830360c04a0224c01b01387401d26005c3802142284eeb9908e949a8b55af63184eceaea9d95f6eea5aaaf7734e55bd551d5db4db646b3a3d90cbaee94e72ea7398769730da7ad5d55aa8af55b23dfff364c4ef1cb8d21400dfe8285ef437769b57987eddd7aba5e92a49b3f594db8c9274f0ba8e51695552f3c84c414d45aaaaaa2e70a00164a00d10806a380330e01a6600a84186085045462100626642518867d580e8c633c033e71c9a06930f6658890636042021f8202c11004882d6a97f6807d2bebf83efb3cabd8e4fd77637eefa7bfd1f7b763bafb7ffd1afbbddfff364c4ff26c33a0c00dfce306c52e37f7ad9a647830034013300a00303013405730208096303a411b307702863184c0da326042643179a8a63f5e9815318503fc3e3e9cd94e2337a2cc885a3188f4c4c283090301c175793e8654a340e4e886dfba7844fdda8e8657ee858b6c749d36f36820404d93543a642c818d0b45562d4060c7bed588c58dbd32c85c4518d9efff364c4e018f0d21800ff44680cc427479d90ca25aa59b5181188da2fbb4c5448a9210d4b7644954c414d455555102443cd4b153a8bf21048cf07392a8c0b2026cc2a50504c5670a48c4415150d7b7302cc2cf08c8e10fd345a28c9c533158b0c1c0f5026baa5ceada68e7bdcbdb52f27d17747efd3ac58c358a6ce514b8cf3fdc4feebb474b3edc757c76e3970ab76fff364c4ff25a9720c00ff0a68d29eefdbe873d54c414d45332e3130305555555555555555555555555555555555555555555555554108e0180d084c060f0c1b1ccc38398c778bcd587acca5870c7db159cfbe90c70c6730060e240dcd17090ca203c1c650b0f060d80a0d01d371e1cbffffffbf6bfd3e4e8d7e8b19f6adbdecfd343dbd9f5f6bbf54c7e96d7ecd1f72fff364c4e51a105a2474d7f824bed9398d5eca554c414d45332e3130301253f62e0e083150932e1c3553d3a0763055c1173123808431f502b9301d5fe535f252e4307b433f3265901ac32a9d874921414180c221007220031fa2cbfbfffafa58ab04fa1dbe9bdadb9aff9fb2ca788b1715beab9e71454c5af6274bd737a5c42c73ea3ceab721cf18c54b35dfa0b521a5fff364c4de1850821800effa40d097e819d56ad5301043020b307163122f32d60368cf303fc21430f782d6323404e332821f3f3ff9128a31d4039b30a8c1b6305a81013037409e3022005f301340281200b41380c431311141addc9a55dd56b5ebaac8a946d574ed16d1d03dd6b4d3969d4ad83b74d475c9b00b8c0c5ae6356c5a80a33325753cb24f695b2852cd2aecfff364c4f61e507e184adff8245f3a7bdb5b5a8250f9254c414d45332e31303049e06844c182831292cc8884340c0cc1080990c34b06a0c4050324c7865118fee02fe4c69406c0c21d0234c10a00e0c099006c0ef10037a440d0120308201b962cc4fa4be515ffaaeb5dd59c7ebabfedcf3eaed5dd27ef31fa1bff7a0bbdc8759bad5b3fb57e47a51085765f47554c14fff364c4ff2160d21000dfe02ce2f6d1f88eec5541802200f870076600b0050601d00ec604b0028606b82e2611c88aa63ec860a6779920267f961a865b7c02e66df8d0a623886de60a0828c60bd01dc606701806019008e100318a80260e00781c0083f1f97e59d5c208dbe8fa22b216c20f4aff45544b5e8b2ebfeef10ca5fe287d4bfef4bd14a53addef4d647d6865fff364c4f31db1721400e7e828d534ff146142a71371c2145ea8cde78c76df8cb5001c1b3d2693c8241209048237c046f3de4fad6048648ca1fe49c1ee2993a45079005c6ed35e8d3a0c069c88181020281c4da1ab441565bb86d82e41c020989b832d06ae1c953362e71c62501721041408b24870b98739d4ccb713b8e79131640e6110288e69052911627bf8b8c73cfff364c4ff23c17210215f2802898cc0e613833662454ba645e365ffc8393e3304509c1cf22e4f9042ea2a3275a2dfff2285420e45cae4108a1508b91737228968ab5eaffff9143422e45cdc8a1386845cbe6e450b8684f97e8aa92e62924648a262925fffff9b9385c342f97cdcb85c342f97cdcb85c342f97cdcb85c40a82c22a0b08a82c22a296d2da2da1a910d32fff364c4f33ab3e2c25f98a0034ee02f00748c0610074184b6729d2d87332e236eaf5ec53b50340d62577f770ef12bb2c1de0abb2c1da20ab9478b0762582ae51e2c1d8960ab9478b0762582ae2c78b0762582ae2c78b0760ac15963c58f41582b2c78b1e82b05658f163d0560acb1e2c7a2554c414d45332e3130305555555555555555555555555555555555555555fff364c48b1b606a2401cf00005555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555555');

INSERT INTO public.copy_keys (key, scope, "position", article_id) VALUES (-188624485, '01a2c24a-a004-7123-becf-09b862c92c47', 1, '01a2c24a-a152-758a-ab7c-c3c15d1f1205');
INSERT INTO public.copy_keys (key, scope, "position", article_id) VALUES (-1882675394, '00000000-0000-0000-0000-000000000000', 1, '01a2c24a-a734-7456-ae10-d3a71bce9a81');
INSERT INTO public.copy_keys (key, scope, "position", article_id) VALUES (-1624485338, '00000000-0000-0000-0000-000000000000', 1, '01a2c24a-a734-7456-ae10-d3a71bce9a81');
INSERT INTO public.copy_keys (key, scope, "position", article_id) VALUES (-1499474449, '00000000-0000-0000-0000-000000000000', 1, '01a2c24a-a734-7456-ae10-d3a71bce9a81');
INSERT INTO public.copy_keys (key, scope, "position", article_id) VALUES (-223737243, '00000000-0000-0000-0000-000000000000', 1, '01a2c24a-a734-7456-ae10-d3a71bce9a81');
INSERT INTO public.copy_keys (key, scope, "position", article_id) VALUES (1298373789, '00000000-0000-0000-0000-000000000000', 1, '01a2c24a-ac32-772c-b4a5-39c3a9dfc248');
INSERT INTO public.copy_keys (key, scope, "position", article_id) VALUES (1417821473, '00000000-0000-0000-0000-000000000000', 1, '01a2c24a-ac32-772c-b4a5-39c3a9dfc248');
INSERT INTO public.copy_keys (key, scope, "position", article_id) VALUES (-1727117662, '00000000-0000-0000-0000-000000000000', 1, '01a2c24a-ad2c-702a-8a67-1434bda00f3a');
INSERT INTO public.copy_keys (key, scope, "position", article_id) VALUES (-143172457, '00000000-0000-0000-0000-000000000000', 1, '01a2c24a-b871-741c-b5df-cd2769c0f572');
INSERT INTO public.copy_keys (key, scope, "position", article_id) VALUES (-756378745, '00000000-0000-0000-0000-000000000000', 1, '01a2c24a-d006-7479-b216-de5444220886');
INSERT INTO public.copy_keys (key, scope, "position", article_id) VALUES (-243179639, '00000000-0000-0000-0000-000000000000', 1, '01a2c24a-db5c-7729-a349-746c72cec842');

INSERT INTO public.deletions ("position", id, source_id, podcast_id, tags, backfill, deleted_at) VALUES (1047, '01a2c24a-aa0f-752c-8b4b-6dc561182322', '01a2c24a-a9a5-7469-a267-ff61c45da7f7', NULL, '{}', true, '2026-12-29 14:53:22.903+00');
INSERT INTO public.deletions ("position", id, source_id, podcast_id, tags, backfill, deleted_at) VALUES (1127, '01a2c24a-bc20-712b-9970-120998b4f763', '01a2c24a-bbbc-72ba-98e9-59019da494a0', NULL, '{}', true, '2026-12-29 14:53:28.258+00');

INSERT INTO public.digests (id, podcast_id, status, error, trigger, consume, writer, text, article_ids, charges, created_at, finished_at, stories, choice, html, script, audio) VALUES ('01a2c24a-e21b-72be-a5bb-a69ba430032b', '01a2c24a-a004-7123-becf-09b862c92c47', 'skipped', 'No article is new.', 'request', true, NULL, NULL, '{}', '{}', '2026-12-29 14:53:37.18+00', '2026-12-29 14:53:37.357+00', '[]', NULL, NULL, NULL, NULL);
INSERT INTO public.digests (id, podcast_id, status, error, trigger, consume, writer, text, article_ids, charges, created_at, finished_at, stories, choice, html, script, audio) VALUES ('01a2c24a-dc49-751d-b10c-0aaaa4f5ce71', '01a2c24a-a004-7123-becf-09b862c92c47', 'completed', NULL, 'request', true, 'llm', '# Harbour

Tuesday, December 29, 2026

## [Ferry delayed](http://127.1.0.4:39007/story)

The ferry is late.

([Test feed](http://127.1.0.4:39007/story))
', '{01a2c24a-a152-758a-ab7c-c3c15d1f1205}', '{0,0.004,0,0.073}', '2026-12-29 14:53:35.69+00', '2026-12-29 14:53:37.016+00', '[{"title": "Ferry delayed", "articleIds": ["01a2c24a-a152-758a-ab7c-c3c15d1f1205"]}]', '{"storyIds": null}', '<div dir="auto">
<h1>Harbour</h1>
<p>Tuesday, December 29, 2026</p>
<h2><a href="http://127.1.0.4:39007/story">Ferry delayed</a></h2>
<p>The ferry is late.</p>
<p>(<a href="http://127.1.0.4:39007/story">Test feed</a>)</p>
</div>
', 'Harbour.

Tuesday, December 29, 2026.

Ferry delayed.

The ferry is late.
', '{"file": {"bytes": 6576, "frames": 44, "isMono": true, "sampleRate": 24000}, "error": null, "tries": 0, "spoken": 74, "status": "done"}');
INSERT INTO public.digests (id, podcast_id, status, error, trigger, consume, writer, text, article_ids, charges, created_at, finished_at, stories, choice, html, script, audio) VALUES ('5a51a76f-322b-42de-b25c-b3cce5912e30', '01a2c24a-a004-7123-becf-09b862c92c47', 'skipped', 'No article is new.', 'schedule', true, NULL, NULL, '{}', '{}', '2026-12-29 14:53:39.621+00', '2026-12-29 14:53:39.783+00', '[]', NULL, NULL, NULL, NULL);

INSERT INTO public.failed_events (number, id, webhook_id, body, error, failed_at) VALUES (3, 'ddda03b9-5554-4d26-8fed-908218945052', '01a2c24a-a079-77ae-a435-4b5b2533bfe6', '{"type":"article.created","timestamp":"2026-12-29T14:53:20.600Z","data":{"id":"01a2c24a-a152-758a-ab7c-c3c15d1f1205","guid":"Ferry delayed","url":"http://127.1.0.4:39007/story","title":"Ferry delayed","author":null,"summary":"About Ferry delayed","contentHtml":"About Ferry delayed","contentText":"About Ferry delayed","categories":[],"enclosures":[],"durationSeconds":null,"imageUrl":null,"transcripts":[],"publishedAt":"2026-12-29T14:53:16.000Z","change":null,"updatedAt":"2026-12-29T14:53:20.600Z","fullTextStatus":"pending","sourceId":"01a2c24a-a096-71d8-bffb-39013320b968","podcastId":"01a2c24a-a004-7123-becf-09b862c92c47","firstSeenAt":"2026-12-29T14:53:20.600Z","backfill":true,"copyOf":null,"sourceLabel":"Test feed"}}', 'the server answered HTTP 413 Payload Too Large', '2026-12-29 14:53:20.732+00');
INSERT INTO public.failed_events (number, id, webhook_id, body, error, failed_at) VALUES (5, 'a4ca432e-0fc4-41ba-bca2-926daf4e18a6', '01a2c24a-a079-77ae-a435-4b5b2533bfe6', '{"type":"article.updated","timestamp":"2026-12-29T14:53:22.186Z","data":{"id":"01a2c24a-a152-758a-ab7c-c3c15d1f1205","sourceId":"01a2c24a-a096-71d8-bffb-39013320b968","podcastId":"01a2c24a-a004-7123-becf-09b862c92c47","guid":"Ferry delayed","url":"http://127.1.0.4:39007/story","title":"Ferry delayed","author":null,"summary":"About Ferry delayed","contentHtml":"<div><article><p>The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p><p>The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p><p>The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. </p></article></div>","contentText":"The ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.\n\nThe ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.\n\nThe ferry is late. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time. The harbour office reports calm water and steady winds, and ferries run on time.","categories":[],"enclosures":[],"durationSeconds":null,"imageUrl":null,"transcripts":[],"change":null,"publishedAt":"2026-12-29T14:53:16.000Z","firstSeenAt":"2026-12-29T14:53:20.600Z","updatedAt":"2026-12-29T14:53:22.186Z","backfill":true,"fullTextStatus":"done","copyOf":null,"sourceLabel":"Test feed"}}', 'the server answered HTTP 413 Payload Too Large', '2026-12-29 14:53:22.345+00');
INSERT INTO public.failed_events (number, id, webhook_id, body, error, failed_at) VALUES (22, 'b97845d8-628a-40c7-84d5-529187b5c37d', '01a2c24a-a079-77ae-a435-4b5b2533bfe6', '{"type":"digest.completed","timestamp":"2026-12-29T14:53:37.016Z","data":{"id":"01a2c24a-dc49-751d-b10c-0aaaa4f5ce71","podcastId":"01a2c24a-a004-7123-becf-09b862c92c47","status":"completed","error":null,"trigger":"request","consume":true,"writer":"llm","text":"# Harbour\n\nTuesday, December 29, 2026\n\n## [Ferry delayed](http://127.1.0.4:39007/story)\n\nThe ferry is late.\n\n([Test feed](http://127.1.0.4:39007/story))\n","articleIds":["01a2c24a-a152-758a-ab7c-c3c15d1f1205"],"createdAt":"2026-12-29T14:53:35.690Z","finishedAt":"2026-12-29T14:53:37.016Z","stories":[{"title":"Ferry delayed","articleIds":["01a2c24a-a152-758a-ab7c-c3c15d1f1205"]}],"html":"<div dir=\"auto\">\n<h1>Harbour</h1>\n<p>Tuesday, December 29, 2026</p>\n<h2><a href=\"http://127.1.0.4:39007/story\">Ferry delayed</a></h2>\n<p>The ferry is late.</p>\n<p>(<a href=\"http://127.1.0.4:39007/story\">Test feed</a>)</p>\n</div>\n","script":"Harbour.\n\nTuesday, December 29, 2026.\n\nFerry delayed.\n\nThe ferry is late.\n","audio":{"status":"pending","error":null,"url":null,"durationSeconds":null},"costCents":0.004,"workflowUrl":"http://127.0.0.1:8233/namespaces/default/workflows/digest%2F01a2c24a-dc49-751d-b10c-0aaaa4f5ce71"}}', 'the server answered HTTP 413 Payload Too Large', '2026-12-29 14:53:37.181+00');
INSERT INTO public.failed_events (number, id, webhook_id, body, error, failed_at) VALUES (27, '71a867cd-5616-4ccf-9622-011d4f641298', '01a2c24a-a079-77ae-a435-4b5b2533bfe6', '{"type":"digest.skipped","timestamp":"2026-12-29T14:53:37.357Z","data":{"id":"01a2c24a-e21b-72be-a5bb-a69ba430032b","podcastId":"01a2c24a-a004-7123-becf-09b862c92c47","status":"skipped","error":"No article is new.","trigger":"request","consume":true,"writer":null,"text":null,"articleIds":[],"createdAt":"2026-12-29T14:53:37.180Z","finishedAt":"2026-12-29T14:53:37.357Z","stories":[],"html":null,"script":null,"audio":null,"costCents":0,"workflowUrl":"http://127.0.0.1:8233/namespaces/default/workflows/digest%2F01a2c24a-e21b-72be-a5bb-a69ba430032b"}}', 'the server answered HTTP 413 Payload Too Large', '2026-12-29 14:53:37.475+00');
INSERT INTO public.failed_events (number, id, webhook_id, body, error, failed_at) VALUES (29, '555220f3-1ef0-435a-9368-2dab25d73125', '01a2c24a-a079-77ae-a435-4b5b2533bfe6', '{"type":"digest.skipped","timestamp":"2026-12-29T14:53:39.783Z","data":{"id":"5a51a76f-322b-42de-b25c-b3cce5912e30","podcastId":"01a2c24a-a004-7123-becf-09b862c92c47","status":"skipped","error":"No article is new.","trigger":"schedule","consume":true,"writer":null,"text":null,"articleIds":[],"createdAt":"2026-12-29T14:53:39.621Z","finishedAt":"2026-12-29T14:53:39.783Z","stories":[],"html":null,"script":null,"audio":null,"costCents":0,"workflowUrl":"http://127.0.0.1:8233/namespaces/default/workflows/digest%2F5a51a76f-322b-42de-b25c-b3cce5912e30"}}', 'the server answered HTTP 413 Payload Too Large', '2026-12-29 14:53:39.91+00');

INSERT INTO public.hosts (host, lease_token, leased_until, cooldown_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, claimed_until, dispatched_until, crawl_delay_seconds, next_page_at, full_text_went_last, batch_id) VALUES ('127.1.0.3', 10, NULL, '2026-12-29 14:53:23.064+00', '{"name": "/preview", "type": "rss", "sourceId": null, "fromOtherHost": true, "pollDelaySeconds": null}', 200, 3, NULL, NULL, NULL, NULL, 0, 4, '2026-12-29 14:53:23.061+00', '{}', NULL, NULL, NULL, NULL, false, NULL);
INSERT INTO public.hosts (host, lease_token, leased_until, cooldown_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, claimed_until, dispatched_until, crawl_delay_seconds, next_page_at, full_text_went_last, batch_id) VALUES ('127.1.0.4', 6, NULL, '2026-12-29 14:53:22.198+00', '{"name": "/a", "type": "website", "sourceId": "01a2c24a-a096-71d8-bffb-39013320b968", "fromOtherHost": true, "pollDelaySeconds": 1}', 200, 0, NULL, NULL, NULL, NULL, 0, 2, '2026-12-29 14:53:22.186+00', '{}', NULL, NULL, NULL, NULL, true, NULL);
INSERT INTO public.hosts (host, lease_token, leased_until, cooldown_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, claimed_until, dispatched_until, crawl_delay_seconds, next_page_at, full_text_went_last, batch_id) VALUES ('127.1.0.16', 4, NULL, '2026-12-29 14:53:28.313+00', '{"name": "a request to the hub", "type": "rss", "sourceId": null, "fromOtherHost": true, "pollDelaySeconds": null}', NULL, 0, NULL, NULL, NULL, NULL, 0, 2, '2026-12-29 14:53:28.313+00', '{}', NULL, NULL, NULL, NULL, false, NULL);
INSERT INTO public.hosts (host, lease_token, leased_until, cooldown_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, claimed_until, dispatched_until, crawl_delay_seconds, next_page_at, full_text_went_last, batch_id) VALUES ('127.1.0.9', 8, NULL, '2026-12-29 14:53:26.384+00', '{"name": "/b", "type": "rss", "sourceId": "01a2c24a-ab77-724e-95ac-4a6af5e12622", "fromOtherHost": false, "pollDelaySeconds": 0.2}', 200, 0, NULL, NULL, NULL, NULL, 0, 4, '2026-12-29 14:53:26.381+00', '{}', NULL, NULL, NULL, NULL, false, NULL);
INSERT INTO public.hosts (host, lease_token, leased_until, cooldown_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, claimed_until, dispatched_until, crawl_delay_seconds, next_page_at, full_text_went_last, batch_id) VALUES ('127.1.0.10', 4, NULL, '2026-12-29 14:53:26.138+00', '{"name": "/a", "type": "rss", "sourceId": "01a2c24a-ab63-743a-b2da-718708b2d183", "fromOtherHost": false, "pollDelaySeconds": 0.2}', 200, 0, NULL, NULL, NULL, NULL, 0, 2, '2026-12-29 14:53:26.134+00', '{}', NULL, NULL, NULL, NULL, false, 'batch/01a2c24a-b6a9-7720-9bac-fe18889e552c');
INSERT INTO public.hosts (host, lease_token, leased_until, cooldown_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, claimed_until, dispatched_until, crawl_delay_seconds, next_page_at, full_text_went_last, batch_id) VALUES ('127.1.0.11', 4, NULL, '2026-12-29 14:53:26.144+00', '{"name": "/a", "type": "rss", "sourceId": "01a2c24a-ab65-717a-b854-6c07968a8b29", "fromOtherHost": false, "pollDelaySeconds": 0.2}', 200, 0, NULL, NULL, NULL, NULL, 0, 2, '2026-12-29 14:53:26.141+00', '{}', NULL, NULL, NULL, NULL, false, 'batch/01a2c24a-b6a9-7720-9bac-fe18889e552c');
INSERT INTO public.hosts (host, lease_token, leased_until, cooldown_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, claimed_until, dispatched_until, crawl_delay_seconds, next_page_at, full_text_went_last, batch_id) VALUES ('127.1.0.12', 4, NULL, '2026-12-29 14:53:26.167+00', '{"name": "/a", "type": "rss", "sourceId": "01a2c24a-ab6d-7431-921b-18f44ca387c4", "fromOtherHost": false, "pollDelaySeconds": 0.2}', 200, 0, NULL, NULL, NULL, NULL, 0, 2, '2026-12-29 14:53:26.164+00', '{}', NULL, NULL, NULL, NULL, false, 'batch/01a2c24a-b6a9-7720-9bad-01faecb770d4');
INSERT INTO public.hosts (host, lease_token, leased_until, cooldown_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, claimed_until, dispatched_until, crawl_delay_seconds, next_page_at, full_text_went_last, batch_id) VALUES ('127.1.0.14', 2, NULL, '2026-12-29 14:53:27.267+00', '{"name": "a request to the hub", "type": "rss", "sourceId": null, "fromOtherHost": true, "pollDelaySeconds": null}', NULL, 0, NULL, NULL, NULL, NULL, 0, 1, '2026-12-29 14:53:27.267+00', '{}', NULL, NULL, NULL, NULL, false, NULL);
INSERT INTO public.hosts (host, lease_token, leased_until, cooldown_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, claimed_until, dispatched_until, crawl_delay_seconds, next_page_at, full_text_went_last, batch_id) VALUES ('127.1.0.13', 4, NULL, '2026-12-29 14:53:27.385+00', '{"name": "/feed", "type": "rss", "sourceId": "01a2c24a-b826-77d9-b624-31fbe5c560c5", "fromOtherHost": false, "pollDelaySeconds": null}', 200, 2, NULL, NULL, NULL, NULL, 0, 2, '2026-12-29 14:53:27.38+00', '{}', NULL, NULL, NULL, NULL, false, NULL);
INSERT INTO public.hosts (host, lease_token, leased_until, cooldown_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, claimed_until, dispatched_until, crawl_delay_seconds, next_page_at, full_text_went_last, batch_id) VALUES ('127.1.0.6', 2, NULL, '2026-12-29 14:53:32.56+00', '{"name": "/a", "type": "rss", "sourceId": "01a2c24a-bfd1-738d-b1d1-6f5c19afa920", "fromOtherHost": false, "pollDelaySeconds": null}', 200, 1, NULL, NULL, NULL, NULL, 0, 1, '2026-12-29 14:53:32.553+00', '{}', NULL, NULL, NULL, NULL, false, NULL);
INSERT INTO public.hosts (host, lease_token, leased_until, cooldown_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, claimed_until, dispatched_until, crawl_delay_seconds, next_page_at, full_text_went_last, batch_id) VALUES ('127.1.0.15', 2, NULL, '2026-12-29 14:53:27.465+00', '{"name": "/feed", "type": "rss", "sourceId": "01a2c24a-bbbc-72ba-98e9-59019da494a0", "fromOtherHost": false, "pollDelaySeconds": null}', 200, 1, NULL, NULL, NULL, NULL, 0, 1, '2026-12-29 14:53:27.459+00', '{}', NULL, NULL, NULL, NULL, false, NULL);
INSERT INTO public.hosts (host, lease_token, leased_until, cooldown_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, claimed_until, dispatched_until, crawl_delay_seconds, next_page_at, full_text_went_last, batch_id) VALUES ('127.1.0.5', 2, NULL, '2026-12-29 14:53:35.461+00', '{"name": "/a", "type": "rss", "sourceId": "01a2c24a-bfc6-7562-be6d-bfabf016e5a7", "fromOtherHost": false, "pollDelaySeconds": null}', 200, 0, NULL, NULL, NULL, NULL, 0, 1, '2026-12-29 14:53:35.455+00', '{}', NULL, NULL, NULL, NULL, false, NULL);
INSERT INTO public.hosts (host, lease_token, leased_until, cooldown_since, last_visit, last_http_status, requests_in_a_row, min_delay_seconds, learned_delay_seconds, paused_until, pause_reason, pauses, successes, last_success_at, refused_sources, claimed_until, dispatched_until, crawl_delay_seconds, next_page_at, full_text_went_last, batch_id) VALUES ('127.1.0.7', 2, NULL, '2026-12-29 14:53:32.727+00', '{"name": "/a", "type": "rss", "sourceId": "01a2c24a-d037-75be-a376-eea0a3051443", "fromOtherHost": false, "pollDelaySeconds": null}', 200, 1, 5, NULL, '2999-01-01 00:00:00+00', 'an operator paused the host', 0, 1, '2026-12-29 14:53:32.715+00', '{}', NULL, NULL, NULL, NULL, false, NULL);

INSERT INTO public.jobs (id, kind, host, source_id, article_id, preview_id, request_id, trigger, asked, rank, queued_at, not_before, retry_after, throttles, throttled_since, continuation, force) VALUES ('27feb65e-4c31-4216-95f0-29af584384de', 'poll', '127.1.0.7', '01a2c24a-d037-75be-a376-eea0a3051443', NULL, NULL, '01a2c24a-d100-7691-b5fd-b05b410584c2', 'refresh', 1, 1, '2026-12-29 14:53:32.801+00', NULL, NULL, 0, NULL, NULL, false);

INSERT INTO public.keys (id, name, podcast_id, hash, created_at, last_used_at) VALUES ('01a2c24a-fbd1-759d-807c-7d01043d550f', 'Reader', NULL, '31e9817bfabe2e1fa1765efc58fb2f91c76f61b1331a6be39d4be2a35bcb3c62', '2026-12-29 14:53:43.761+00', NULL);

INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (1, '001-polling', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (2, '002-overrides', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (3, '003-changes-and-search', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (4, '004-webhooks', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (5, '005-digests', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (6, '006-job-words', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (7, '007-failed-events', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (8, '008-byte-limits', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (9, '009-fair-queues', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (10, '010-batches', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (11, '011-websub', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (12, '012-reading', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (13, '013-query-language', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (14, '014-filters-and-copies', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (15, '015-health', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (16, '016-alerts', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (17, '017-stories-and-audio', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (18, '018-keys', '2026-12-29 14:53:18.477518+00');
INSERT INTO public.mikro_orm_migrations (id, name, executed_at) VALUES (19, '019-status-pages', '2026-12-29 14:53:18.477518+00');

INSERT INTO public.podcasts (id, name, topic, language, instructions, target_words, max_llm_cost_cents, created_at, updated_at, max_article_age_days, cron, timezone, feed_token, filter, audio, image_url) VALUES ('01a2c24a-a004-7123-becf-09b862c92c47', 'Harbour', 'ferries', NULL, NULL, 80, NULL, '2026-12-29 14:53:20.264+00', '2026-12-29 14:53:37.5+00', 36500, '0 7 1 1 *', 'Europe/Oslo', '148cf563b8784cf6ba33b22e520ae87c3f93a5185b15478a8be0357756f9d7df', 'NOT sponsored', true, NULL);

INSERT INTO public.poll_counts (hour, podcast_id, backend_pid, polls, failed_polls, new_articles) VALUES ('2026-12-29 14:00:00+00', '01a2c24a-a004-7123-becf-09b862c92c47', 20322, 2, 0, 1);
INSERT INTO public.poll_counts (hour, podcast_id, backend_pid, polls, failed_polls, new_articles) VALUES ('2026-12-29 14:00:00+00', NULL, 20371, 3, 0, 3);
INSERT INTO public.poll_counts (hour, podcast_id, backend_pid, polls, failed_polls, new_articles) VALUES ('2026-12-29 14:00:00+00', NULL, 20322, 12, 0, 6);
INSERT INTO public.poll_counts (hour, podcast_id, backend_pid, polls, failed_polls, new_articles) VALUES ('2026-12-29 14:00:00+00', NULL, 20370, 4, 1, 3);

INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-a096-71d8-bffb-39013320b968', 1, 1, 'create', 'ok', 200, 1, 0, NULL, NULL, '2026-12-29 14:53:20.543+00', 57, 0);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-a096-71d8-bffb-39013320b968', 2, 2, 'refresh', 'ok', 200, 0, 0, NULL, NULL, '2026-12-29 14:53:21.629+00', 2, 0);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-a5a9-73f8-97c9-61c2501f59f0', 1, 1, 'create', 'ok', 200, 1, 0, NULL, NULL, '2026-12-29 14:53:21.872+00', 233, 0);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-a79a-7626-b8f5-b384f10168d7', 1, 1, 'create', 'failed', 404, 0, 0, 'the server answered HTTP 404 Not Found', NULL, '2026-12-29 14:53:22.645+00', 5, 0);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-ab62-71ed-9d74-653ad2ba9843', 1, 1, 'refresh', 'ok', 200, 1, 0, NULL, NULL, '2026-12-29 14:53:23.365+00', 23, 1);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-ab65-717a-b854-6c07968a8b29', 1, 1, 'refresh', 'ok', 200, 1, 0, NULL, NULL, '2026-12-29 14:53:23.424+00', 26, 1);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-ab6d-7431-921b-18f44ca387c4', 1, 1, 'refresh', 'ok', 200, 1, 0, NULL, NULL, '2026-12-29 14:53:23.487+00', 19, 1);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-ab77-724e-95ac-4a6af5e12622', 1, 1, 'refresh', 'ok', 200, 1, 0, NULL, NULL, '2026-12-29 14:53:23.62+00', 23, 0);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-ab63-743a-b2da-718708b2d183', 1, 1, 'refresh', 'ok', 200, 1, 0, NULL, NULL, '2026-12-29 14:53:23.365+00', 561, 1);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-ab63-743a-b2da-718708b2d183', 2, 2, 'schedule', 'ok', 200, 0, 0, NULL, NULL, '2026-12-29 14:53:26.133+00', 1, 0);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-ab65-717a-b854-6c07968a8b29', 2, 2, 'schedule', 'ok', 200, 0, 0, NULL, NULL, '2026-12-29 14:53:26.14+00', 1, 0);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-ab6d-7431-921b-18f44ca387c4', 2, 2, 'schedule', 'ok', 200, 0, 0, NULL, NULL, '2026-12-29 14:53:26.162+00', 2, 0);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-ab62-71ed-9d74-653ad2ba9843', 2, 2, 'schedule', 'ok', 200, 0, 0, NULL, NULL, '2026-12-29 14:53:26.171+00', 2, 0);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-ab77-724e-95ac-4a6af5e12622', 2, 2, 'schedule', 'ok', 200, 0, 0, NULL, NULL, '2026-12-29 14:53:26.38+00', 1, 0);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-b826-77d9-b624-31fbe5c560c5', 1, 1, 'create', 'ok', 200, 1, 0, NULL, NULL, '2026-12-29 14:53:26.508+00', 8, 0);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-b826-77d9-b624-31fbe5c560c5', 2, 2, 'push', 'ok', 200, 0, 0, NULL, NULL, '2026-12-29 14:53:27.377+00', 3, 0);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-bfd1-738d-b1d1-6f5c19afa920', 1, 1, 'refresh', 'ok', 200, 1, 0, NULL, NULL, '2026-12-29 14:53:32.545+00', 8, 0);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-d037-75be-a376-eea0a3051443', 1, 1, 'create', 'ok', 200, 1, 0, NULL, NULL, '2026-12-29 14:53:32.707+00', 8, 0);
INSERT INTO public.polls (source_id, slot, number, trigger, outcome, http_status, new_articles, updated_articles, error, warning, started_at, duration_ms, filtered_articles) VALUES ('01a2c24a-bfc6-7562-be6d-bfabf016e5a7', 1, 1, 'schedule', 'ok', 200, 1, 0, NULL, NULL, '2026-12-29 14:53:29.446+00', 6009, 0);

INSERT INTO public.robots_files (hostname, origin, body, fetched_at) VALUES ('127.1.0.4', 'http://127.1.0.4:39007', '', '2026-12-29 14:53:20.848+00');

INSERT INTO public.sent_copies (webhook_id, first_copy_id, article_id, sent_at) VALUES ('01a2c24a-a068-734c-ae05-39be417eac60', '01a2c24a-a152-758a-ab7c-c3c15d1f1205', '01a2c24a-a152-758a-ab7c-c3c15d1f1205', '2026-12-29 14:53:20.845+00');
INSERT INTO public.sent_copies (webhook_id, first_copy_id, article_id, sent_at) VALUES ('01a2c24a-a068-734c-ae05-39be417eac60', '01a2c24a-a734-7456-ae10-d3a71bce9a81', '01a2c24a-a734-7456-ae10-d3a71bce9a81', '2026-12-29 14:53:22.224+00');
INSERT INTO public.sent_copies (webhook_id, first_copy_id, article_id, sent_at) VALUES ('01a2c24a-a068-734c-ae05-39be417eac60', '01a2c24a-ac32-772c-b4a5-39c3a9dfc248', '01a2c24a-ac32-772c-b4a5-39c3a9dfc248', '2026-12-29 14:53:25.266+00');

INSERT INTO public.service_state (id, cursor_secret, applied_settings, last_cleanup, position_offset, purged_position, indexed_position, indexed_id, network_down_since, next_probe_at) VALUES (true, '4db365ad-9161-4a70-b5d3-8781e01cf484d75c7792-35d9-4a68-a398-ffbe6423c7e5', '{"rows": {"groups": [], "usesWebSub": false, "maxFailures": 15, "jitterPercent": 10, "honorCacheHints": true, "intervalMinutes": 60, "maxBackoffHours": 24, "adaptiveInterval": false, "maxIntervalHours": 24, "probeDisabledDays": 7}, "delays": {"hosts": {}, "delayByType": {"rss": null, "website": null}}, "windows": {"maxArticleAgeDays": 7, "plainFeedRetentionDays": null}}', '{"deleted": {"hosts": 0, "digests": 0, "articles": 0, "deletions": 0, "tombstones": 0}, "startedAt": "2026-12-29T14:53:39.593Z", "finishedAt": "2026-12-29T14:53:39.699Z"}', 0, 0, 1164, '01a2c24a-db5c-7729-a349-746c72cec842', NULL, NULL);

INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours, subscription_id, hub_trust, full_text_selector, ignore_text, allow_empty, previous_urls, announced_move, last_read_at, filter, failure_cause, throttled, article_times, last_article_at, silent_at) VALUES ('01a2c24a-a096-71d8-bffb-39013320b968', '01a2c24a-a004-7123-becf-09b862c92c47', 'http://127.1.0.3:37883/a', 'rss', '127.1.0.3', NULL, '{news,港}', true, 1000000000, 1, '{"X-Token": "example"}', NULL, NULL, NULL, NULL, NULL, NULL, true, false, 1, '{"link": null, "title": "Test feed", "feedType": "rss", "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.3:37883/a", "etag": "\"1\"", "lastModified": null}', '_297uJFvGNCg3FT38UemSupchPRQcnyR4aa0_Tj_Z24', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 2, 1, 0.00399507536524113, '2026-12-29 14:53:21.631+00', '2026-12-29 14:53:21.631+00', '3929-01-29 12:00:53.823+00', 0, NULL, NULL, NULL, NULL, '2026-12-29 14:53:20.403+00', '2026-12-29 14:53:20.403+00', NULL, NULL, NULL, NULL, NULL, '{}', false, '{}', NULL, '2026-12-29 14:53:20.6+00', NULL, NULL, false, '{1798555996000}', '2026-12-29 14:53:16+00', '2027-01-28 14:53:16+00');
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours, subscription_id, hub_trust, full_text_selector, ignore_text, allow_empty, previous_urls, announced_move, last_read_at, filter, failure_cause, throttled, article_times, last_article_at, silent_at) VALUES ('01a2c24a-a5a9-73f8-97c9-61c2501f59f0', NULL, 'http://127.1.0.4:39007/', 'website', '127.1.0.4', NULL, '{}', true, 1000000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, '{"link": "http://127.1.0.4:39007/", "title": "Harbour", "feedType": null, "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.4:39007/", "etag": null, "lastModified": null}', 'CjHQuUPOetQCEsKAf1H-KhYD1y2f_xeDZBFm4Ghsi00', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 1, 0, 0.13277747918438476, '2026-12-29 14:53:22.105+00', '2026-12-29 14:53:22.105+00', '3953-07-25 17:21:17.212+00', 0, NULL, NULL, NULL, NULL, '2026-12-29 14:53:21.705+00', '2026-12-29 14:53:21.705+00', NULL, NULL, NULL, NULL, NULL, '{}', false, '{}', NULL, '2026-12-29 14:53:22.105+00', NULL, NULL, false, '{1798556002105}', '2026-12-29 14:53:22.105+00', '2027-01-28 14:53:22.105+00');
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours, subscription_id, hub_trust, full_text_selector, ignore_text, allow_empty, previous_urls, announced_move, last_read_at, filter, failure_cause, throttled, article_times, last_article_at, silent_at) VALUES ('01a2c24a-a79a-7626-b8f5-b384f10168d7', NULL, 'http://127.1.0.3:37883/missing', 'rss', '127.1.0.3', NULL, '{}', false, 1000000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, true, 1, 0, 0.5793799649545721, '2026-12-29 14:53:22.65+00', NULL, '4038-06-23 18:49:52.378+00', 1, 'permanent', 'the server answered HTTP 404 Not Found', 'failures', '1 failure: the server answered HTTP 404 Not Found', '2026-12-29 14:53:22.2+00', '2026-12-29 14:53:22.2+00', 0, 3, NULL, NULL, NULL, '{}', false, '{}', NULL, NULL, NULL, 'not-found', false, '{}', NULL, NULL);
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours, subscription_id, hub_trust, full_text_selector, ignore_text, allow_empty, previous_urls, announced_move, last_read_at, filter, failure_cause, throttled, article_times, last_article_at, silent_at) VALUES ('01a2c24a-ab65-717a-b854-6c07968a8b29', NULL, 'http://127.1.0.11:33087/a', 'rss', '127.1.0.11', NULL, '{}', true, 1000000000, 0.2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, '{"link": null, "title": "Test feed", "feedType": "rss", "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.11:33087/a", "etag": null, "lastModified": null}', 'oyFHXigSA4PygH7U4mUzpnHtDuL5OQgQjsBfvddAjf8', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 2, 1, 0.7104926087669092, '2026-12-29 14:53:26.141+00', '2026-12-29 14:53:26.141+00', '4063-05-28 19:54:18.743+00', 0, NULL, NULL, NULL, NULL, '2026-12-29 14:53:23.167+00', '2026-12-29 14:53:23.167+00', NULL, NULL, NULL, NULL, NULL, '{}', false, '{}', NULL, '2026-12-29 14:53:23.45+00', '-sponsored', NULL, false, '{1798555996000}', '2026-12-29 14:53:16+00', '2027-01-28 14:53:16+00');
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours, subscription_id, hub_trust, full_text_selector, ignore_text, allow_empty, previous_urls, announced_move, last_read_at, filter, failure_cause, throttled, article_times, last_article_at, silent_at) VALUES ('01a2c24a-ab6d-7431-921b-18f44ca387c4', NULL, 'http://127.1.0.12:41457/a', 'rss', '127.1.0.12', NULL, '{}', true, 1000000000, 0.2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, '{"link": null, "title": "Test feed", "feedType": "rss", "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.12:41457/a", "etag": null, "lastModified": null}', 'oyFHXigSA4PygH7U4mUzpnHtDuL5OQgQjsBfvddAjf8', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 2, 1, 0.3301638890277343, '2026-12-29 14:53:26.164+00', '2026-12-29 14:53:26.164+00', '3991-02-04 02:42:20.331+00', 0, NULL, NULL, NULL, NULL, '2026-12-29 14:53:23.17+00', '2026-12-29 14:53:23.17+00', NULL, NULL, NULL, NULL, NULL, '{}', false, '{}', NULL, '2026-12-29 14:53:23.506+00', '-sponsored', NULL, false, '{1798555996000}', '2026-12-29 14:53:16+00', '2027-01-28 14:53:16+00');
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours, subscription_id, hub_trust, full_text_selector, ignore_text, allow_empty, previous_urls, announced_move, last_read_at, filter, failure_cause, throttled, article_times, last_article_at, silent_at) VALUES ('01a2c24a-ab62-71ed-9d74-653ad2ba9843', NULL, 'http://127.1.0.9:36269/a', 'rss', '127.1.0.9', NULL, '{}', true, 1000000000, 0.2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, '{"link": null, "title": "Test feed", "feedType": "rss", "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.9:36269/a", "etag": null, "lastModified": null}', 'oyFHXigSA4PygH7U4mUzpnHtDuL5OQgQjsBfvddAjf8', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 2, 1, 0.40973610128877613, '2026-12-29 14:53:26.173+00', '2026-12-29 14:53:26.173+00', '4006-03-22 23:03:33.906+00', 0, NULL, NULL, NULL, NULL, '2026-12-29 14:53:23.155+00', '2026-12-29 14:53:23.155+00', NULL, NULL, NULL, NULL, NULL, '{}', false, '{}', NULL, '2026-12-29 14:53:23.388+00', '-sponsored', NULL, false, '{1798555996000}', '2026-12-29 14:53:16+00', '2027-01-28 14:53:16+00');
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours, subscription_id, hub_trust, full_text_selector, ignore_text, allow_empty, previous_urls, announced_move, last_read_at, filter, failure_cause, throttled, article_times, last_article_at, silent_at) VALUES ('01a2c24a-ab77-724e-95ac-4a6af5e12622', NULL, 'http://127.1.0.9:36269/b', 'rss', '127.1.0.9', NULL, '{}', true, 1000000000, 0.2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, '{"link": null, "title": "Test feed", "feedType": "rss", "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.9:36269/b", "etag": null, "lastModified": null}', 'bKNPss8bU4DPNTM7iyRt7Jjpcoyi49ov_VdiWy0mqlw', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 2, 1, 0.7173366005347985, '2026-12-29 14:53:26.381+00', '2026-12-29 14:53:26.381+00', '4064-09-15 02:33:29.59+00', 0, NULL, NULL, NULL, NULL, '2026-12-29 14:53:23.186+00', '2026-12-29 14:53:23.186+00', NULL, NULL, NULL, NULL, NULL, '{}', false, '{}', NULL, '2026-12-29 14:53:23.643+00', '-sponsored', NULL, false, '{1798555996000}', '2026-12-29 14:53:16+00', '2027-01-28 14:53:16+00');
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours, subscription_id, hub_trust, full_text_selector, ignore_text, allow_empty, previous_urls, announced_move, last_read_at, filter, failure_cause, throttled, article_times, last_article_at, silent_at) VALUES ('01a2c24a-b826-77d9-b624-31fbe5c560c5', NULL, 'http://127.1.0.13:43805/feed', 'rss', '127.1.0.13', NULL, '{}', true, 1000000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, '{"link": null, "title": "Pushed", "feedType": "rss", "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.13:43805/feed", "etag": null, "lastModified": null}', 'RMAgaQA68i5yMEeKFrgmPQCMIYHF6Ru-1wj1wESJn4w', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 2, 1, 0.2403757092127783, '2026-12-29 14:53:27.38+00', '2026-12-29 14:53:27.38+00', '3974-01-08 19:44:22.657+00', 0, NULL, NULL, NULL, NULL, '2026-12-29 14:53:26.438+00', '2026-12-29 14:53:26.438+00', NULL, NULL, '92f0e929-f783-5f5e-9165-1409d5639ecf', 'trusted', NULL, '{}', false, '{}', NULL, '2026-12-29 14:53:26.516+00', NULL, NULL, false, '{1798555996000}', '2026-12-29 14:53:16+00', '2027-01-28 14:53:16+00');
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours, subscription_id, hub_trust, full_text_selector, ignore_text, allow_empty, previous_urls, announced_move, last_read_at, filter, failure_cause, throttled, article_times, last_article_at, silent_at) VALUES ('01a2c24a-bfd1-738d-b1d1-6f5c19afa920', NULL, 'http://127.1.0.6:45479/a', 'rss', '127.1.0.6', NULL, '{}', true, 1000000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, '{"link": null, "title": "Test feed", "feedType": "rss", "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.6:45479/a", "etag": null, "lastModified": null}', 'xBkSsqSWLT0b0VIkh-8vlN6eFlQAhByU7LKP_JRIH9s', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 1, 0, 0.8921987829804072, '2026-12-29 14:53:32.553+00', '2026-12-29 14:53:32.553+00', '4097-12-14 07:31:50.436+00', 0, NULL, NULL, NULL, NULL, '2026-12-29 14:53:28.401+00', '2026-12-29 14:53:28.401+00', NULL, NULL, NULL, NULL, NULL, '{}', false, '{}', NULL, '2026-12-29 14:53:32.553+00', NULL, NULL, false, '{1798555996000}', '2026-12-29 14:53:16+00', '2027-01-28 14:53:16+00');
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours, subscription_id, hub_trust, full_text_selector, ignore_text, allow_empty, previous_urls, announced_move, last_read_at, filter, failure_cause, throttled, article_times, last_article_at, silent_at) VALUES ('01a2c24a-d037-75be-a376-eea0a3051443', NULL, 'http://127.1.0.7:36703/a', 'rss', '127.1.0.7', NULL, '{}', true, 1000000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, '{"link": null, "title": "Test feed", "feedType": "rss", "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.7:36703/a", "etag": null, "lastModified": null}', 'xBkSsqSWLT0b0VIkh-8vlN6eFlQAhByU7LKP_JRIH9s', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 1, 0, 0.294604625386639, '2026-12-29 14:53:32.715+00', '2026-12-29 14:53:32.715+00', '3984-05-01 17:16:05.035+00', 0, NULL, NULL, NULL, NULL, '2026-12-29 14:53:32.597+00', '2026-12-29 14:53:32.597+00', NULL, NULL, NULL, NULL, NULL, '{}', false, '{}', NULL, '2026-12-29 14:53:32.715+00', NULL, NULL, false, '{1798555996000}', '2026-12-29 14:53:16+00', '2027-01-28 14:53:16+00');
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours, subscription_id, hub_trust, full_text_selector, ignore_text, allow_empty, previous_urls, announced_move, last_read_at, filter, failure_cause, throttled, article_times, last_article_at, silent_at) VALUES ('01a2c24a-bfc6-7562-be6d-bfabf016e5a7', NULL, 'http://127.1.0.5:40979/a', 'rss', '127.1.0.5', NULL, '{}', true, 1000000000, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, '{"link": null, "title": "Test feed", "feedType": "rss", "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.5:40979/a", "etag": null, "lastModified": null}', '4Zy4-Ief_46nKSjnUAbBZOGqKYVrvHzay1O6z7TNS2c', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 1, 0, 0.41758196002417614, '2026-12-29 14:53:35.455+00', '2026-12-29 14:53:35.455+00', '4007-09-18 19:29:35.601+00', 0, NULL, NULL, NULL, NULL, '2026-12-29 14:53:28.39+00', '2026-12-29 14:53:28.39+00', NULL, NULL, NULL, NULL, NULL, '{}', false, '{}', NULL, '2026-12-29 14:53:35.455+00', NULL, NULL, false, '{1798555996000}', '2026-12-29 14:53:16+00', '2027-01-28 14:53:16+00');
INSERT INTO public.sources (id, podcast_id, url, type, host, label, tags, enabled, poll_interval_minutes, poll_delay_seconds, headers, selector, remove_selector, item_selector, title_selector, link_selector, date_selector, full_text, ignore_robots, revision, info, validators, body_hash, hints, discoverable, poll_count, unchanged_polls, jitter, last_polled, last_fetched_at, next_poll_at, consecutive_failures, last_failure_type, last_error, disabled_by, disabled_reason, created_at, updated_at, max_failures, max_backoff_hours, subscription_id, hub_trust, full_text_selector, ignore_text, allow_empty, previous_urls, announced_move, last_read_at, filter, failure_cause, throttled, article_times, last_article_at, silent_at) VALUES ('01a2c24a-ab63-743a-b2da-718708b2d183', NULL, 'http://127.1.0.10:37805/a', 'rss', '127.1.0.10', NULL, '{}', true, 1000000000, 0.2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, 1, '{"link": null, "title": "Test feed", "feedType": "rss", "imageUrl": null, "language": null, "description": null}', '{"url": "http://127.1.0.10:37805/a", "etag": null, "lastModified": null}', 'oyFHXigSA4PygH7U4mUzpnHtDuL5OQgQjsBfvddAjf8', '{"skipDays": [], "skipHours": [], "ttlSeconds": null, "freshForSeconds": null}', false, 2, 1, 0.5693286374513993, '2026-12-29 14:53:26.134+00', '2026-12-29 14:53:26.134+00', '4036-07-25 18:37:10.843+00', 0, NULL, NULL, NULL, NULL, '2026-12-29 14:53:23.163+00', '2026-12-29 14:53:23.163+00', NULL, NULL, NULL, NULL, NULL, '{}', false, '{}', NULL, '2026-12-29 14:53:23.926+00', '-sponsored', NULL, false, '{1798555996000}', '2026-12-29 14:53:16+00', '2027-01-28 14:53:16+00');

INSERT INTO public.subscriptions (id, hub, topic, token, secret, public_url, redirected_hub, requested_mode, tries, next_request_at, lease_ends_at, denied, last_error, last_push_at, push_is_waiting, push_polled_at) VALUES ('92f0e929-f783-5f5e-9165-1409d5639ecf', 'http://127.1.0.14:38065/hub', 'http://127.1.0.13:43805/feed', '5e1ce4cb63c14a418b178143d9702a20739afcc7d3104f219228b561d9fd0c06', '14521367bbdf4e469c9f3ef3f8d8bce10bb4c6f9c4fa47f0be2a61089ade605f', 'http://127.0.0.1:24757', NULL, NULL, 0, '2026-12-29 15:35:27.245+00', '2026-12-29 15:53:27.245+00', false, NULL, '2026-12-29 14:53:27.325+00', false, '2026-12-29 14:53:27.33+00');

INSERT INTO public.tombstones (id, source_id, keys, dated_at, first_seen_at, unlisted_at, filtered_by, version) VALUES ('01a2c24a-ac32-772c-b4a5-3e939e779e2e', '01a2c24a-ab62-71ed-9d74-653ad2ba9843', '{"id": "oKhfQ2dIbdLj", "body": "WtkXxA_o0HoB", "date": 1798555996, "link": "oAKCRDR1OpcD", "title": "oKhfQ2dIbdLj", "content": "SuLBna3I0DGy"}', '2026-12-29 14:53:16+00', '2026-12-29 14:53:23.378+00', NULL, 'N70xFDpgib6n', NULL);
INSERT INTO public.tombstones (id, source_id, keys, dated_at, first_seen_at, unlisted_at, filtered_by, version) VALUES ('01a2c24a-ac77-700a-b84f-369f9708b9ee', '01a2c24a-ab65-717a-b854-6c07968a8b29', '{"id": "oKhfQ2dIbdLj", "body": "WtkXxA_o0HoB", "date": 1798555996, "link": "oAKCRDR1OpcD", "title": "oKhfQ2dIbdLj", "content": "SuLBna3I0DGy"}', '2026-12-29 14:53:16+00', '2026-12-29 14:53:23.446+00', NULL, 'N70xFDpgib6n', NULL);
INSERT INTO public.tombstones (id, source_id, keys, dated_at, first_seen_at, unlisted_at, filtered_by, version) VALUES ('01a2c24a-acae-7441-818c-3ed61fb7e13f', '01a2c24a-ab6d-7431-921b-18f44ca387c4', '{"id": "oKhfQ2dIbdLj", "body": "WtkXxA_o0HoB", "date": 1798555996, "link": "oAKCRDR1OpcD", "title": "oKhfQ2dIbdLj", "content": "SuLBna3I0DGy"}', '2026-12-29 14:53:16+00', '2026-12-29 14:53:23.502+00', NULL, 'N70xFDpgib6n', NULL);
INSERT INTO public.tombstones (id, source_id, keys, dated_at, first_seen_at, unlisted_at, filtered_by, version) VALUES ('01a2c24a-ae52-766a-b4cc-2e043fc9f068', '01a2c24a-ab63-743a-b2da-718708b2d183', '{"id": "oKhfQ2dIbdLj", "body": "WtkXxA_o0HoB", "date": 1798555996, "link": "oAKCRDR1OpcD", "title": "oKhfQ2dIbdLj", "content": "SuLBna3I0DGy"}', '2026-12-29 14:53:16+00', '2026-12-29 14:53:23.922+00', NULL, 'N70xFDpgib6n', NULL);

INSERT INTO public.webhooks (id, podcast_id, url, "authorization", secret, events, include_backfill, failures, dropped, last_error, last_delivered_at, next_attempt_at, created_at, updated_at, disabled_at, skip_refused, revision, lease_token, leased_until, format, headers, filter, tag, include_copies, include_trials) VALUES ('01a2c24a-a079-77ae-a435-4b5b2533bfe6', NULL, 'http://127.1.0.8:37647/small', NULL, 'whsec_mIv+7dczzkMlQf6fQor+MPx77X647rwSLDl99p0mNKw=', '{article.created,article.updated,source.disabled,host.paused,digest.completed,digest.skipped,digest.failed}', true, 0, 0, 'the server answered HTTP 413 Payload Too Large', NULL, NULL, '2026-12-29 14:53:20.377+00', '2026-12-29 14:53:20.377+00', NULL, false, 0, 10, NULL, 'standard', NULL, NULL, 'news', true, true);
INSERT INTO public.webhooks (id, podcast_id, url, "authorization", secret, events, include_backfill, failures, dropped, last_error, last_delivered_at, next_attempt_at, created_at, updated_at, disabled_at, skip_refused, revision, lease_token, leased_until, format, headers, filter, tag, include_copies, include_trials) VALUES ('01a2c24a-a068-734c-ae05-39be417eac60', NULL, 'http://127.1.0.8:37647/slack', NULL, 'whsec_q4+fzeZeVtjOESJ2j4cZTZX+PB7x45iZMnkFQqSPtdk=', '{article.created,article.updated,source.disabled,host.paused,digest.completed,digest.skipped,digest.failed}', true, 0, 0, NULL, '2026-12-29 14:53:39.956+00', '2026-12-29 14:53:40.956+00', '2026-12-29 14:53:20.36+00', '2026-12-29 14:53:20.36+00', NULL, false, 0, 20, NULL, 'slack', '{"X-Token": "example"}', 'ferry OR title:harbour*', NULL, false, true);
INSERT INTO public.webhooks (id, podcast_id, url, "authorization", secret, events, include_backfill, failures, dropped, last_error, last_delivered_at, next_attempt_at, created_at, updated_at, disabled_at, skip_refused, revision, lease_token, leased_until, format, headers, filter, tag, include_copies, include_trials) VALUES ('01a2c24a-a035-710b-badf-2739f6b25e0d', '01a2c24a-a004-7123-becf-09b862c92c47', 'http://127.1.0.8:37647/hook', NULL, 'whsec_dE6Jn2lab7dc2n77rClua0ns/gY4V0v6W3qWNG3Zwgo=', '{article.created,article.updated,source.disabled,host.paused,digest.completed,digest.skipped,digest.failed}', true, 0, 0, NULL, '2026-12-29 14:53:39.864+00', NULL, '2026-12-29 14:53:20.309+00', '2026-12-29 14:53:20.309+00', NULL, false, 0, 12, NULL, 'standard', NULL, NULL, NULL, true, true);

SELECT pg_catalog.setval('public.deliveries_number_seq', 30, true);

SELECT pg_catalog.setval('public.mikro_orm_migrations_id_seq', 19, true);

ALTER TABLE ONLY public.article_claims
    ADD CONSTRAINT article_claims_pkey PRIMARY KEY (article_id);

ALTER TABLE ONLY public.article_terms
    ADD CONSTRAINT article_terms_pkey PRIMARY KEY (article_id);

ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.audio_chunks
    ADD CONSTRAINT audio_chunks_pkey PRIMARY KEY (digest_id, first_byte);

ALTER TABLE ONLY public.copy_keys
    ADD CONSTRAINT copy_keys_pkey PRIMARY KEY (key, scope, "position");

ALTER TABLE ONLY public.deletions
    ADD CONSTRAINT deletions_pkey PRIMARY KEY ("position", id);

ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (number);

ALTER TABLE ONLY public.digests
    ADD CONSTRAINT digests_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.failed_events
    ADD CONSTRAINT failed_events_pkey PRIMARY KEY (number);

ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_pkey PRIMARY KEY (host);

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_hash_key UNIQUE (hash);

ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.listed_rows
    ADD CONSTRAINT listed_rows_pkey PRIMARY KEY (source_id);

ALTER TABLE ONLY public.mikro_orm_migrations
    ADD CONSTRAINT mikro_orm_migrations_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.podcasts
    ADD CONSTRAINT podcasts_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.poll_counts
    ADD CONSTRAINT poll_counts_hour_podcast_id_backend_pid_key UNIQUE NULLS NOT DISTINCT (hour, podcast_id, backend_pid);

ALTER TABLE ONLY public.polls
    ADD CONSTRAINT polls_pkey PRIMARY KEY (source_id, slot);

ALTER TABLE ONLY public.previews
    ADD CONSTRAINT previews_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.robots_files
    ADD CONSTRAINT robots_files_pkey PRIMARY KEY (hostname, origin);

ALTER TABLE ONLY public.sent_copies
    ADD CONSTRAINT sent_copies_pkey PRIMARY KEY (webhook_id, first_copy_id);

ALTER TABLE ONLY public.service_state
    ADD CONSTRAINT service_state_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.subscriptions
    ADD CONSTRAINT subscriptions_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.subscriptions
    ADD CONSTRAINT subscriptions_token_key UNIQUE (token);

ALTER TABLE ONLY public.tombstones
    ADD CONSTRAINT tombstones_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.unanswered_sources
    ADD CONSTRAINT unanswered_sources_pkey PRIMARY KEY (source_id);

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);

CREATE INDEX article_claims_open ON public.article_claims USING btree (digest_id) WHERE (digest_id IS NOT NULL);

CREATE INDEX article_terms_outdated ON public.article_terms USING btree (outdated, article_id) WHERE (outdated IS NOT NULL);

CREATE INDEX article_terms_search ON public.article_terms USING gin (terms);

CREATE INDEX articles_copies ON public.articles USING btree (copy_of, source_id) WHERE (copy_of IS NOT NULL);

CREATE INDEX articles_created ON public.articles USING btree (created_position, id);

CREATE INDEX articles_first_seen ON public.articles USING btree (first_seen_at);

CREATE INDEX articles_newest ON public.articles USING btree (dated_at, id);

CREATE INDEX articles_of_podcast ON public.articles USING btree (podcast_id, dated_at, id) WHERE (podcast_id IS NOT NULL);

CREATE INDEX articles_of_source ON public.articles USING btree (source_id, dated_at, id) INCLUDE (keys, first_seen_at);

CREATE INDEX articles_updated ON public.articles USING btree (updated_position, id) WHERE (updated_position IS NOT NULL);

CREATE INDEX copy_keys_of_article ON public.copy_keys USING btree (article_id);

CREATE INDEX deliveries_queue ON public.deliveries USING btree (webhook_id, number);

CREATE INDEX deliveries_refused ON public.deliveries USING btree (webhook_id) WHERE (refusal IS NOT NULL);

CREATE INDEX deliveries_to_check ON public.deliveries USING btree (webhook_id, checked_revision, number);

CREATE INDEX digests_audio_pending ON public.digests USING btree (finished_at) WHERE ((audio ->> 'status'::text) = 'pending'::text);

CREATE INDEX digests_finished ON public.digests USING btree (finished_at);

CREATE INDEX digests_of_podcast ON public.digests USING btree (podcast_id, created_at, id);

CREATE INDEX digests_pending ON public.digests USING btree (created_at) WHERE (status = 'pending'::text);

CREATE INDEX failed_events_by_age ON public.failed_events USING btree (failed_at);

CREATE INDEX failed_events_of_webhook ON public.failed_events USING btree (webhook_id, number);

CREATE INDEX hosts_dispatched ON public.hosts USING btree (dispatched_until) WHERE (dispatched_until IS NOT NULL);

CREATE UNIQUE INDEX jobs_article ON public.jobs USING btree (article_id) WHERE (article_id IS NOT NULL);

CREATE INDEX jobs_full_text_url ON public.jobs USING btree (md5((continuation ->> 'url'::text))) WHERE (kind = 'full-text'::text);

CREATE INDEX jobs_host_queue ON public.jobs USING btree (host, rank, queued_at);

CREATE INDEX jobs_oldest ON public.jobs USING btree (rank, queued_at);

CREATE UNIQUE INDEX jobs_poll ON public.jobs USING btree (source_id) WHERE (kind = 'poll'::text);

CREATE INDEX jobs_preview ON public.jobs USING btree (preview_id) WHERE (preview_id IS NOT NULL);

CREATE INDEX jobs_request ON public.jobs USING btree (request_id, host) WHERE (request_id IS NOT NULL);

CREATE INDEX jobs_source ON public.jobs USING btree (source_id);

CREATE INDEX keys_of_podcast ON public.keys USING btree (podcast_id);

CREATE INDEX sent_copies_by_age ON public.sent_copies USING btree (sent_at);

CREATE INDEX sources_due ON public.sources USING btree (next_poll_at) INCLUDE (host) WHERE (next_poll_at IS NOT NULL);

CREATE INDEX sources_host_queue ON public.sources USING btree (host, next_poll_at);

CREATE INDEX sources_podcast ON public.sources USING btree (podcast_id, id) WHERE (podcast_id IS NOT NULL);

CREATE INDEX sources_previous_urls ON public.sources USING gin (((previous_urls)::character varying(1000)[])) WHERE (previous_urls <> '{}'::text[]);

CREATE INDEX sources_subscription ON public.sources USING btree (subscription_id) WHERE (subscription_id IS NOT NULL);

CREATE INDEX sources_tags ON public.sources USING gin (((tags)::character varying(200)[])) WHERE (tags <> '{}'::text[]);

CREATE INDEX sources_unscheduled ON public.sources USING btree (id) WHERE ((host IS NULL) OR (enabled AND (next_poll_at IS NULL)));

CREATE UNIQUE INDEX sources_url ON public.sources USING btree (md5(url), podcast_id, md5(
CASE type
    WHEN 'website'::text THEN selector
    ELSE NULL::text
END), md5(
CASE type
    WHEN 'website'::text THEN remove_selector
    ELSE NULL::text
END), md5(
CASE type
    WHEN 'website'::text THEN item_selector
    ELSE NULL::text
END), md5(
CASE type
    WHEN 'website'::text THEN title_selector
    ELSE NULL::text
END), md5(
CASE type
    WHEN 'website'::text THEN link_selector
    ELSE NULL::text
END), md5(
CASE type
    WHEN 'website'::text THEN date_selector
    ELSE NULL::text
END)) NULLS NOT DISTINCT;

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

ALTER TABLE ONLY public.audio_chunks
    ADD CONSTRAINT audio_chunks_digest_id_fkey FOREIGN KEY (digest_id) REFERENCES public.digests(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_webhook_id_fkey FOREIGN KEY (webhook_id) REFERENCES public.webhooks(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.digests
    ADD CONSTRAINT digests_podcast_id_fkey FOREIGN KEY (podcast_id) REFERENCES public.podcasts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.failed_events
    ADD CONSTRAINT failed_events_webhook_id_fkey FOREIGN KEY (webhook_id) REFERENCES public.webhooks(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_article_id_fkey FOREIGN KEY (article_id) REFERENCES public.articles(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_preview_id_fkey FOREIGN KEY (preview_id) REFERENCES public.previews(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.sources(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.keys
    ADD CONSTRAINT keys_podcast_id_fkey FOREIGN KEY (podcast_id) REFERENCES public.podcasts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.listed_rows
    ADD CONSTRAINT listed_rows_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.sources(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.polls
    ADD CONSTRAINT polls_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.sources(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.sent_copies
    ADD CONSTRAINT sent_copies_webhook_id_fkey FOREIGN KEY (webhook_id) REFERENCES public.webhooks(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.sources
    ADD CONSTRAINT sources_podcast_id_fkey FOREIGN KEY (podcast_id) REFERENCES public.podcasts(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.sources
    ADD CONSTRAINT sources_subscription_id_fkey FOREIGN KEY (subscription_id) REFERENCES public.subscriptions(id) ON DELETE SET NULL;

ALTER TABLE ONLY public.tombstones
    ADD CONSTRAINT tombstones_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.sources(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.unanswered_sources
    ADD CONSTRAINT unanswered_sources_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.sources(id) ON DELETE CASCADE;

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_podcast_id_fkey FOREIGN KEY (podcast_id) REFERENCES public.podcasts(id) ON DELETE CASCADE;

