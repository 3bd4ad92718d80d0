import { keepInLine } from "../../entities/errand.ts";
import type { Host } from "../../entities/host.ts";
import { failedOnceOnRequest } from "../../entities/poll.ts";
import { requestPolls } from "../../entities/poll-request.ts";
import { restSeconds } from "../../policy/delay.ts";
import {
  type Answer,
  backsOffAlone,
  deferral,
  isBlocking,
  mannersAfter,
  type Throttling,
} from "../../policy/host-manners.ts";
import { RANK } from "../../policy/line.ts";
import type { SourceSettings } from "../../policy/source-settings.ts";
import type { Commit, Ending, TakenTurn } from "./ending.ts";
import type { PutOff } from "./job.ts";

/** What the host's answer changes in its row. If nothing was sent, the earlier rest stands. */
export function hostAfterTurn({ host, now, turn }: Ending, settings: SourceSettings): Partial<Host> {
  const { fetched, line, work } = turn;
  if (fetched === null) return { restingSince: line.host.restingSince, lastVisit: line.host.lastVisit };
  return {
    ...mannersAfter(host, answerOf(turn, settings), now),
    lastHttpStatus: "status" in fetched ? fetched.status : undefined,
    requestsInARow: work === line.request ? Math.min(host.requestsInARow + 1, 1000) : 0,
  };
}

function answerOf(turn: TakenTurn, settings: SourceSettings): Answer {
  const { fetched, work, line, journey } = turn;
  const refused: Answer =
    work.source === null ? { kind: "answered" } : { kind: "refused", sourceId: work.source.id };
  switch (fetched?.kind) {
    case "body":
    case "not-modified":
    case "elsewhere":
      return { kind: "success" };
    case "throttled": {
      const { retryAfterSeconds } = fetched;
      return {
        kind: "throttled",
        retryAfterSeconds,
        history: historyOf(turn),
        restedSeconds: restSeconds(line.host, settings),
      };
    }
    case "deferred":
      return refused;
    case "failed":
      if (fetched.staleConnection && !journey.resent) return { kind: "not-asked" };
      if (fetched.unanswered || fetched.status === 403 || (fetched.status ?? 0) >= 500) return refused;
      return { kind: fetched.status === null ? "not-asked" : "answered" };
    default:
      return { kind: "not-asked" };
  }
}

function historyOf({ work }: TakenTurn): Throttling {
  return work.errand ?? { throttles: 0, throttledSince: null };
}

/** Sends the work to the back of the line, behind whatever comes due during the wait. */
export async function putBackInLine(commit: Commit, answer: PutOff): Promise<void> {
  const { tx, host, source, now, turn } = commit;
  const history = historyOf(turn);
  const { asked, backoff } = deferral(answer.retryAfterSeconds, history, now);
  // Under a host's pause the work needs no wait of its own, so lifting the pause frees it too.
  const waitsAlone = answer.kind === "deferred" || backsOffAlone(host, history);
  await keepInLine(tx, turn.work.errand, source, {
    host: host.host,
    rank: RANK.background,
    queuedAt: waitsAlone ? backoff : asked,
    notBefore: waitsAlone ? backoff : null,
    retryAfter: waitsAlone ? asked : null,
    throttles: history.throttles + 1,
    throttledSince: history.throttledSince ?? now,
  });
}

/** When a block ends, the requested polls that it cost are carried out after all. */
export async function retryRefusedRequests(
  commit: Commit,
  after: Partial<Host>,
  settings: SourceSettings,
): Promise<void> {
  if (!isBlocking(commit.host) || after.refusedSources?.length !== 0) return;
  const ids = await failedOnceOnRequest(commit.tx, commit.host.refusedSources);
  await requestPolls(commit.tx, { id: null, trigger: "refresh", sources: { ids } }, settings);
}
