import type { GetRequest } from "../../fetch/client.ts";
import type { FetchResult } from "../../fetch/result.ts";
import { hostKey } from "../../policy/host-key.ts";
import type { WorkerServices } from "../services.ts";
import { watchForStall } from "./stall.ts";
import type { TurnPlan } from "./turn.ts";

/** The lease outlasts the HTTP deadline by this much, half of which a slow start may use up. */
export const LEASE_MARGIN_SECONDS = 10;

type Request = Omit<GetRequest, "maySend">;

/** `leaseAskedAt` is on the monotonic clock, and no later than the start of the lease. */
export async function send(
  { http, settings, metrics }: WorkerServices,
  request: Request,
  leaseAskedAt: number,
): Promise<FetchResult> {
  const marginMs = (LEASE_MARGIN_SECONDS * 1000) / 2;
  const lastSendAt = leaseAskedAt + settings.fetch.timeoutSeconds * 1000 + marginMs;
  if (performance.now() > leaseAskedAt + marginMs) return { kind: "withheld" };

  const stopTimer = metrics.fetchSeconds.startTimer();
  const { result: fetched, stalled } = await watchForStall(() =>
    http.get({ ...request, maySend: () => performance.now() < lastSendAt }),
  );
  stopTimer();
  // A deadline that passed while this process was frozen is no failure of the host's.
  return fetched.kind === "failed" && stalled ? { kind: "withheld" } : fetched;
}

export function pageRequest(services: WorkerServices, plan: TurnPlan): Request {
  const { work, job, journey, robots } = plan;
  return {
    url: journey.url,
    trail: journey.trail,
    headers: work.recipe.headers ?? {},
    credentialsFor: work.recipe.url,
    validators: job.validators,
    accept: job.type === "website" ? "page" : "feed",
    mayFollow: (url) => isThisHost(services, plan, url) && (robots === null || robots.allows(url) === true),
  };
}

/** The file is shared by every source of the site, so it is asked for with no source's headers. */
export function robotsRequest(services: WorkerServices, plan: TurnPlan): Request {
  const { journey } = plan;
  const { url, trail } = journey.robots ?? { url: `${new URL(journey.url).origin}/robots.txt`, trail: null };
  const mayFollow = (next: URL): boolean => isThisHost(services, plan, next);
  return { url, trail, headers: {}, credentialsFor: url, validators: null, accept: "text", mayFollow };
}

function isThisHost({ settings }: WorkerServices, { line }: TurnPlan, url: URL): boolean {
  return hostKey(url.href, settings.source.hostOverrides) === line.host.host;
}
