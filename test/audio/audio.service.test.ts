import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { defaultPayloadConverter } from "@temporalio/common";
import { historyFromJSON } from "@temporalio/common/lib/proto-utils";
import Parser from "rss-parser";
import { afterAll, describe, expect, test } from "vitest";
import { durationSeconds, readMp3 } from "../../domain/audio/mp3.ts";
import { encodeWav } from "../../domain/audio/wav.ts";
import { run } from "../cli/run.ts";
import { recorded } from "../releases/recorded.ts";
import { createDatabase, postgresUrl, runSql } from "../support/database.ts";
import { eventually } from "../support/eventually.ts";
import { Publishers, type Reply } from "../support/publishers.ts";
import { ON_POSTGRES, useService } from "../support/service.ts";
import { inScratch, lacks, needing, probe, probeTags, tone } from "./programs.ts";

const API_KEY = "the-operators-own-key";
const PUBLIC_URL = "https://pods.invalid/news";
const CENTS_PER_CHARACTER = 0.001;

const SECOND = (await encodeWav(tone(1))) as Uint8Array;
/** More than one stored chunk. */
const SOUND = Buffer.concat(Array(50).fill(SECOND));

const voices = new Publishers();
afterAll(() => voices.close());
const voice = await voices.host();
/** Each test's script repeats a word of its own, by which the voice knows how to answer. */
const answers = new Map<string, (nth: number) => Reply | Promise<Reply>>();
const heard = (word: string): string[] =>
  voice.requests.map(({ body }) => JSON.parse(body || "{}").input).filter((input) => input?.startsWith(word));
const url = voice.serve("/v1/audio/speech", ({ body }) => {
  const [word] = JSON.parse(body).input.split(" ");
  return answers.get(word)?.(heard(word).length) ?? { body: SOUND };
});

const speech = { "base-url": url.replace("/audio/speech", ""), model: "tts", voice: "ann" };
const { pollite, publishers } = useService({
  env: { API_KEY, PUBLIC_URL, SPEECH_API_KEY: "the-voices-key" },
  app: { speech: { ...speech, "cents-per-million-characters": CENTS_PER_CHARACTER * 1e6 } },
});

/** As a podcast app would, with no key, through a proxy at PUBLIC_URL. */
function open(publicUrl: string, headers = {}, method = "GET") {
  expect(publicUrl.startsWith(`${PUBLIC_URL}/`), publicUrl).toBe(true);
  return fetch(publicUrl.replace(PUBLIC_URL, pollite.api.url), { method, headers });
}
const bytesOf = async (response: Response) => Buffer.from(await response.arrayBuffer());
const feedOf = async ({ feedUrls }) => new Parser().parseString(await (await open(feedUrls.digests)).text());
const cli = (...args: string[]) => run(args, pollite.cliEnv);

/** Starts the audio of a digest whose script makes three pieces. */
async function speak(word: string, fields = {}, id = randomUUID()) {
  const podcast = await pollite.api.addPodcast(fields);
  const paragraphs = [1, 2, 3].map((number) => `${word} ${number} `.repeat(1000).slice(0, 999).concat("."));
  await pollite.sql(
    `insert into digests (id, podcast_id, trigger, consume, status, text, html, script, finished_at)
     values ($1, $2, 'request', true, 'completed', 'Text', '<p>Text</p>', $3, now())`,
    [id, podcast.id, `${paragraphs.join("\n\n")}\n`],
  );
  await pollite.api.post(`/digests/${id}/audio`);
  return { id, podcast, paragraphs };
}

function spoken(id: string) {
  return eventually(async () => {
    const digest = await pollite.api.get(`/digests/${id}`);
    expect(digest.audio?.status).toMatch(/done|failed/);
    return digest;
  });
}

async function addNews(podcastId: string) {
  const body =
    "The old bridge closes on Monday for repairs. Ferries will run every ten minutes until it opens.";
  const feed = (await publishers.host()).feed("news", [{ title: "The old bridge closes", body }]);
  await pollite.api.addSource(feed, { podcastId });
}

const chunksOf = (id: string) => pollite.sql("select from audio_chunks where digest_id = $1", [id]);

