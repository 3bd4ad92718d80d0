import { decide } from "../../activities/polling/decide.ts";
import { read } from "../../activities/polling/read.ts";
import { aHost, aPoll } from "./rows.ts";
import { NOW, settingsWith } from "./settings.ts";

function frozen(value) {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  for (const each of Object.values(value)) frozen(each);
  return Object.freeze(value);
}

/**
 * The commit plan for one response. The inputs are frozen, so a decision that changed them would throw.
 * A response with a body is read in threads and matched in the database, so such a test gives its `content`.
 */
export async function planFor(response, given = {}) {
  const {
    job = aPoll(),
    jobsWithSameRequest = [],
    host = aHost(),
    request = "document",
    content,
    result = content && { kind: "read", content },
    crawlDelaySeconds = null,
  } = given;
  const {
    source = job.source ?? null,
    timesRequested = job.entry?.timesRequested ?? null,
    network = "up",
  } = given.rows ?? {};
  const visit = {
    queue: { host, now: NOW },
    job,
    jobsWithSameRequest,
    request: { kind: request },
    crawlDelaySeconds,
    batchId: null,
  };
  const results = result ? [{ job, result }] : await read(null, visit, response);
  const rows = {
    now: NOW,
    host,
    network,
    sources: Object.fromEntries(
      [source, ...jobsWithSameRequest.map((each) => each.source)]
        .filter(Boolean)
        .map((each) => [each.id, each]),
    ),
    timesRequested: timesRequested === null ? {} : { [job.entry.id]: timesRequested },
  };
  const plan = decide(
    frozen({ ...visit, startedAt: NOW, response, results }),
    frozen(rows),
    settingsWith(),
    0,
  );
  return { ...plan, job: plan.jobs[0] };
}
