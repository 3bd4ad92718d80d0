import { pino } from "pino";
import { expect, test } from "vitest";
import type { ApiContext } from "../../api/context.ts";
import { Cursors } from "../../api/http/cursors.ts";
import { siteRoutes } from "../../api/site/routes.tsx";

/** An installation with no API_KEY, whose database refuses connections. */
const site = siteRoutes(
  {
    settings: { listen: { apiKey: null } },
    log: pino({ level: "silent" }),
    cursors: new Cursors("secret"),
    probes: { checks: {} },
    db: {
      getTransactionContext() {
        throw Object.assign(new Error("connect ECONNREFUSED"), { code: "ECONNREFUSED" });
      },
    },
  } as unknown as ApiContext,
  "secret",
);

test("an outage of the database is a page that says what to run", async () => {
  const reply = await site.request("/ui/sources");
  expect([reply.status, reply.headers.get("Retry-After")]).toEqual([503, "5"]);
  expect(reply.headers.get("Content-Security-Policy")).toContain("default-src 'none'");
  expect(await reply.text()).toMatch(/The database is not answering.*pollite doctor/);
});

test("without API_KEY nobody signs in or out", async () => {
  const reply = await site.request("/ui/sign-in", { method: "POST" });
  expect(reply.status).toBe(404);
  expect(await reply.text()).not.toMatch(/Sign (in|out)/);
});
