import { Api } from "../../support/api.ts";
import { eventually } from "../../support/eventually.ts";
import type { Publishers } from "../../support/publishers.ts";
import type { Findings } from "../check/findings.ts";
import type { HealthySources } from "./healthy.ts";
import type { Scale } from "./scale.ts";

export const MB = 1024 * 1024;

/** What a bad publisher is handed. */
export interface Stage {
  api: Api;
  publishers: Publishers;
  healthy: HealthySources;
  findings: Findings;
  scale: Scale;
}

/** Sets a publisher up and has Pollite meet it. Throws if Pollite does not deal with it as promised. */
export type BadPublisher = (stage: Stage) => Promise<void>;

/** Remembers the status of every reply. */
export class RecordingApi extends Api {
  readonly replies: { request: string; status: number }[] = [];

  override async request(...given: Parameters<Api["request"]>) {
    const reply = await super.request(...given);
    this.replies.push({ request: `${given[0]} ${given[1].slice(0, 80)}`, status: reply.status });
    return reply;
  }
}

/** Waits for `check` to hold. The limit only ends a run that is stuck. */
export function inTheEnd<Result>({ scale }: Stage, check: () => Promise<Result>) {
  return eventually(check, 6 * scale.intervalSeconds * 1000);
}

/** Adds sources that are polled once. Gives their ids, without waiting for the polls. */
export async function requestOnce({ api }: Stage, urls: string[], fields: object = {}) {
  const { created } = await api.post("/opml?enabled=false", urls.join("\n"));
  const ids: string[] = created.map(({ id }) => id);
  await api.patch("/sources", { ids, set: { enabled: true, pollIntervalMinutes: 1e9, ...fields } });
  await api.refresh(ids);
  return ids;
}

function firstPollOf(stage: Stage, id: string) {
  return inTheEnd(stage, async () => {
    const [first] = await stage.api.polls(id);
    if (first === undefined) throw new Error("no poll was recorded");
    return first;
  });
}

/** Adds sources that are polled once, and gives each one's id and poll. */
export async function pollOnce(stage: Stage, urls: string[], fields: object = {}) {
  const polled = [];
  for (const id of await requestOnce(stage, urls, fields))
    polled.push({ ...(await firstPollOf(stage, id)), id });
  return polled;
}

/** Adds a healthy feed on a new host, and records how long its first fetch took. */
export async function timeCreate(stage: Stage, name: string) {
  const { api, publishers, findings, scale } = stage;
  const url = (await publishers.host()).feed("a");
  const start = performance.now();
  const { id, firstPoll } = await api.addSource(url, { pollIntervalMinutes: 1e9 });
  const { outcome } = firstPoll.outcome === "pending" ? await firstPollOf(stage, id) : firstPoll;
  const ms = performance.now() - start;
  findings.time(name, ms);
  if (outcome !== "ok") throw new Error(`${name} ended as ${outcome}`);
  if (ms > scale.replySeconds * 1000) throw new Error(`${name} took ${Math.round(ms / 1000)} s`);
}
