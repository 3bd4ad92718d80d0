import { afterAll, vi } from "vitest";

// The files of unit tests share a process.
afterAll(() => void vi.useRealTimers().unstubAllEnvs().restoreAllMocks());
