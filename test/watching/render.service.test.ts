import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { findChromium } from "../../platform/browser/chromium.ts";
import { findOnPath } from "../../platform/embedded/executables.ts";
import { run } from "../cli/run.ts";
import { eventually } from "../support/eventually.ts";
import type { Publisher } from "../support/publishers.ts";
import { useService } from "../support/service.ts";

const chromium = findChromium(process.env);
const { pollite, publishers } = useService();
const cli = (...args: string[]) => run(args, pollite.cliEnv);

const page = (script: string, body = "") => ({
  headers: { "Content-Type": "text/html", ETag: '"shell"', "Set-Cookie": "visit=1" },
  body: `<!doctype html><title>Quay</title><h1>Berths</h1><p id="free">Loading…</p>${body}
    <script type="module">const get = (...args) => fetch(...args).then((reply) => reply.text()); ${script}</script>`,
});
const shared = (body: string) => ({ body, headers: { "Access-Control-Allow-Origin": "*" } });
const addPage = (url: string, fields = {}) =>
  pollite.api.addIdleSource(url, { type: "website", render: true, ignoreRobots: true, ...fields });
const texts = async (id: string) => (await pollite.api.articles(id)).map(({ contentText }) => contentText);
const paths = (host: Publisher) => host.requests.map(({ path }) => path);

/** The pages of these tests queue for the browsers, which may take longer than a refresh waits. */
async function firstPoll(id: string) {
  await pollite.api.refresh([id]);
  await eventually(async () => expect(await pollite.api.polls(id)).not.toEqual([]));
  return (await pollite.api.polls(id))[0];
}

async function expectNoOtherWayOut() {
  const [site, outside] = await publishers.hosts(2);
  const stun = createSocket("udp4");
  let packets = 0;
  await once(stun.on("message", () => packets++).bind(0, outside.address), "listening");
  const [out, udp] = [outside.url("/"), `${outside.address}:${stun.address().port}`];
  const script = `
      const out = "${out}";
      const socket = 'new WebSocket("' + out.replace("http", "ws") + '")';
      const inWorker = (code) => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
      const ways = [
        () => eval(socket),
        () => new Worker(inWorker(socket)),
        () => new SharedWorker(inWorker('fetch("' + out + '")')),
        () => navigator.serviceWorker.register("/worker.js"),
        () => new EventSource(out),
        () => new WebTransport("https://${udp}/").ready,
        () => navigator.sendBeacon(out, "x"),
        () => open(out),
        () => Object.assign(document.createElement("a"), { href: "/file.zip", download: "file" }).click(),
        async () => document.body.append(await get("${import.meta.url}")),
        async () => {
          const turn = { urls: "turn:${outside.address}:${outside.port}?transport=tcp", username: "a", credential: "b" };
          const peer = (window.peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:${udp}" }, turn] }));
          peer.createDataChannel("out");
          await peer.setLocalDescription();
        },
      ];
      for (const way of ways) Promise.resolve().then(way).catch(() => {});
      setTimeout(() => (free.textContent = "Tried " + ways.length), 2000);`;
  const markup = `${["prefetch", "preconnect"].map((rel) => `<link rel="${rel}" href="${out}">`).join("")}
      <script type="speculationrules">{"prefetch":[{"urls":["${out}"]}],"prerender":[{"urls":["/next"]}]}</script>
      <iframe src="${out}"></iframe><iframe src="${import.meta.url}"></iframe>`;
  const { id } = await addPage(site.serve("/", page(script, markup)));
  const poll = await firstPoll(id);
  stun.close();

  expect(poll).toMatchObject({ outcome: "ok", error: null });
  const [text] = await texts(id);
  expect(text).toContain("Tried 11");
  expect(text).not.toContain("createSocket");
  expect(outside.requests).toEqual([]);
  expect({ packets, connections: outside.connections, paths: paths(site) }).toEqual({
    packets: 0,
    connections: 0,
    paths: ["/"],
  });
}

test("warns at every poll, and in why, of a page that is all but empty without its scripts", async () => {
  const site = await publishers.host();
  const { id } = await addPage(site.serve("/", page("")), { render: false });
  await pollite.api.poll(id);
  expect((await pollite.api.poll(id)).warning).toContain("--render");
  expect((await cli("why", id)).stdout).toContain("--render");
});

