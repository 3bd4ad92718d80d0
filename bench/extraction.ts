import { cpus } from "node:os";
import { sharedDir } from "../test/support/shared.ts";
import { extract, markedPages } from "./extraction/corpus.ts";
import { type Comparison, score } from "./extraction/score.ts";
import { cpuMs } from "./parse/timing.ts";

const WORST_PAGES = 5;

function figures(pages: Comparison[]): string {
  const { precision, recall, f1 } = score(pages);
  return `precision ${precision.toFixed(3)}  recall ${recall.toFixed(3)}  F1 ${f1.toFixed(3)}`;
}

async function measure(): Promise<void> {
  const pages = markedPages();
  const results: (Comparison & { name: string })[] = [];
  const ms = await cpuMs(() => {
    for (const page of pages) results.push({ name: page.name, ...extract(page) });
  });
  console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
  console.log(`${pages.length} pages, ${(ms / pages.length).toFixed(0)} ms of CPU time a page`);
  console.log(`  ${figures(results)} (target: 0.970)\n\nThe pages with the lowest F1`);
  results.sort((a, b) => score([a]).f1 - score([b]).f1);
  for (const result of results.slice(0, WORST_PAGES)) console.log(`  ${result.name}  ${figures([result])}`);
}

if (sharedDir) await measure();
else console.log("The measure of extraction was skipped: SHARED_DIR is not set.");
