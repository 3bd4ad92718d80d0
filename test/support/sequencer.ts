import { readFileSync } from "node:fs";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Runs together the files that can share a Pollite, so that a worker seldom has to start another. */
export class SharingSequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const sorted = await super.sort(files);
    const places = new Map(sorted.map((file) => [file, placeOf(file)]));
    return sorted.sort((a, b) => (places.get(a) as number) - (places.get(b) as number));
  }
}

/** The unit tests come last, because they are short and keep every worker busy until the end. */
function placeOf({ project, moduleId }: TestSpecification) {
  if (project.name !== "service") return project.name === "unit" ? 6 : 0;
  const text = readFileSync(moduleId, "utf8");
  // Nobody can use a Pollite after a restart with other settings.
  const last = text.includes("pollite.restart({") ? 1 : 0;
  if (text.includes("useService(configured)")) return 2 + last;
  return text.includes("useService()") ? 4 + last : 1;
}
