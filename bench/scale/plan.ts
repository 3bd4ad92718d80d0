/** What one process of publishers serves. */
export interface Share {
  first: number;
  count: number;
  port: number;
  intervalMs: number;
}

/** What the publishers saw. */
export interface Seen {
  requests: number;
  notModified: number;
  /** Articles that were served at least once. */
  published: number;
  /** Requests that came while their host was answering another. */
  overlaps: number;
  /** Requests that came less than an interval after their feed's last. */
  early: number;
  /** Feeds that were asked for at least once. */
  feeds: number;
}

export function addressOf(host: number): string {
  return `127.${10 + Math.floor(host / 62_500)}.${Math.floor(host / 250) % 250}.${(host % 250) + 1}`;
}

/** Every host has a feed. The other feeds are skewed, so that most hosts have one and a few have dozens. */
export function hostOf(feed: number, feeds: number, hosts: number): number {
  return feed < hosts ? feed : Math.floor((hosts / 3) * ((feed - hosts) / (feeds - hosts)) ** 2);
}