describe
  .skipIf(!chromium)
  .concurrent(chromium ? "in Chromium" : "in Chromium (skipped: it is not on PATH)", () => {
    test("a page filled by scripts takes one command, and alerts though its document never changes", {
      concurrent: false,
    }, async () => {
      const [site, chat] = await publishers.hosts(2);
      const shell = page('free.textContent = (await get("/free")) + " free"');
      const url = site.serve("/", ({ headers }) => (headers["if-none-match"] ? { status: 304 } : shell));
      site.serve("/free", (_, nth) => ({ body: nth < 3 ? "None" : "Three" }));
      const flags = ["--type", "website", "--render"];
      expect((await cli("add", url, ...flags, "--preview")).stdout).toContain("None free");
      const { id } = (await cli("add", url, ...flags, "--tag", "quay", "--json")).json();
      await pollite.api.post("/webhooks", { url: chat.serve("/hook", {}), format: "ntfy", tag: "quay" });
      expect(await pollite.api.poll(id)).toMatchObject({ outcome: "ok", newArticles: 1, warning: null });
      await eventually(() => expect(chat.requests.at(-1)?.body).toMatch(/Berths\n− .*None.*\n\+ .*Three/));
    });

    test("sends each host one run of requests after its cooldown, and secrets only to the source's own", async () => {
      const [site, api] = await publishers.hosts(2);
      await pollite.api.addSource(api.feed("news"), { pollDelaySeconds: 4 });
      const script = `
      const one = (path) => get("${api.url("")}" + path, { referrerPolicy: "unsafe-url" });
      const parts = await Promise.all([one("/a"), get("/own"), one("/moved"), get("/own", { method: "POST", body: "q" })]);
      const closed = await one("/closed").catch(() => "unread");
      free.attachShadow({ mode: "open" }).textContent = [...parts, closed].join(" ");`;
      const unwanted = '<img src="/a.png"><video src="/a.mp4"></video><link rel="stylesheet" href="/a.css">';
      const url = site.serve("/?token=s3cret0123456789", page(script, unwanted));
      site.serve("/own", ({ body }) => ({ body: `own${body}`, delayMs: 50 }));
      api.serve("/a", { ...shared("a"), delayMs: 50 });
      api.serve("/moved", { status: 302, headers: { ...shared("").headers, Location: "/b" } });
      api.serve("/b", shared("b"));
      api.serve("/closed", { body: "only for its own pages" });
      const { id } = await addPage(url, { headers: { "X-Key": "k3y", Cookie: "session=abc" } });
      await firstPoll(id);

      expect(await texts(id)).toEqual([expect.stringContaining("a own b ownq unread")]);
      expect(paths(site).slice(1)).toEqual(["/own", "/own"]);
      expect(site.requests[1].headers).toMatchObject({ "x-key": "k3y", cookie: "session=abc; visit=1" });
      expect(JSON.stringify(api.requests)).not.toMatch(/k3y|s3cret|session|visit|Chrome/);
      expect(api.gapsMs()[0]).toBeGreaterThanOrEqual(4000);
      expect(Math.min(site.shortestGapMs(), api.shortestGapMs())).toBeGreaterThanOrEqual(0);
    });

    test("two pages that call each other's hosts both finish", async () => {
      const sites = await publishers.hosts(2);
      const sources = sites.map((site, at) => {
        site.serve("/name", shared(`Quay ${at}`));
        return addPage(
          site.serve("/", page(`free.textContent = await get("${sites[1 - at].url("/name")}")`)),
        );
      });
      const ids = (await Promise.all(sources)).map(({ id }) => id);
      await Promise.all(ids.map(firstPoll));
      expect((await Promise.all(ids.map(texts))).join()).toMatch(/Quay 1.*Quay 0/s);
      for (const site of sites) expect(site.shortestGapMs()).toBeGreaterThanOrEqual(0);
    });

    test("a 429 pauses the host that gave it, and a page that needs that host waits and stores nothing", async () => {
      const [site, other, api] = await publishers.hosts(3);
      const data = api.serve("/data", { status: 429, headers: { "Retry-After": "600" } });
      for (const host of [site, other]) {
        const { id } = await addPage(host.serve("/", page(`free.textContent = await get("${data}")`)));
        const poll = await firstPoll(id);
        expect(poll).toMatchObject({ outcome: "throttled", error: expect.stringContaining(api.address) });
        expect(await texts(id)).toEqual([]);
      }
      expect(paths(api)).toEqual(["/data"]);
    });

    test("drops the result of a page whose source is edited meanwhile", async () => {
      const site = await publishers.host();
      const { id } = await addPage(site.serve("/", page('free.textContent = await get("/free")')));
      site.serve("/free", async (_, nth) => {
        if (nth === 1) await pollite.api.patch(`/sources/${id}`, { selector: "#free" });
        return { body: `Reading ${nth}` };
      });
      await firstPoll(id);
      expect(await texts(id)).toEqual(["Reading 2"]);
      expect(await pollite.api.polls(id)).toHaveLength(1);
    });

    test("the address guard refuses a page's requests and their redirects, and the poll warns of it", async () => {
      const [site, hop] = await publishers.hosts(2);
      const inside = await publishers.host("127.4.0.1");
      const moved = hop.serve("/", {
        status: 302,
        headers: { ...shared("").headers, Location: inside.url("/") },
      });
      const script = `await Promise.allSettled([get("${inside.url("/")}"), get("${moved}")]); free.textContent = "Open"`;
      const { id } = await addPage(site.serve("/", page(script)));
      expect(await firstPoll(id)).toMatchObject({
        outcome: "ok",
        warning: expect.stringContaining("ALLOW_PRIVATE"),
      });
      expect([hop.requests.length, inside.connections]).toEqual([1, 0]);
    });

    test("a page has no other way out than its requests", expectNoOtherWayOut);

    test.for([
      ["hangs", "while (true);", "timeout", /scripts hang/],
      ["floods", 'for (let n = 0; n < 400; n++) fetch("/" + n);', "too-large", /more than 300 requests/],
      ["gets no data", 'free.textContent = await get("/broken")', "server-error", /HTTP 500/],
      ["goes where robots.txt forbids", 'location = "/private"', "robots", /robots.txt/],
    ] as const)("fails the poll of a page that %s", async ([, script, failureCause, error]) => {
      const site = await publishers.host();
      site.serve("/robots.txt", { body: "User-agent: *\nDisallow: /private" });
      site.serve("/broken", { status: 500, body: "Sorry" });
      const { id } = await addPage(site.serve("/", page(script)), { ignoreRobots: false });
      expect((await firstPoll(id)).error).toMatch(error);
      expect(await pollite.api.source(id)).toMatchObject({ failureCause });
      expect(await texts(id)).toEqual([]);
    });
  });

