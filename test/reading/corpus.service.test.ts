import { describe, expect, test } from "vitest";
import { eventually } from "../support/eventually.ts";
import { useService } from "../support/service.ts";
import { corpusFeeds, needingShared, sharedDir, sharedFile } from "../support/shared.ts";

/** This file ends inside its channel, and a body that is cut off saves no validators. */
const CUT_OFF = "feed-rs/rss_2.0_invalid_1.xml";

/** Some feeds name their real address as their new one, which would be followed. They get a dead local one. */
const withLocalMoves = (bytes: Uint8Array, url: string) =>
  Buffer.from(
    Buffer.from(bytes)
      .toString("latin1")
      .replace(/(?<=new-feed-url>)http[^<]*/g, url),
    "latin1",
  );

describe.skipIf(!sharedDir)(needingShared("real feeds"), () => {
  const { pollite, publishers } = useService();

  test("on 20 hosts are all polled by the scheduler, and later rounds store nothing new", async () => {
    const hosts = await publishers.hosts(20);
    const feeds = corpusFeeds().filter(({ expected }) => expected !== null);
    let round = 1;
    const urls = feeds.map((feed, index) =>
      hosts[index % 20].serve(`/${index}`, ({ headers }) => {
        const bytes = withLocalMoves(feed.bytes, hosts[index % 20].url("/gone"));
        if (round === 2 && headers["if-none-match"] === `"${index}"`) return { status: 304 };
        // The third round's bodies differ by a blank, so that they are read again.
        return {
          body: round === 3 ? Buffer.concat([bytes, Buffer.from("\n")]) : bytes,
          headers: { ETag: `"${index}"` },
        };
      }),
    );
    const { created } = await pollite.api.post("/opml?enabled=false", urls.join("\n"));
    const ids = urls.map((url) => created.find((source) => source.url === url).id);
    await pollite.sql("update sources set last_polled = '2001-01-01'");
    await pollite.api.patch("/sources", { ids, set: { enabled: true } });
    await eventually(async () =>
      expect((await pollite.api.all("/sources")).filter(({ lastFetchedAt }) => lastFetchedAt)).toHaveLength(
        126,
      ),
    );

    const articles = await pollite.api.all("/articles");
    const counts = ids.map((id, index) => [
      feeds[index].name,
      articles.filter(({ sourceId }) => sourceId === id).length,
    ]);
    expect(counts).toEqual(feeds.map(({ name, expected }) => [name, expected?.articles.length]));
    expect(new Set(pollite.process.logged("polled").map(({ trigger }) => trigger))).toEqual(
      new Set(["schedule"]),
    );

    for (const httpStatus of [304, 200]) {
      round += 1;
      const { results } = await pollite.api.post("/sources/refresh", { ids, wait: true });
      expect(results).toMatchObject(
        feeds.map(({ name }) => ({
          httpStatus: name === CUT_OFF ? 200 : httpStatus,
          error: null,
          newArticles: 0,
          updatedArticles: 0,
        })),
      );
    }
  });

  const cases = sharedDir ? Object.entries(JSON.parse(sharedFile("cases", "expected.json").toString())) : [];
  test.concurrent.for(cases)(
    "of the kind %s give the right articles over their polls",
    async ([, { contentType, polls, articles, lastPoll }]) => {
      const host = await publishers.host();
      const headers = contentType ? { "Content-Type": contentType } : {};
      const source = await pollite.api.addSource(
        host.serve("/", (_, nth) => ({ body: sharedFile("cases", polls[nth - 1]), headers })),
      );
      let poll = source.firstPoll;
      for (const _ of polls.slice(1)) poll = await pollite.api.poll(source.id);

      const spaced = (text: string | null) => text?.replace(/\s+/g, " ");
      const stored = (await pollite.api.articles(source.id)).map((article) => ({
        ...article,
        title: spaced(article.title),
        contentText: spaced(article.contentText),
      }));
      expect(stored).toHaveLength(articles.length);
      expect(stored).toEqual(
        expect.arrayContaining(articles.map((article) => expect.objectContaining(article))),
      );
      expect(poll).toMatchObject({ outcome: "ok", ...lastPoll });
    },
  );
});
