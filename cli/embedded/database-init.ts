import { mkdir } from "node:fs/promises";
import { openPglite } from "./pglite.ts";

// Run as a process of its own: in a thread, initdb leaves Pollite over 100 MB larger for good.
try {
  const [folder = ""] = process.argv.slice(2);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await (await openPglite(folder)).close();
  process.exit(0);
} catch (error) {
  process.stderr.write((error as Error).message, () => process.exit(1));
}
