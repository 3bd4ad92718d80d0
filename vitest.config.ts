import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    // Most tests wait on delays rather than compute, and each service file runs a Pollite of its own.
    maxWorkers: 3,
    maxConcurrency: 12,
    // These only end a hung test. On two slow cores, the longest takes nearly three minutes.
    testTimeout: 360_000,
    hookTimeout: 360_000,
  },
});
