import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import RssParser from "rss-parser";
import { corpusFeeds } from "../../test/support/shared.ts";
import { median } from "../median.ts";
import { readFeed } from "./read.ts";
import { cpuMs, spread } from "./timing.ts";

const WARM_UPS = 2;
const ROUNDS = 7;
/** So that a spell lasts about as long as feedparser's one pass, and a busy machine slows both alike. */
const PASSES = 8;
const PYTHON = process.env.PYTHON ?? "/usr/bin/python3";
const SCRIPT = fileURLToPath(new URL("time_feedparser.py", import.meta.url));

interface Run {
  ms: number;
  articles: number;
}

export async function compareOnCorpus(sharedDir: string): Promise<void> {
  // Neither of the other two reads JSON Feed.
  const feeds = corpusFeeds().filter(({ name, expected }) => expected && !name.endsWith(".json"));
  const bodies = feeds.map(({ bytes }) => bytes);
  const paths = feeds.map(({ name }) => join(sharedDir, "corpus", "feeds", name));
  const readers = [
    { name: "Pollite, sanitising", run: () => time(bodies, (body) => readFeed(body, true).length) },
    { name: "Pollite, not sanitising", run: () => time(bodies, (body) => readFeed(body, false).length) },
    { name: "rss-parser", run: () => time(bodies, rssParserCount) },
    { name: "feedparser, sanitising", run: async () => timeFeedparser(paths) },
  ].map((reader) => ({ ...reader, samples: [] as number[], articles: 0 }));

  for (const reader of readers.slice(0, -1))
    for (let round = 0; round < WARM_UPS; round++) await reader.run();
  for (let round = 0; round < ROUNDS; round++) {
    for (const reader of readers) {
      const { ms, articles } = await reader.run();
      reader.samples.push(ms);
      reader.articles = articles;
    }
  }

  const megabytes = bodies.reduce((sum, body) => sum + body.length, 0) / 1e6;
  console.log(`${feeds.length} XML feeds, ${megabytes.toFixed(1)} MB, ${ROUNDS} rounds after warming up`);
  for (const { name, samples, articles } of readers) {
    console.log(`  ${name.padEnd(25)}${spread(samples).padEnd(20)}${articles} articles`);
  }
  const [clean = 0, raw = 0, rssParser = 0, feedparser = 0] = readers.map(({ samples }) => median(samples));
  console.log(`  ${(feedparser / clean).toFixed(1)} times feedparser's speed (target: 10)`);
  console.log(`  ${(rssParser / raw).toFixed(1)} times rss-parser's speed (target: above 1)\n`);
}

async function time(bodies: Buffer[], count: (body: Buffer) => number | Promise<number>): Promise<Run> {
  let articles = 0;
  const ms = await cpuMs(async () => {
    for (let pass = 0; pass < PASSES; pass++) for (const body of bodies) articles += await count(body);
  });
  return { ms: ms / PASSES, articles: articles / PASSES };
}

function rssParserCount(body: Buffer): Promise<number> {
  return new RssParser().parseString(body.toString()).then(
    (feed) => feed.items.length,
    () => 0,
  );
}

function timeFeedparser(paths: string[]): Run {
  const [ms, articles] = execFileSync(PYTHON, [SCRIPT, ...paths], { encoding: "utf8" }).split(" ");
  return { ms: Number(ms), articles: Number(articles) };
}
