import { writeFile } from "node:fs/promises";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { packageFile, WORKFLOW_BUNDLE } from "../platform/config/package.ts";

/** The last step of `npm run build`, so that no start has to wait for webpack. */
const { code } = await bundleWorkflowCode({
  workflowsPath: packageFile("dist/workflows/index.js"),
  logger: new DefaultLogger("WARN"),
});
await writeFile(WORKFLOW_BUNDLE, code);
