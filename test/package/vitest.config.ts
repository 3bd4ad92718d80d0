import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    include: ["test/package/*.check.ts"],
    globalSetup: "test/support/global-setup.ts",
    env: { INSTALL_FROM: mode === "git" ? "git" : "tarball" },
    testTimeout: 300_000,
    hookTimeout: 900_000,
  },
}));
