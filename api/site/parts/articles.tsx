import type { JSX } from "hono/jsx/jsx-runtime";
import { spansOf } from "../../../domain/line.ts";
import type { Snippet } from "../../../domain/search/snippet.ts";
import { moreEdits, showChange, valueLines } from "../../../domain/watching/change.ts";
import type { Article } from "../../../entities/article/entity.ts";
import { PATHS } from "../paths.ts";
import { ChangedLines } from "./change.tsx";
import { Excerpt, hrefOf, RelativeTime } from "./text.tsx";

const SUMMARY_LENGTH = 280;
const CHANGED_LINES_SHOWN = 12;

interface ArticlesProps {
  articles: Article[];
  /** Of a search, one for each article. */
  snippets?: Snippet[];
  withSource?: boolean;
}

export function Articles({ articles, snippets, withSource }: ArticlesProps): JSX.Element {
  return (
    <ul class="items">
      {articles.map((article, index) => (
        <li>
          <h3>
            <a class="name" href={hrefOf(article.url) ?? PATHS.article(article.id)} rel="noreferrer">
              <Excerpt text={article.title || "Untitled"} />
            </a>
          </h3>
          <small>
            <Byline article={article} withSource={withSource} /> ·{" "}
            <a href={PATHS.article(article.id)}>Stored text</a>
          </small>
          <Content article={article} snippet={snippets?.[index]} />
        </li>
      ))}
    </ul>
  );
}

export function Byline({ article, withSource }: { article: Article; withSource?: boolean }): JSX.Element {
  return (
    <>
      {withSource && (
        <>
          <a href={PATHS.source(article.sourceId)}>
            <Excerpt text={article.sourceLabel || "Its source"} length={80} />
          </a>
          {" · "}
        </>
      )}
      <RelativeTime
        time={article.change ? article.updatedAt : (article.publishedAt ?? article.firstSeenAt)}
      />
      {article.author && (
        <>
          {" "}
          · <Excerpt text={article.author} length={80} />
        </>
      )}
      {article.copyOf && " · a copy of an earlier article"}
    </>
  );
}

/** Never the article's HTML, which would load its publisher's images. */
function Content({ article, snippet }: { article: Article; snippet?: Snippet }): JSX.Element | null {
  const { id, change, values, summary, contentText } = article;
  if (snippet?.marks.length)
    return (
      <p class="muted snippet">
        <bdi>{spansOf(snippet).map(({ text, isMarked }) => (isMarked ? <mark>{text}</mark> : text))}</bdi>
      </p>
    );
  if (change !== null) {
    const { lines, more } = showChange(change, { count: CHANGED_LINES_SHOWN, length: SUMMARY_LENGTH });
    const isCut = more > 0 || lines.some(({ parts }) => parts.at(-1)?.text.endsWith("…"));
    return (
      <div>
        <ChangedLines lines={lines} />
        {isCut && (
          <small>
            {more > 0 && `${moreEdits(more)}. `}
            <a href={PATHS.article(id)}>Show the whole change</a>
          </small>
        )}
      </div>
    );
  }
  const text = [...valueLines(values).filter((line) => !summary?.includes(line)), summary || contentText]
    .filter(Boolean)
    .join(" · ");
  return text ? (
    <p class="muted">
      <Excerpt text={text} length={SUMMARY_LENGTH} />
    </p>
  ) : null;
}
