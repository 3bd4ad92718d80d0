export interface Span {
  startedAt: number;
  /** Null while the request is open. */
  endedAt: number | null;
}

/** For each request after the first, how long the host had been left alone. An overlap is negative. */
export function gapsMs(requests: Span[]) {
  const [first, ...later] = requests.toSorted((a, b) => a.startedAt - b.startedAt);
  let busyUntil = first?.endedAt ?? Infinity;
  return later.map(({ startedAt, endedAt }) => {
    const gap = startedAt - busyUntil;
    busyUntil = Math.max(busyUntil, endedAt ?? Infinity);
    return gap;
  });
}

export function missing(owed: string[], stored: string[]) {
  const present = new Set(stored);
  return owed.filter((title) => !present.has(title));
}

export function repeated(stored: string[]) {
  const seen = new Set<string>();
  return stored.filter((title) => seen.has(title) || !seen.add(title));
}
