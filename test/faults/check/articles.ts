import { eventually, sleep } from "../../support/eventually.ts";
import type { Feed } from "../world/feed.ts";
import type { Users } from "../world/users.ts";
import type { Web } from "../world/web.ts";
import type { Findings } from "./findings.ts";
import { missing, repeated } from "./rules.ts";

const SETTLE_MS = 60_000;

/** Once the users have stopped: compares what the API lists with what was published and accepted. */
export async function checkArticles(findings: Findings, web: Web, users: Users) {
  const published = (feed: Feed) =>
    feed.titlesUpTo(users.scheduled.includes(feed) ? feed.published : feed.served);
  const owed = () =>
    web.feeds.flatMap((feed) =>
      published(feed).flatMap((title) => (feed.isShared ? [title, inPodcast(title)] : title)),
    );
  const titlesOf = (kind: string) =>
    users.accepted.filter((request) => request.kind === kind).map(({ title }) => title);
  const accepted = {
    create: [...titlesOf("create"), ...users.pages.owed],
    refresh: [...titlesOf("refresh"), ...users.smallHosts.owed],
    push: users.pushes.owed,
  };
  let stored: string[] = [];
  let expected: string[] = [];
  let fullTexts: { title: string; fullTextStatus: string; contentText: string }[] = [];
  await eventually(async () => {
    await sleep(500);
    expected = owed();
    const articles = await users.api.all("/articles");
    stored = articles.map(({ title, podcastId }) => (podcastId === null ? title : inPodcast(title)));
    fullTexts = articles.filter(({ fullTextStatus }) => fullTextStatus !== null);
    const isPending = fullTexts.some(({ fullTextStatus }) => fullTextStatus === "pending");
    if (isPending || missing([...expected, ...Object.values(accepted).flat()], stored).length > 0)
      throw new Error("not settled");
  }, SETTLE_MS).catch(() => {});

  findings.add("no article is lost", expected.length, missing(expected, stored));
  findings.add("no article is stored twice", stored.length, repeated(stored));
  for (const [kind, titles] of Object.entries(accepted))
    findings.add(`every accepted ${kind} is carried out`, titles.length, missing(titles, stored));
  const wrong = fullTexts.filter(
    ({ title, fullTextStatus, contentText }) =>
      fullTextStatus !== "done" || !contentText.includes(`About ${title}. The`),
  );
  findings.add(
    "every full text is its own page's",
    fullTexts.length,
    wrong.map(({ title }) => title),
  );
}

function inPodcast(title: string) {
  return `${title}, in the podcast`;
}
