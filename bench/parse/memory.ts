import { generate, readAll } from "./inputs.ts";

function liveBytes(): number {
  gc?.();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

const [kind, count] = [process.argv[2] ?? "feed", Number(process.argv[3])];
const bytes = generate(kind, count);
const liveBefore = liveBytes();
const residentBefore = process.memoryUsage.rss();
const result = readAll(kind, bytes);
const peak = process.resourceUsage().maxRSS * 1024 - residentBefore;
const held = liveBytes() - liveBefore;
if (result.length !== count) throw new Error(`Only ${result.length} of ${count} records were read`);
console.log(JSON.stringify({ peak, held }));
