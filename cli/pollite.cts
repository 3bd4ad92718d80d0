#!/usr/bin/env node

// With Node's four threads, two slow DNS lookups hold up every other host's. The size is read at the pool's
// first use, which loading an ES module already is, so this one file is CommonJS.
process.env.UV_THREADPOOL_SIZE ??= "32";
void import("./main.ts");
