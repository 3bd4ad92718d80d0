import { setFlagsFromString } from "node:v8";

const TRIM_MS = 15_000;

/** Node 20 has only V8's slowest optimising compiler, which by default spends more on Pollite's code than it saves. */
export const COMPILER_FLAGS: string[] = process.versions.node.startsWith("20.")
  ? [
      "--interrupt-budget=300000",
      "--max-inlined-bytecode-size-cumulative=100",
      "--no-turbo-escape",
      "--no-turbo-loop-peeling",
    ]
  : [];

/** Sets V8 and the allocator up for a service that works in bursts and idles in between. */
export async function tuneProcess(): Promise<void> {
  // On a large machine V8 lets a heap grow to four times what is in use, which doubles a busy worker's memory.
  setFlagsFromString("--heap-growing-percent=100");
  for (const flag of COMPILER_FLAGS) setFlagsFromString(flag);
  // glibc keeps the memory that a burst has freed, some 100 MB, unless it is asked to give that back.
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  if (header.glibcVersionRuntime === undefined) return;
  const { default: koffi } = await import("koffi");
  const trim = koffi.load("libc.so.6").func("int malloc_trim(size_t)");
  setInterval(() => trim(0), TRIM_MS).unref();
}
