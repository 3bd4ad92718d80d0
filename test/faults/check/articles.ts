import { eventually, sleep } from "../../support/eventually.ts";
import type { Users } from "../world/users.ts";
import type { Web } from "../world/web.ts";
import type { Findings } from "./findings.ts";
import { missing, repeated } from "./rules.ts";

const SETTLE_MS = 60_000;

/** Once the users have stopped: compares what the API lists with what was published and accepted. */
export async function checkArticles(findings: Findings, web: Web, users: Users) {
  const owed = () =>
    web.feeds.flatMap((feed) =>
      feed.titlesUpTo(users.scheduled.includes(feed) ? feed.published : feed.served),
    );
  let stored: string[] = [];
  let expected: string[] = [];
  await eventually(async () => {
    await sleep(500);
    expected = owed();
    stored = (await users.api.all("/articles")).map(({ title }) => title);
    if (missing([...expected, ...users.accepted.map(({ title }) => title)], stored).length > 0)
      throw new Error("not settled");
  }, SETTLE_MS).catch(() => {});

  findings.add("no article is lost", expected.length, missing(expected, stored));
  findings.add("no article is stored twice", stored.length, repeated(stored));
  for (const kind of ["create", "refresh"]) {
    const titles = users.accepted.filter((request) => request.kind === kind).map(({ title }) => title);
    findings.add(`every accepted ${kind} is carried out`, titles.length, missing(titles, stored));
  }
}
