import pLimit from "p-limit";
import { hostsOfRequest } from "../entities/poll-request.ts";
import type { Services } from "./services.ts";
import { wakeHost } from "./wake.ts";

const HOSTS_PER_PAGE = 100;
const WAKES_AT_ONCE = 10;

/** Wakes one page of a request's hosts. `last` is where the next page starts, or null at the end. */
export async function wakeRequestedHosts(
  services: Services,
  requestId: string,
  trigger: "refresh" | "create",
  after: string,
): Promise<{ woken: number; last: string | null }> {
  const hosts = await hostsOfRequest(services.db, requestId, after, HOSTS_PER_PAGE);
  // The longest line decides when the request is done, so its actor starts first.
  const longestFirst = hosts.toSorted((a, b) => b.errands - a.errands);
  await pLimit(WAKES_AT_ONCE).map(longestFirst, ({ host }) =>
    wakeHost(services, { host, lane: "requested" }, trigger),
  );
  return { woken: hosts.length, last: hosts[HOSTS_PER_PAGE - 1]?.host ?? null };
}
