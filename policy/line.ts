/** Where work stands in a host's line. Lower goes first. */
export const RANK = { create: 0, refresh: 1, background: 2 } as const;

const REQUESTS_BEFORE_A_SCHEDULED_POLL = 3;

/** The first in each part of a host's line. */
export interface Heads<Work> {
  request: Work | null;
  background: { work: Work; waitingSince: Date }[];
}

/** Requests go first, but leave every fourth turn to the rest, which goes oldest first. */
export function nextInLine<Work>(heads: Heads<Work>, requestsInARow: number): Work | null {
  const oldest = heads.background.toSorted((a, b) => a.waitingSince.getTime() - b.waitingSince.getTime())[0];
  if (oldest === undefined) return heads.request;
  return requestsInARow < REQUESTS_BEFORE_A_SCHEDULED_POLL ? (heads.request ?? oldest.work) : oldest.work;
}

/** How many of a worker's fetch slots scheduled polls may fill. The rest is kept for requests. */
export function scheduledSlots(maxWorkers: number): number {
  return Math.max(1, maxWorkers - Math.ceil(maxWorkers / 8));
}
