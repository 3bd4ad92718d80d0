import { readOpml } from "../../parse/opml.ts";
import { readFeed } from "./read.ts";
import { cpuMs } from "./timing.ts";

const ROUNDS = 7;
const [kind, count] = [process.argv[2], Number(process.argv[3])];

function item(n: number): string {
  const paragraph = `<p>Tide table ${n}, with <a href="/tides/${n}">times &amp; heights</a> for each quay.</p>`;
  return `<item><guid>urn:tide:${n}</guid><title>Tides ${n}</title><link>https://example.org/${n}</link>
<pubDate>${new Date(1.6e12 + n * 6e4).toUTCString()}</pubDate><description><![CDATA[${paragraph.repeat(8)}]]></description></item>`;
}

function outline(n: number): string {
  return `<outline type="rss" text="Site ${n}" title="Site ${n}" xmlUrl="https://site-${n}.example.org/feed.xml" htmlUrl="https://site-${n}.example.org/"/>\n`;
}

/** Written straight into one buffer, so that making the input does not set the peak. */
function generate(head: string, record: (n: number) => string, tail: string): Buffer {
  const buffer = Buffer.alloc(head.length + count * record(count).length + tail.length);
  let length = buffer.write(head);
  for (let n = 0; n < count; n++) length += buffer.write(record(n), length);
  return buffer.subarray(0, length + buffer.write(tail, length));
}

function read(): unknown[] {
  if (kind === "feed") return readFeed(bytes, true);
  const reading = readOpml(bytes);
  return reading.kind === "outlines" ? reading.outlines : [];
}

function liveBytes(): number {
  gc?.();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

const bytes =
  kind === "feed"
    ? generate("<rss><channel><title>Tides</title>", item, "</channel></rss>")
    : generate('<opml><body><outline text="All">', outline, "</outline></body></opml>");

const liveBefore = liveBytes();
const residentBefore = process.memoryUsage.rss();
const result = read();
const peakBytes = process.resourceUsage().maxRSS * 1024 - residentBefore;
const heldBytes = liveBytes() - liveBefore;
if (result.splice(0).length !== count) throw new Error(`Not all of the ${count} records were read`);

read();
const samples: number[] = [];
for (let round = 0; round < ROUNDS; round++) samples.push(await cpuMs(read));
console.log(JSON.stringify({ bytes: bytes.length, samples, peakBytes, heldBytes }));
