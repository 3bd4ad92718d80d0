import { rename, writeFile } from "node:fs/promises";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { packageFile, WORKFLOW_BUNDLE } from "../platform/config/package.ts";

/** The last step of `npm run build`, so that no start has to wait for webpack. */
const { code } = await bundleWorkflowCode({
  workflowsPath: packageFile("dist/workflows/index.js"),
  logger: new DefaultLogger("WARN"),
});
// A worker that starts meanwhile must not read half of it.
await writeFile(`${WORKFLOW_BUNDLE}.draft`, code);
await rename(`${WORKFLOW_BUNDLE}.draft`, WORKFLOW_BUNDLE);
