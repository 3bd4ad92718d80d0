import { readdirSync, readFileSync } from "node:fs";

const root = new URL("./", import.meta.url);

export const releases = readdirSync(root).filter((name) => /^\d+\.\d+\.\d+$/.test(name));

export function recorded(release: string, file: string) {
  return readFileSync(new URL(`${release}/${file}`, root), "utf8");
}

export function historiesOf(release: string) {
  return readdirSync(new URL(`${release}/histories`, root));
}
