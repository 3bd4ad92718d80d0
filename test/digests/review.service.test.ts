import { describe, expect, test } from "vitest";
import { run } from "../cli/run.ts";
import { Api } from "../support/api.ts";
import { configured } from "../support/configured.ts";
import { eventually } from "../support/eventually.ts";
import { page, type TestItem } from "../support/feeds.ts";
import { useService } from "../support/service.ts";

const { pollite, publishers } = useService(configured);
const cli = (args: string[], env = {}) => run(args, { ...pollite.cliEnv, ...env });

const NEWS = [
  { title: "Bridge closes", body: "The harbour bridge closes on Monday." },
  { title: "Ferry sold", body: "The council has sold its oldest ferry." },
  { title: "Cup final", body: "Rovers won the cup final on penalties." },
];

async function podcastWith(fields: object, items: TestItem[] = NEWS) {
  const podcast = await pollite.api.addPodcast(fields);
  const addNews = async (news: TestItem[], path = "a") =>
    pollite.api.addSource((await publishers.host()).feed(path, news), { podcastId: podcast.id });
  await addNews(items);
  return { ...podcast, addNews };
}

async function digestOf(podcastId: string) {
  const { id } = await pollite.api.post(`/podcasts/${podcastId}/digests`);
  return eventually(async () => {
    const digest = await pollite.api.get(`/digests/${id}`);
    expect(digest.status).not.toBe("pending");
    return digest;
  });
}

async function listenTo(podcastId: string, events?: string[]) {
  const receiver = await publishers.host();
  await pollite.api.post("/webhooks", { url: receiver.serve("/hook", {}), podcastId, events });
  return () => receiver.requests.map(({ body }) => JSON.parse(body));
}

const statusOf = async (method: string, path: string, body?: object, api = pollite.api) =>
  (await api.request(method, path, body)).status;
const upcoming = async (id: string) =>
  (await pollite.api.all(`/podcasts/${id}/upcoming-articles`)).map(({ title }) => title).sort();
const titled = (digest: { stories: { title: string }[] }, title: string) =>
  digest.stories.find((story) => story.title === title);

