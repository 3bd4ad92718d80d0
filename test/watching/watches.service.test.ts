import { describe, expect, test } from "vitest";
import { run } from "../cli/run.ts";
import { eventually } from "../support/eventually.ts";
import { useService } from "../support/service.ts";
import { pdf } from "./pdf.ts";

const { pollite, publishers } = useService();
const cli = (...args: string[]) => run(args, pollite.cliEnv);
const html = (body: string): string =>
  `<!doctype html><title>Quay</title><nav><a href="/">Home</a></nav>${body}`;
const jobs = (...names: string[]): string =>
  html(`<h2>Jobs</h2><ul>${names.map((name) => `<li>${name}</li>`).join("")}</ul>`);
const offer = (availability: string): string =>
  html(
    `<p>Kettle</p><script type="application/ld+json">{"offers":{"price":"24.50","availability":"https://schema.org/${availability}"}}</script>`,
  );

/** Adds a watch with one command, serves each version in turn, and gives what a chat is told. */
async function watch(flags: string[], filter: string | null, versions: (string | Buffer)[]) {
  const [site, chat] = await publishers.hosts(2);
  const url = site.serve("/page", { body: versions[0] });
  const tag = site.address;
  const { id } = (await cli("add", url, "--type", "website", "--tag", tag, "--json", ...flags)).json();
  await pollite.api.post("/webhooks", {
    url: chat.serve("/hook", { status: 200 }),
    format: "ntfy",
    tag,
    filter,
  });
  for (const body of versions.slice(1)) {
    site.serve("/page", { body });
    expect(await pollite.api.poll(id)).toMatchObject({ outcome: "ok" });
  }
  return {
    id,
    site,
    url,
    alerts: () => chat.requests.map(({ body }) => body.split("\n").slice(1).join("\n")),
  };
}

// The last version of each alerts, so an alert too many would have come before it.
test.concurrent.for([
  {
    name: "a price under a threshold",
    flags: ["--value", "price=.price"],
    filter: "value.price<200",
    versions: ["219", "189.99", "205", "179"].map((price) =>
      html(`<p class="price"><del>$250</del> $${price}</p>`),
    ),
    alerts: ["− price: *219*\n+ price: *189.99*", "− price: *205*\n+ price: *179*"],
  },
  {
    name: "stock in a sidebar",
    filter: '"in stock" NOT "not in stock"',
    versions: ["Sold out", "Not in stock", "Sold out", "In stock"].map((state) =>
      html(`<h1>Kettle</h1><aside>${state}</aside>`),
    ),
    alerts: ["Kettle\n− Sold out\n+ In stock"],
  },
  {
    name: "stock in JSON-LD",
    filter: "value.availability=InStock",
    versions: ["SoldOut", "OutOfStock", "InStock"].map(offer),
    alerts: ["− availability: *OutOfStock*\n+ availability: *InStock*"],
  },
  {
    name: "a JSON value",
    flags: ["--value", "free=$.berths.free"],
    versions: [
      [0, 1],
      [0, 2],
      [3, 3],
    ].map(([free, at]) => JSON.stringify({ at, berths: { free } })),
    alerts: ["− free: *0*\n+ free: *3*"],
  },
  {
    name: "terms of service",
    versions: ["never", "may"].map((word) =>
      html(`<h2>Your data</h2><p>${"Many words come first. ".repeat(65)}We ${word} sell your data.</p>`),
    ),
    alerts: [
      expect.stringMatching(
        /^Your data\n− .* We \*never\* sell your data\.\n\+ .* We \*may\* sell your data\.$/,
      ),
    ],
  },
  {
    name: "a PDF",
    versions: ["six", "seven"].map((hour) => pdf(["#Ferry times", `The first ferry leaves at ${hour}.`])),
    alerts: ["Ferry times\n− The first ferry leaves at *six*.\n+ The first ferry leaves at *seven*."],
  },
  {
    name: "new rows in a job list",
    filter: "welder",
    versions: [
      jobs("Cook"),
      jobs("Cook", "Welder"),
      jobs("Cook", "Welder", "Clerk"),
      jobs("Cook", "Welder", "Clerk", "Night welder"),
    ],
    alerts: ["Jobs\n+ Welder", "Jobs\n+ Night welder"],
  },
  {
    name: "a page with a rotating advert",
    versions: [
      ["Boats", "Open"],
      ["Ropes", "Open"],
      ["Oars", "Shut"],
    ].map(([advert, state]) => html(`<div class="ad">${advert}</div><p>${state}</p>`)),
    alerts: ["− Open\n+ Shut"],
  },
])(
  "a watch of $name gives an alert that says what changed",
  async ({ flags = [], filter = null, versions, alerts }) => {
    const told = (await watch(flags, filter, versions)).alerts;
    await eventually(() => expect(told()).toEqual(alerts));
  },
);

