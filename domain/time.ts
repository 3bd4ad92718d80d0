export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const EARLIEST = Date.parse("0100-01-01T00:00:00Z");
const LATEST = Date.parse("9999-01-01T00:00:00Z");

/** Overrides take any 32-bit integer, so the result is held to years that PostgreSQL and JSON share. */
export function addMs(time: Date, ms: number): Date {
  return new Date(Math.min(LATEST, Math.max(EARLIEST, Math.ceil(time.getTime() + ms))));
}

export function addSeconds(time: Date, seconds: number): Date {
  return addMs(time, seconds * SECOND_MS);
}

export function latest(first: Date, ...others: (Date | null)[]): Date {
  return others.reduce<Date>((best, time) => (time !== null && time > best ? time : best), first);
}

const UNIT_MS: Record<string, number> = { ms: 1, s: SECOND_MS, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

/** The milliseconds in a text such as `45s` or `1h 30m`, or null. Only zero may go without a unit. */
export function readDurationMs(typed: string): number | null {
  const text = typed.toLowerCase().replaceAll(/(?<=[a-z])\s+|\s+(?=[a-z])/g, "");
  if (text === "0") return 0;
  const parts = [...text.matchAll(/(\d+(?:\.\d+)?)(ms|s|m|h|d)/gy)];
  if (text === "" || parts.map(([part]) => part).join("") !== text) return null;
  const ms = parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0);
  return Number.isFinite(ms) ? ms : null;
}
