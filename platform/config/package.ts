import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** This module sits two levels down in the source tree, and three in the build. */
const root = new URL(
  existsSync(new URL("../../package.json", import.meta.url)) ? "../../" : "../../../",
  import.meta.url,
);

export function packageFile(path: string): string {
  return fileURLToPath(new URL(path, root));
}

export const VERSION: string = JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;

export const WORKFLOW_BUNDLE = packageFile("dist/workflow-bundle.js");
