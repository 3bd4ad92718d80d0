import type { JSX } from "hono/jsx/jsx-runtime";
import { healthWords } from "../../../domain/explain/health.ts";
import type { PodcastReply } from "../../../domain/explain/replies.ts";
import { nameOf } from "../../../domain/explain/replies.ts";
import type { SchedulerState } from "../../../domain/explain/scheduler-fault.ts";
import { webSubWords } from "../../../domain/explain/websub.ts";
import { explain, nextPollWords, type Situation } from "../../../domain/explain/why.ts";
import { effectivePodcast } from "../../../domain/polling/overrides.ts";
import { NOISE_ADVICE, quietingCommand } from "../../../domain/watching/noise.ts";
import type { Article } from "../../../entities/article/entity.ts";
import { listPolls, POLLS_KEPT } from "../../../entities/poll/entity.ts";
import { isOwner, maySee } from "../../access/caller.ts";
import { findPodcast } from "../../digests/podcasts.ts";
import type { Page } from "../../http/cursors.ts";
import { notFound } from "../../http/problem.ts";
import type { Host } from "../../polling/host-schemas.ts";
import type { Poll } from "../../polling/poll-schemas.ts";
import type { Source } from "../../polling/source-schemas.ts";
import { findSource } from "../../polling/sources.ts";
import { searchArticles } from "../../reading/articles.ts";
import { findHostView } from "../../views/host.ts";
import { type SourceView, sourceViews } from "../../views/source.ts";
import { fixesFor } from "../fixes.ts";
import { Heading, Layout } from "../layout.tsx";
import { Articles } from "../parts/articles.tsx";
import { Card, Command, Facts, useIsReadOnly } from "../parts/blocks.tsx";
import { HealthBadge } from "../parts/health.tsx";
import { Pager } from "../parts/pager.tsx";
import { Polls } from "../parts/polls.tsx";
import { isWatchedPage, SourceFacts } from "../parts/source.tsx";
import { Excerpt, ExternalLink } from "../parts/text.tsx";
import { PATHS, withQuery } from "../paths.ts";
import {
  asReply,
  fullIdOf,
  loadSchedulerState,
  type PageProps,
  type PageRequest,
  pagingOf,
} from "../request.ts";

interface SourceDetails {
  source: Source;
  host: Host | null;
  status: SchedulerState | null;
  polls: Poll[];
  articles: Page<Article>;
  podcast: (PodcastReply & { name: string }) | null;
}

export async function loadSource(request: PageRequest): Promise<SourceDetails> {
  const { context, caller } = request;
  const { db, settings } = context;
  const stored = await findSource(context, await fullIdOf(request, "source"));
  if (!maySee(caller, stored.podcastId)) throw notFound("source", stored.id);

  const [source] = (await sourceViews(db, [stored], settings, isOwner(caller))) as [SourceView];
  const [status, host, polls, articles, podcast] = await Promise.all([
    loadSchedulerState(request),
    caller.podcastId === undefined ? findHostView(db, source.queued?.host ?? source.host, settings) : null,
    listPolls(db, source.id, null, POLLS_KEPT, isOwner(caller)),
    searchArticles(context, { sourceId: source.id, caller }, pagingOf(request, 20)),
    source.podcastId === null
      ? null
      : findPodcast(db, source.podcastId).then((found) => ({
          ...found,
          effective: effectivePodcast(found, settings),
        })),
  ]);
  return { ...asReply({ source, host, polls }), status, articles, podcast };
}

export function SourcePage({
  source,
  host,
  status,
  polls,
  articles,
  podcast,
  url,
}: PageProps<SourceDetails>): JSX.Element {
  return (
    <Layout title={nameOf(source)} section="Sources">
      <Heading title={nameOf(source)} badge={<HealthBadge health={source.health} />}>
        <ExternalLink url={source.url}>
          <Excerpt text={source.url} />
        </ExternalLink>
      </Heading>
      <div class="columns">
        <Why
          source={source}
          podcast={podcast}
          host={host}
          status={status}
          lastPoll={polls[0] ?? null}
          now={new Date()}
          quieting={quietingCommand(source, polls, articles.items)}
        />
        <SourceFacts source={source} podcastName={podcast?.name ?? null} />
      </div>
      <Polls polls={polls} />
      <Card
        title={isWatchedPage(source) ? "Page changes" : "Articles"}
        aside={
          articles.items.length > 0 && (
            <a href={withQuery(PATHS.search, { sourceId: source.id })}>Search them</a>
          )
        }
      >
        {articles.items.length === 0 ? (
          <p class="muted">None is stored.</p>
        ) : (
          <Articles articles={articles.items} />
        )}
        <Pager url={url} nextCursor={articles.nextCursor} />
      </Card>
    </Layout>
  );
}

function Why(
  situation: Situation & { source: Source; host: Host | null; quieting: string | null },
): JSX.Element {
  const { source, host, now, quieting } = situation;
  const explanation = explain(situation);
  const fixes = fixesFor(source, host);
  const isAdviceShown = fixes.some(({ line }) => explanation.advice?.endsWith(line));
  const health = healthWords(source);
  return (
    <Card
      title="Why"
      aside={<ExternalLink url={(host ?? source).workflowUrl}>Open in the Temporal Web UI</ExternalLink>}
    >
      <p>
        <Excerpt text={explanation.reason} length={1000} />
      </p>
      <Facts
        facts={[
          ["Also", explanation.also.join(" ")],
          ["State", explanation.state],
          ["Health", health !== source.health && health],
          ["Last error", source.lastError && <Excerpt text={source.lastError} length={1000} />],
          ["Next poll", nextPollWords(explanation, situation)],
          ["WebSub", webSubWords(source, now)],
          ["To do", !isAdviceShown && !useIsReadOnly() && explanation.advice],
        ]}
      />
      {quieting && <Command purpose={NOISE_ADVICE} line={quieting} />}
      {fixes.map(Command)}
    </Card>
  );
}