describe.concurrent("a watched page", () => {
  test("behind a cookie fails as unauthorized once it redirects to a sign-in form", async () => {
    const { id, site } = await watch(["--header", "Cookie: session=abcdef123456"], null, [
      html("<p>3 berths</p>"),
    ]);
    const form = site.serve("/login", { body: '<title>Sign in</title><form><input type="password"></form>' });
    site.serve("/page", { status: 301, headers: { Location: form } });
    await pollite.api.poll(id);
    expect(await pollite.api.source(id)).toMatchObject({
      failureCause: "unauthorized",
      health: "failing",
      url: site.url("/page"),
    });
    expect(await pollite.api.articles(id)).toHaveLength(1);
  });

  test("has values that a preview shows, a search compares and a second source may differ by", async () => {
    const { id, url } = await watch(
      ["--value", "price=.price"],
      null,
      ["1.299,00", "999,50"].map((price) => html(`<p class="price">${price} €</p>`)),
    );
    const found = async (q: string) =>
      (await pollite.api.all(`/articles?sourceId=${id}&q=${encodeURIComponent(q)}`)).map(
        ({ values }) => values.price,
      );
    await eventually(async () => expect(await found("value.price>0")).toEqual([999.5, 1299]));
    const queries = [
      "value.price<1000",
      "-value.price<1000",
      "value.price=1299",
      "value.price!=1299",
      "added:999.5",
      "value.fee<1",
    ];
    expect(await Promise.all(queries.map(found))).toEqual([[999.5], [1299], [1299], [999.5], [999.5], []]);

    expect((await cli("add", url, "--type", "website", "--value", "cost=p", "--preview")).stdout).toContain(
      "cost: 999.5",
    );
    const add = async (values: object) =>
      (await pollite.api.request("POST", "/sources", { url, type: "website", values })).status;
    expect([
      await add({ price: { selector: ".price" } }),
      await add({ cost: { selector: "p" } }),
      await add({ cost: {} }),
    ]).toEqual([409, 201, 400]);
  });

  test("can store only the versions that add a word", async () => {
    const versions = [jobs("Cook"), jobs("Cook", "Welder"), jobs("Cook", "Welder", "Clerk")];
    const { id } = await watch(["--filter", "added:welder"], null, versions);
    expect(await pollite.api.articles(id)).toMatchObject([{ change: { added: ["Welder"] } }]);
  });

  test("with a counter is offered the command that quiets it", async () => {
    const { id } = await watch(
      [],
      null,
      [1, 2, 3, 4].map((count) => html(`<p>Open</p><p>${count} visitors</p>`)),
    );
    const command = `pollite edit ${id} --ignore-text `;
    expect((await cli("why", id)).stdout).toContain(command);
    expect(await pollite.api.get(`/ui/sources/${id}`)).toContain(command);
  });

  test("with 700 changed lines counts them, and shows them all", async () => {
    const table = (price: number) =>
      html(Array.from({ length: 700 }, (_, n) => `<p>Part P${n} £${price}</p>`).join(""));
    const { id } = await watch([], null, [table(1), table(2)]);
    const page = await pollite.api.get(`/ui/sources/${id}`);
    expect(page).toContain("688 more");
    expect(await pollite.api.get(/\/ui\/articles\/[\w-]+/.exec(page)[0])).toContain(
      "Part P699 £<mark>2</mark>",
    );
    expect((await cli("articles", id)).stdout).toContain("+ Part P0 £{+2+}");
  });

  test("dates an edited row when it changed", async () => {
    const list = (fee: number) =>
      jobs(
        '<a href="/2">Cook</a> <time>2021-01-02</time>',
        `<a href="/1">Clerk</a> £${fee} <time>2021-01-01</time>`,
      );
    const { id } = await watch(["--item-selector", "li"], null, [list(1), list(2)]);
    expect((await pollite.api.articles(id)).map(({ title }) => title)).toEqual(["Clerk", "Cook"]);
  });
});

test("a page's change is shown although clean-up has deleted the version before it", async () => {
  const podcast = await pollite.api.addPodcast({ maxArticleAgeDays: 7 });
  const { id, site } = await watch(["--podcast", podcast.id], null, [jobs("Cook")]);
  await pollite.sql("update articles set dated_at = now() - interval '8 days' where source_id = $1", [id]);
  await pollite.temporal.workflow.getHandle((await pollite.api.post("/cleanup")).workflowId).result();
  expect(await pollite.api.articles(id)).toEqual([]);
  site.serve("/page", { body: jobs("Cook", "Welder") });
  await pollite.api.poll(id);
  expect(await pollite.api.articles(id)).toMatchObject([{ change: { added: ["Welder"], removed: [] } }]);
});

test("full text reads a PDF", async () => {
  const host = await publishers.host();
  const link = host.serve("/times.pdf", { body: pdf(["The first ferry leaves at six."]) });
  const { id } = await pollite.api.addSource(host.feed("a", [{ title: "Times", link }]), { fullText: true });
  await eventually(async () =>
    expect(await pollite.api.articles(id)).toMatchObject([
      { fullTextStatus: "done", contentText: "The first ferry leaves at six." },
    ]),
  );
});
