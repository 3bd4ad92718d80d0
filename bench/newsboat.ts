import { execFile, spawnSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { timed } from "./workload.ts";

/** Pollite's default `MAX_WORKERS`. */
const THREADS = 64;

export const newsboatVersion: string | undefined = spawnSync("newsboat", ["-v"], {
  encoding: "utf8",
}).stdout?.split(" ")[1];

/** Seconds for each of that many reloads of these feeds, into one cache. */
export async function reloadWithNewsboat(urls: string[], reloads = 1): Promise<number[]> {
  const home = await mkdtemp(join(tmpdir(), "newsboat-"));
  try {
    await writeFile(join(home, "urls"), urls.join("\n"));
    await writeFile(join(home, "config"), `reload-threads ${THREADS}\n`);
    const args = ["-u", "urls", "-C", "config", "-c", "cache.db", "-x", "reload"];
    const options = { cwd: home, env: { PATH: process.env.PATH, HOME: home, LANG: "C.UTF-8" } };
    const seconds: number[] = [];
    while (seconds.length < reloads)
      seconds.push((await timed(() => promisify(execFile)("newsboat", args, options))) / 1000);
    return seconds;
  } finally {
    await rm(home, { recursive: true });
  }
}
