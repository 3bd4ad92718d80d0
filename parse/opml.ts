export { MAX_OPML_BYTES } from "./limits.ts";
export type { InvalidOutline, OpmlReading, Outline } from "./opml/outline.ts";
export { readOpml } from "./opml/read.ts";
export { writeOpml } from "./opml/write.ts";
