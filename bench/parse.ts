import { cpus } from "node:os";
import { sharedDir } from "../test/support/shared.ts";
import { compareOnCorpus } from "./parse/corpus.ts";
import { measureScaling } from "./parse/scaling.ts";

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
console.log("Times are CPU time in ms, as median (least-most).\n");
if (sharedDir) await compareOnCorpus(sharedDir);
else console.log("The comparison on the corpus was skipped: SHARED_DIR is not set.");
await measureScaling();