test.skipIf(!chromium)("a worker that is killed in mid-page loses nothing", async () => {
  const site = await publishers.host();
  const { id } = await addPage(site.serve("/", page('free.textContent = await get("/free")')));
  site.serve("/free", (_, nth) => ({ body: `Reading ${nth}`, delayMs: nth === 1 ? 60_000 : 0 }));
  await pollite.api.refresh([id]);
  await eventually(() => expect(paths(site)).toContain("/free"));
  await pollite.process.stop("SIGKILL");
  await pollite.launch();
  // Spares the test the rest of the lease.
  await pollite.sql("update hosts set leased_until = now(), cooldown_since = now() where host = $1", [
    site.address,
  ]);
  await eventually(async () => expect(await texts(id)).toEqual([expect.stringContaining("Reading 2")]));
  expect(await pollite.api.polls(id)).toHaveLength(1);
});

describe.skipIf(process.platform === "darwin")("on a worker with a PATH of its own", () => {
  const folder = mkdtempSync(join(process.env.TEST_SCRATCH as string, "path-"));
  const whole = findOnPath("chromium", process.env);
  beforeAll(() => pollite.restart({ env: { PATH: folder } }));

  test("without Chromium, the poll fails with the command that installs it", async () => {
    const site = await publishers.host();
    const { id } = await addPage(site.serve("/", page("")));
    expect((await firstPoll(id)).error).toContain("apt-get install chromium");
    expect((await cli("doctor")).stdout).toContain("found no Chromium");
  });

  // The other tests get the headless shell, where that is installed too.
  test.skipIf(!whole)("a page has no other way out of the whole Chromium either", async () => {
    const script = `#!/bin/sh\nPATH=/usr/bin:/bin exec "${whole}" "$@"`;
    writeFileSync(join(folder, "chromium"), script, { mode: 0o755 });
    await expectNoOtherWayOut();
  });
});
