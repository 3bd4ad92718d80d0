import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    // Each service file runs a Pollite of its own. With more tests at once, a poll on two slow cores can outlast
    // the 30 s for which the API waits, and a test gets `pending` in place of its result.
    maxWorkers: 3,
    maxConcurrency: 5,
    // For the tests' Temporal servers, which then spend as little time on garbage collection as the embedded one.
    env: { GOGC: "400" },
    // These only end a hung test. On two slow cores, the longest takes nearly three minutes.
    testTimeout: 360_000,
    hookTimeout: 360_000,
  },
});
