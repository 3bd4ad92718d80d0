import { randomUUID } from "node:crypto";
import { sleep } from "../../support/eventually.ts";
import type { Scene } from "../scene.ts";

const PROMISED_MS = 5000;

export type Part = "database" | "temporal";

async function timed<Reply>(call: Promise<Reply>) {
  const startedAt = performance.now();
  const reply = await Promise.race([call.catch(() => null), sleep(2 * PROMISED_MS, null, { ref: false })]);
  return { reply, ms: performance.now() - startedAt };
}

/** Asks the API while `part` is away. */
export async function checkOutageReplies({ users, findings }: Scene, kind: string, part: Part) {
  const { api } = users;
  const [ready, read, create, refresh, cleanup, status] = await Promise.all([
    timed(api.request("GET", "/readyz")),
    timed(api.request("GET", "/articles?limit=1")),
    timed(users.create()),
    timed(api.request("POST", "/sources/refresh", { ids: [randomUUID()] })),
    // Clean-up starts on Temporal alone, and would succeed without the database.
    part === "temporal" ? timed(api.request("POST", "/cleanup")) : null,
    timed(api.request("GET", "/status")),
  ]);

  const refused = { ready, create, refresh, ...(cleanup ? { cleanup } : { read, status }) };
  for (const [name, { reply, ms }] of Object.entries(refused)) {
    const seen = `${kind}: ${name} gave ${reply?.status ?? "nothing"} in ${Math.round(ms)} ms`;
    findings.expect("an outage gives 503 within 5 s", reply?.status === 503 && ms <= PROMISED_MS, seen);
    findings.time(`503 during ${kind}`, ms);
  }
  const down = Object.entries(ready.reply?.body.checks ?? {}).filter(([, state]) => state !== "ok");
  const named = down.map(([name]) => name).join();
  findings.expect("/readyz names the part that is away", named === part, `${kind}: it named "${named}"`);
  for (const { reply, ms } of part === "temporal" ? [read, status] : []) {
    const seen = `${kind}: ${reply?.status} in ${Math.round(ms)} ms`;
    findings.expect("reads need no Temporal", reply?.status === 200 && ms <= PROMISED_MS, seen);
  }
}
