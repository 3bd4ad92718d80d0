import type { JSX } from "hono/jsx/jsx-runtime";
import { nameOf } from "../../../domain/explain/replies.ts";
import { span } from "../../../domain/explain/time.ts";
import { MINUTE_MS, SECOND_MS } from "../../../domain/time.ts";
import type { Source } from "../../polling/source-schemas.ts";
import type { SourceView } from "../../views/source.ts";
import { PATHS, withQuery } from "../paths.ts";
import { Card, Facts } from "./blocks.tsx";
import { HealthBadge } from "./health.tsx";
import { Excerpt, RelativeTime } from "./text.tsx";

export function isWatchedPage({ type, itemSelector }: Pick<Source, "type" | "itemSelector">): boolean {
  return type === "website" && itemSelector === null;
}

export function SourceFacts({
  source,
  podcastName,
}: {
  source: Source;
  podcastName: string | null;
}): JSX.Element {
  const { id, host, tags, podcastId, filter, effective, previousUrls, lastArticleAt, lastFetchedAt } = source;
  const selector = source.itemSelector ?? source.selector;
  const tagLinks = tags.map((tag) => (
    <a href={withQuery(PATHS.sources, { tag })}>
      <Excerpt text={tag} length={60} />
    </a>
  ));
  return (
    <Card title="Details">
      <Facts
        facts={[
          ["Newest item", lastArticleAt && <RelativeTime time={lastArticleAt} />],
          ["Last fetched", lastFetchedAt ? <RelativeTime time={lastFetchedAt} /> : "never"],
          ["Interval", span(effective.pollIntervalMinutes * MINUTE_MS)],
          ["Delay", effective.pollDelaySeconds > 0 && span(effective.pollDelaySeconds * SECOND_MS)],
          ["Type", source.type + (source.fullText ? ", with full text" : "")],
          ["Selector", selector && <code>{selector}</code>],
          ["Values", source.values && <code>{Object.keys(source.values).join(", ")}</code>],
          ["Filter", filter && <code>{filter}</code>],
          ["Host", host && <a href={withQuery(PATHS.sources, { host })}>{host}</a>],
          [
            "Podcast",
            podcastId && (
              <a href={PATHS.podcast(podcastId)}>
                <Excerpt text={podcastName ?? podcastId} />
              </a>
            ),
          ],
          ["Tags", tags.length > 0 && <span class="row">{tagLinks}</span>],
          [
            "Moved from",
            previousUrls.length > 0 &&
              previousUrls.map((url) => (
                <div>
                  <Excerpt text={url} />
                </div>
              )),
          ],
          ["Added", <RelativeTime time={source.createdAt} />],
          ["Id", <code>{id}</code>],
        ]}
      />
    </Card>
  );
}

export function SourceTable({ sources }: { sources: SourceView[] }): JSX.Element {
  return (
    <table>
      <thead>
        <tr>
          <th>Source</th>
          <th class="tight">Health</th>
          <th class="tight wide-only number">Newest item</th>
          <th class="tight wide-only number">Last polled</th>
        </tr>
      </thead>
      <tbody>
        {sources.map((source) => (
          <tr>
            <td>
              <a class="name" href={PATHS.source(source.id)}>
                <Excerpt text={nameOf(source)} length={120} />
              </a>
              {nameOf(source) !== source.url && (
                <small>
                  <Excerpt text={source.url} length={120} />
                </small>
              )}
              {source.failureCause && (
                <small class="error">
                  {source.failureCause}: <Excerpt text={source.lastError ?? ""} length={160} />
                </small>
              )}
            </td>
            <td>
              <HealthBadge health={source.health} />
            </td>
            {[source.lastArticleAt, source.lastPolled].map((time) => (
              <td class="wide-only number muted">{time ? <RelativeTime time={time} /> : "–"}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