describe.concurrent("review", () => {
  test("only the owner sees a draft, and it is sent once, as it was edited", async () => {
    const podcast = await podcastWith({ name: "Harbour", review: true, audio: true, intro: "Good morning." });
    const [byDefault, byName] = [
      await listenTo(podcast.id),
      await listenTo(podcast.id, ["digest.drafted", "digest.spoken"]),
    ];
    const reader = new Api(pollite.api.url, (await pollite.api.post("/keys", { name: "Customer" })).key);
    const feed = async () => (await fetch(podcast.feedUrls.digests)).text();

    const draft = await digestOf(podcast.id);
    const path = `/digests/${draft.id}`;
    expect(draft).toMatchObject({ status: "draft", audio: null });
    await eventually(() => expect(byName()).toMatchObject([{ type: "digest.drafted", data: draft }]));
    expect(await feed()).not.toContain("<item>");
    expect(await reader.all(`/podcasts/${podcast.id}/digests`)).toEqual([]);
    for (const hidden of [path, `/ui${path}`])
      expect(await statusOf("GET", hidden, undefined, reader)).toBe(404);
    expect((await reader.request("GET", `/ui/podcasts/${podcast.id}`)).text).not.toContain(draft.id);
    expect(await statusOf("POST", `${path}/audio`)).toBe(422);

    const stories = [
      { ...titled(draft, "Cup final"), summary: "Rovers <b>lost</b>." },
      titled(draft, "Bridge closes"),
    ];
    const edited = await pollite.api.patch(path, { stories });
    expect(edited.stories).toEqual(stories);
    expect(edited.html).toContain("Rovers &lt;b&gt;lost");
    for (const format of [edited.text, edited.html, edited.script]) {
      expect(format).toMatch(/Good morning.*Cup final.*lost.*Bridge closes/s);
      expect(format).not.toMatch(/ferry|penalties/i);
    }

    await Promise.all([1, 2].map(() => pollite.api.post(`${path}/publish`)));
    const spoken = await eventually(() => {
      expect(byName()).toMatchObject([{}, { type: "digest.spoken" }]);
      return byName()[1].data;
    });
    const audio = new URL(spoken.audio.url);
    expect((await fetch(pollite.api.url + audio.pathname + audio.search)).status).toBe(200);
    const completed = { type: "digest.completed", data: { podcastName: "Harbour", text: edited.text } };
    await eventually(() => expect(byDefault()).toMatchObject([completed]));
    expect(await feed()).toContain(draft.id);
    expect((await reader.get(path)).text).toBe(edited.text);
    expect(await statusOf("PATCH", path, { stories })).toBe(409);

    expect(await statusOf("DELETE", path)).toBe(204);
    expect(await feed()).not.toContain(draft.id);
    expect(await upcoming(podcast.id)).toEqual([]);
  });

  test("a draft blocks no other, frees its articles when discarded, and outlives them", async () => {
    const podcast = await podcastWith({ review: true });
    const first = await digestOf(podcast.id);
    await podcast.addNews([{ title: "Storm warning", body: "A storm reaches the coast tonight." }]);
    const second = await digestOf(podcast.id);
    expect(second.stories).toMatchObject([{ title: "Storm warning" }]);
    await statusOf("DELETE", `/digests/${second.id}`);
    expect(await upcoming(podcast.id)).toEqual(["Storm warning"]);

    await pollite.sql("update digests set finished_at = '2001-01-01' where id = $1", [first.id]);
    await pollite.sql("update articles set dated_at = '2001-01-01' where id = any($1)", [first.articleIds]);
    await pollite.temporal.workflow.getHandle((await pollite.api.post("/cleanup")).workflowId).result();
    expect(await statusOf("GET", `/articles/${first.articleIds[0]}`)).toBe(404);
    expect((await pollite.api.patch(`/digests/${first.id}`, { stories: first.stories })).text).toBe(
      first.text,
    );
    expect((await pollite.api.post(`/digests/${first.id}/publish`)).text).toBe(first.text);
  });

  test("an edit keeps a private link from readers, and hides a secret that the reviewer types", async () => {
    const secret = "Zq8vLx3Tn7Wk2Rb9Hd4Mf6";
    const podcast = await podcastWith({ review: true }, []);
    await podcast.addNews([{ ...NEWS[0], link: `https://paid.test/${secret}/1` }], `private/${secret}/feed`);
    const { id, stories } = await digestOf(podcast.id);
    const edited = await pollite.api.patch(`/digests/${id}`, { stories, outro: `Our token is ${secret}.` });
    expect(edited.html).toContain(`href="https://paid.test/${secret}/1"`);
    await pollite.api.post(`/digests/${id}/publish`);

    const reader = new Api(pollite.api.url, (await pollite.api.post("/keys", { name: "Reader" })).key);
    const shown = await reader.get(`/digests/${id}`);
    expect(JSON.stringify(shown)).not.toContain(secret);
    expect(shown.html).toContain("<h2>Bridge closes</h2>");
  });

  test("an edit with no story, or with another digest's article, is refused", async () => {
    const { id } = await digestOf((await podcastWith({ review: true })).id);
    for (const stories of [[], [{ title: "Stray", articleIds: [id] }], [{ title: " " }]])
      expect(await statusOf("PATCH", `/digests/${id}`, { stories })).toBe(400);
  });

  test("the command edits a draft in $EDITOR, keeps an edit that fails, and publishes", async () => {
    const { id } = await podcastWith({ name: "Edited", review: true });
    expect(await cli(["digest", "Edited", "--require"])).toMatchObject({ code: 7 });
    const edit = (script: string) => cli(["digest", "edit", "Edited"], { EDITOR: `perl -pi -e '${script}'` });
    expect(await edit("s/summary:/sumary:/")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/sumary.*--file/s),
    });
    expect(await edit('s/on Monday/today: "sorry" #1/')).toMatchObject({ code: 0 });
    expect(await cli(["digest", "publish", "Edited"])).toMatchObject({ code: 0 });

    const [digest] = await pollite.api.all(`/podcasts/${id}/digests?status=completed`);
    expect(titled(digest, "Bridge closes")).toMatchObject({
      summary: 'The harbour bridge closes today: "sorry" #1.',
      publishers: { length: 1 },
    });
    expect(await cli(["digest", "Edited", "--require"])).toMatchObject({ code: 9, stdout: "" });
  });
});

describe.concurrent("choosing", () => {
  test("storyFilter and sections apply at once, to the whole text of the stored articles", async () => {
    const long = {
      title: "Budget passed",
      body: `${"The debate was long. ".repeat(1200)}Rovers get a grant.`,
    };
    const { id } = await podcastWith({}, [...NEWS, long]);
    const sections = [
      { title: "Ourselves", query: "rovers" },
      { title: "Transport", query: "bridge OR ferry OR cup" },
    ];
    await pollite.api.patch(`/podcasts/${id}`, { storyFilter: "-title:ferry", sections });
    expect(await upcoming(id)).toEqual(["Bridge closes", "Budget passed", "Cup final"]);
    const { stories } = await digestOf(id);
    expect(stories.map(({ section }) => section)).toEqual(["Ourselves", "Ourselves", "Transport"]);
    expect((await digestOf(id)).error).toContain("storyFilter");
    await pollite.api.patch(`/podcasts/${id}`, {
      storyFilter: null,
      sections: [sections[0], { title: "Other" }],
    });
    expect((await digestOf(id)).stories).toMatchObject([{ title: "Ferry sold", section: "Other" }]);
    expect(
      (await pollite.api.request("PATCH", `/podcasts/${id}`, { topic: "Delta NOT apps" })).text,
    ).toContain("storyFilter");
  });

  test("a watched page's story tells each change", async () => {
    const [{ id }, host] = [await pollite.api.addPodcast(), await publishers.host()];
    const serve = (price: number) =>
      host.serve("/prices", { body: page(`The Pro plan costs $${price} a month.`) });
    const source = await pollite.api.addSource(serve(20), { podcastId: id, type: "website" });
    for (const price of [25, 30]) {
      serve(price);
      await pollite.api.poll(source.id);
      expect((await digestOf(id)).stories[0].summary).toMatch(
        new RegExp(`${price - 5} a month.* is now .*${price} a month`),
      );
    }
  });
});