describe.concurrent("audio", () => {
  test("is spoken in pieces, each an activity and each paid for, which join into one file", async () => {
    const id = randomUUID();
    const activityIds = [];
    answers.set("whole", async () => {
      const { raw } = await pollite.temporal.workflow.getHandle(`audio/${id}`).describe();
      activityIds.push(...raw.pendingActivities.map(({ activityId }) => activityId));
      return { body: SOUND };
    });
    const { paragraphs } = await speak("whole", {}, id);
    const { audio, costCents } = await spoken(id);
    expect(heard("whole")).toEqual(paragraphs);
    const call = voice.requests.find(({ body }) => body.includes("whole"));
    expect(call?.headers.authorization).toBe("Bearer the-voices-key");
    expect(JSON.parse(call?.body as string)).toMatchObject({
      model: "tts",
      voice: "ann",
      response_format: "mp3",
    });
    expect(costCents).toBe(3);

    const file = readMp3(await bytesOf(await open(audio.url)));
    expect(Buffer.concat([SOUND, SOUND, SOUND]).equals(file?.data)).toBe(true);
    expect(audio.durationSeconds).toBe(durationSeconds(file?.size));
    expect(activityIds).toEqual(["1", "2", "3"]);
  });

  test("answers HEAD, ranges and conditions, with its podcast's token and no other", async () => {
    const { id, podcast } = await speak("ranges");
    const { url } = (await spoken(id)).audio;
    const whole = await bytesOf(await open(url));
    const { headers } = await open(url, {}, "HEAD");
    expect(Object.fromEntries(headers)).toMatchObject({
      "content-type": "audio/mpeg",
      "content-length": String(whole.length),
      "accept-ranges": "bytes",
    });
    for (const [first, last] of [
      [0, 1],
      [200, 700_000],
      [whole.length - 1, whole.length - 1],
    ]) {
      const part = await open(url, { Range: `bytes=${first}-${last}`, "If-Range": headers.get("ETag") });
      expect([part.status, part.headers.get("Content-Range")]).toEqual([
        206,
        `bytes ${first}-${last}/${whole.length}`,
      ]);
      expect((await bytesOf(part)).equals(whole.subarray(first, last + 1))).toBe(true);
    }

    const status = async (to: string, given = {}) => (await open(to, given, "HEAD")).status;
    expect(await status(url, { Range: `bytes=${whole.length}-` })).toBe(416);
    expect(await status(url, { Range: "bytes=0-1", "If-Range": '"another"' })).toBe(200);
    expect(await status(url, { "If-None-Match": headers.get("ETag") })).toBe(304);
    const other = await pollite.api.addPodcast();
    for (const wrong of [
      url.split("?")[0],
      url.replace(podcast.feedToken, other.feedToken),
      url.replace(id, randomUUID()),
    ])
      expect(await status(wrong), wrong).toBe(401);
  });

  test("adds an enclosure to an item that was in the feed all along, with all that podcast apps require", async () => {
    let release = (_: Reply) => {};
    const held = new Promise<Reply>((resolve) => (release = resolve));
    answers.set("feed", () => held);
    const { id, podcast } = await speak("feed", { name: "Q&A <daily>", language: "German" });
    const etag = (await open(podcast.feedUrls.digests, {}, "HEAD")).headers.get("ETag");
    expect((await open(podcast.feedUrls.digests, { "If-None-Match": etag })).status).toBe(304);
    const [early] = (await feedOf(podcast)).items;
    expect(early).toMatchObject({ guid: `urn:uuid:${id}`, "content:encoded": "<p>Text</p>" });
    expect(early.enclosure).toBeUndefined();
    expect((await pollite.api.request("GET", `/digests/${id}/audio.mp3`)).status).toBe(404);

    release({ body: SECOND });
    const { audio } = await spoken(id);
    expect((await open(podcast.feedUrls.digests, { "If-None-Match": etag }, "HEAD")).status).toBe(200);
    const feed = await feedOf(podcast);
    const { length } = await bytesOf(await open(audio.url));
    expect(feed).toMatchObject({
      title: "Q&A <daily>",
      description: "Q&amp;A &lt;daily&gt;",
      link: `${PUBLIC_URL}/`,
      language: "de",
      feedUrl: podcast.feedUrls.digests,
      itunes: { categories: ["News"], explicit: "false" },
      items: [
        {
          guid: early.guid,
          title: expect.stringMatching(/^Q&A <daily>, \d+\. \p{L}+ \d{4}$/u),
          enclosure: { url: audio.url, length: String(length), type: "audio/mpeg" },
          itunes: { duration: "3" },
        },
      ],
    });
    const png = await bytesOf(await open(feed.itunes?.image as string));
    expect([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([
      "PNG",
      1400,
      1400,
    ]);
  });

  test.skipIf(lacks("ffprobe"))(
    needing(["ffprobe"], "of two voices has tags, its cover, chapters and a transcript"),
    async () => {
      const site = await publishers.host();
      const cover = await readFile("api/audio/podcast-image.png");
      const imageUrl = site.serve("/cover.png", { body: cover });
      const podcast = await pollite.api.addPodcast({
        name: "Früh",
        audio: true,
        voices: ["eve", "bob"],
        imageUrl,
      });
      const items = ["港口 bridge closes", "Cup final tonight"].map((title) => ({ title }));
      await pollite.api.addSource(site.feed("news", items), { podcastId: podcast.id, pollDelaySeconds: 8 });
      const { audio, stories } = await spoken((await pollite.api.post(`/podcasts/${podcast.id}/digests`)).id);
      const calls = voice.requests.map(({ body }) => JSON.parse(body || "{}").voice);
      expect(calls.filter((name) => name === "eve" || name === "bob")).toEqual(["eve", "eve", "bob", "eve"]);

      const xml = await (await open(podcast.feedUrls.digests)).text();
      const linked = (name: string) => open(new RegExp(`<podcast:${name} url="(.+?)"`).exec(xml)[1]);
      const { chapters } = await (await linked("chapters")).json();
      const piece = durationSeconds(readMp3(SOUND).size);
      expect(chapters).toMatchObject(
        stories.map(({ title }, place) => ({
          title,
          startTime: expect.closeTo((place + 1) * (piece + 1.5), 1),
        })),
      );
      expect(await (await linked("transcript")).text()).toMatch(/^WEBVTT.*<v Host 2>From Test feed: /s);

      const file = await bytesOf(await open(audio.url));
      expect([file.includes(cover), site.requestsFor(imageUrl).length]).toEqual([true, 1]);
      expect(site.shortestGapMs()).toBeGreaterThanOrEqual(8000);
      expect(await probeTags(file)).toMatchObject({
        format: { tags: { title: (await feedOf(podcast)).items[0].title, album: "Früh" } },
        streams: [{ codec_name: "mp3" }, { codec_name: "png" }],
        chapters: chapters.map(({ title, startTime }) => ({
          start: Math.round(startTime * 1000),
          tags: { title },
        })),
      });
      const seconds = expect.closeTo(audio.durationSeconds, 1);
      expect(await probe(file)).toEqual({ seconds, decodedSeconds: seconds, warnings: "" });
    },
  );

  test("that the cap cannot cover is not begun, and can be asked for again", async () => {
    const { id, podcast } = await speak("dear", { maxLlmCostCents: 2 });
    expect(await spoken(id)).toMatchObject({
      status: "completed",
      costCents: 0,
      audio: { status: "failed", url: null, error: expect.stringContaining("maxLlmCostCents is 2") },
    });
    expect(heard("dear")).toEqual([]);
    expect((await feedOf(podcast)).items).toHaveLength(1);

    await pollite.api.patch(`/podcasts/${podcast.id}`, { maxLlmCostCents: 4 });
    await pollite.api.post(`/digests/${id}/audio`);
    expect(await spoken(id)).toMatchObject({ costCents: 3, audio: { status: "done", error: null } });
    expect((await pollite.api.post(`/digests/${id}/audio`)).audio.status).toBe("done");
  });

  const refusal = (status: number) => ({ status, body: '{"error": {"message": "No: the-voices-key"}}' });
  test.for([
    ["busy", refusal(503), "done", null, 3],
    ["wav", { body: tone(1) }, "done", null, 3],
    [
      "refused",
      refusal(401),
      "failed",
      "Check SPEECH_API_KEY. The voice answered HTTP 401 No: [SPEECH_API_KEY]",
      1,
    ],
    ["page", { body: "<html>" }, "failed", expect.stringContaining("neither MP3 nor"), 2],
    [
      "changed",
      { body: Buffer.from("\xff\xfb\x90\x00".padEnd(417, "\0"), "latin1") },
      "failed",
      expect.stringContaining("sample rate"),
      2,
    ],
  ] as const)("whose second piece is answered with %s", async ([word, reply, status, error, costCents]) => {
    answers.set(word, (nth) => (nth === 2 ? reply : { body: SECOND }));
    const { id } = await speak(word);
    expect(await spoken(id)).toMatchObject({ status: "completed", costCents, audio: { status, error } });
    expect((await chunksOf(id)).length > 0).toBe(status === "done");
  });

  test("is deleted with its digest, at the end of its retention or with its podcast", async () => {
    const [old, removed] = await Promise.all([speak("old"), speak("removed")]);
    await Promise.all([spoken(old.id), spoken(removed.id)]);
    await pollite.api.delete(`/podcasts/${removed.podcast.id}`);
    expect(await chunksOf(removed.id)).toEqual([]);
    expect(await chunksOf(old.id)).not.toEqual([]);
    await pollite.sql("update digests set finished_at = now() - interval '91 days' where id = $1", [old.id]);
    await pollite.temporal.schedule.getHandle("cleanup").trigger("ALLOW_ALL");
    await eventually(async () => expect(await chunksOf(old.id)).toEqual([]));
  });

  test.skipIf(!postgresUrl)(`survives backup and restore, ${ON_POSTGRES}`, async ({ onTestFinished }) => {
    const { id } = await speak("kept");
    const file = await bytesOf(await open((await spoken(id)).audio.url));
    const copy = await createDatabase(postgresUrl as string);
    onTestFinished(async () => void (await copy.drop()));
    await inScratch(async (folder) => {
      const on = (DATABASE_URL: string) => ({ DATABASE_URL, POLLITE_URL: pollite.api.url });
      expect(await run(["backup", join(folder, "backup")], on(pollite.databaseUrl))).toMatchObject({
        code: 0,
      });
      expect(await run(["restore", join(folder, "backup")], on(copy.url))).toMatchObject({ code: 0 });
    });
    const rows = await runSql(
      copy.url,
      "select mp3 from audio_chunks where digest_id = $1 order by first_byte",
      [id],
    );
    expect(Buffer.concat(rows.map(({ mp3 }) => mp3)).equals(file)).toBe(true);
  });

  test("the commands make a podcast, print a trial and a digest, and save its audio", async () => {
    const podcast = (
      await cli("podcasts", "add", "Morning", "--audio", "--target-words", "300", "--json")
    ).json();
    expect(podcast).toMatchObject({ name: "Morning", audio: true, targetWords: 300 });
    await addNews(podcast.id);
    const trial = await cli("digest", "morning", "--trial", "--format", "script");
    expect(trial).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("The old bridge closes on Monday"),
    });
    expect(trial.stdout).not.toMatch(/[#[]|https?:/);
    const digest = (await cli("digest", "Morning", "--json")).json();
    expect((await feedOf(podcast)).items.map(({ guid }) => guid)).toEqual([`urn:uuid:${digest.id}`]);

    await inScratch(async (folder) => {
      expect(await cli("digest", "save", digest.id, join(folder, "a.mp3"))).toMatchObject({ code: 0 });
      expect(
        (await readFile(join(folder, "a.mp3"))).equals(await bytesOf(await open(digest.audio.url))),
      ).toBe(true);
    });
    const edited = await cli("podcasts", "edit", "Morning", "--no-audio", "--clear", "target-words");
    expect(edited.stdout).toMatch(
      /^Audio +no$.*^Digest length .*the default.*^Digests \(RSS\) +https:\/\/pods/ms,
    );
  });

  test("a digest whose workflow release 0.1.0 began ends, and is spoken", async () => {
    const podcast = await pollite.api.addPodcast({ audio: true });
    await addNews(podcast.id);
    const { events } = historyFromJSON(JSON.parse(recorded("0.1.0", "histories/digestWorkflow-1.json")));
    const [started, , , firstTask, firstActivity] = events ?? [];
    const id = randomUUID();
    const input = { payloads: [defaultPayloadConverter.toPayload(id)] };

    // An eager start hands the workflow's first task to this test, which answers it as 0.1.0's worker did.
    const {
      workflowService: service,
      options: { namespace },
    } = pollite.temporal;
    const { workflowType, taskQueue } = started.workflowExecutionStartedEventAttributes;
    const { eagerWorkflowTask } = await service.startWorkflowExecution({
      ...{ namespace, workflowType, taskQueue, input, workflowId: `digest/${id}`, requestId: id },
      requestEagerExecution: true,
    });
    await pollite.sql(
      "insert into digests (id, podcast_id, trigger, consume) values ($1, $2, 'request', true)",
      [id, podcast.id],
    );
    const scheduleActivityTaskCommandAttributes = {
      ...firstActivity.activityTaskScheduledEventAttributes,
      input,
    };
    await service.respondWorkflowTaskCompleted({
      namespace,
      taskToken: eagerWorkflowTask?.taskToken,
      sdkMetadata: firstTask.workflowTaskCompletedEventAttributes?.sdkMetadata,
      commands: [{ commandType: 1, scheduleActivityTaskCommandAttributes }],
    });

    expect(await pollite.temporal.workflow.getHandle(`digest/${id}`).result()).toEqual({
      status: "completed",
      articles: 1,
    });
    expect((await spoken(id)).audio.status).toBe("done");
  });
});

test("after a crash that also loses the workflow, only the piece in hand is paid for again", async () => {
  answers.set("crash", (nth) => (nth === 2 ? new Promise(() => {}) : { body: SECOND }));
  const { id, paragraphs } = await speak("crash");
  await eventually(() => expect(heard("crash")).toHaveLength(2));
  await pollite.process.stop("SIGKILL");
  await pollite.temporal.workflow.getHandle(`audio/${id}`).terminate();
  await pollite.launch();

  const { audio, costCents } = await spoken(id);
  expect(heard("crash")).toEqual([0, 1, 1, 2].map((index) => paragraphs[index]));
  expect(costCents).toBe(4);
  const file = readMp3(await bytesOf(await open(audio.url)));
  expect(Buffer.concat([SECOND, SECOND, SECOND]).equals(file?.data)).toBe(true);
});
