import type { DisabledBy } from "./due.ts";

export type FailureType = "permanent" | "transient";

export interface SourceHealth {
  enabled: boolean;
  disabledBy: DisabledBy | null;
  disabledReason: string | null;
  consecutiveFailures: number;
  lastFailureType: FailureType | null;
  lastError: string | null;
}

export interface Failure {
  status: number | null;
  permanent: boolean;
  reason: string;
}

export const ENABLED = { enabled: true, disabledBy: null, disabledReason: null } as const;
export const DISABLED_BY_USER = {
  enabled: false,
  disabledBy: "user",
  disabledReason: "disabled by hand",
} as const;
export const NO_FAILURES = { consecutiveFailures: 0, lastFailureType: null, lastError: null } as const;

export function afterSuccess(source: SourceHealth): Partial<SourceHealth> {
  return source.disabledBy === "failures" ? { ...NO_FAILURES, ...ENABLED } : NO_FAILURES;
}

export function afterFailure(
  source: SourceHealth,
  failure: Failure,
  maxFailures: number,
): Partial<SourceHealth> {
  const consecutiveFailures = source.consecutiveFailures + 1;
  const counted = {
    consecutiveFailures,
    lastFailureType: failure.permanent ? "permanent" : "transient",
    lastError: failure.reason,
  } as const;

  if (!source.enabled && source.disabledBy !== "failures") return counted;
  if (failure.status === 410) {
    return { ...counted, enabled: false, disabledBy: "gone", disabledReason: failure.reason };
  }
  if (consecutiveFailures < maxFailures) return counted;
  const failures = consecutiveFailures === 1 ? "1 failure" : `${consecutiveFailures} failures in a row`;
  return {
    ...counted,
    enabled: false,
    disabledBy: "failures",
    disabledReason: `${failures}: ${failure.reason}`,
  };
}
