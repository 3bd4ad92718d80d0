import { defineConfig } from "vitest/config";
import { COMPILER_FLAGS } from "./cli/tuning.ts";
import { SharingSequencer } from "./test/support/sequencer.ts";

const SERVICE = "test/**/*.service.test.ts";
/** These start an embedded service, or change what a module holds. */
const ISOLATED = [
  "test/platform/embedded/*.test.ts",
  "test/reading/old-text.test.ts",
  "test/releases/replay.test.ts",
  "test/secrets/upgrade.test.ts",
  "test/webhooks/check.test.ts",
];

const everyProject = {
  execArgv: COMPILER_FLAGS,
  // With more tests at once, a poll on two slow cores can outlast the 30 s for which the API waits,
  // and a test gets `pending` in place of its result.
  maxConcurrency: 5,
  // These only end a hung test.
  testTimeout: 360_000,
  hookTimeout: 360_000,
};

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    maxWorkers: 3,
    sequence: { sequencer: SharingSequencer },
    projects: [
      // Not isolated, so that a worker can hand a running Pollite from one file to the next.
      { test: { ...everyProject, name: "service", include: [SERVICE], isolate: false } },
      { test: { ...everyProject, name: "isolated", include: ISOLATED } },
      {
        test: {
          ...everyProject,
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: [SERVICE, ...ISOLATED],
          isolate: false,
          setupFiles: "test/support/restore-globals.ts",
        },
      },
    ],
  },
});
