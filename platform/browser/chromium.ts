import type { Browser } from "playwright-core";
import type { Log } from "../config/log.ts";
import { findOnPath, isExecutable } from "../embedded/executables.ts";

/** The headless shell has no user interface to load, so it starts for a quarter of the CPU time. */
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
const MAC_APPS = ["Chromium", "Google Chrome"].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`);
const LAUNCH_MS = 30_000;

export const HOW_TO_GET_CHROMIUM =
  "Install it on the worker with `sudo apt-get install chromium-headless-shell`, or on macOS with `brew install --cask google-chrome`.";
export const NO_CHROMIUM = `render needs Chromium, which was not found. ${HOW_TO_GET_CHROMIUM}`;

/**
 * Whatever is not intercepted gets nowhere: each connection has to go through a proxy that does not exist, and no
 * name or address resolves. WebRTC and QUIC are the only users of UDP.
 */
const NO_NETWORK = [
  "--proxy-server=http://no-network.invalid",
  "--proxy-bypass-list=<-loopback>",
  "--host-resolver-rules=MAP * ~NOTFOUND",
  // Chromium and its headless shell spell this differently.
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--disable-quic",
  "--disable-background-networking",
];

/** How Chromium says that the system gives it no sandbox, as many containers do not. */
const NO_SANDBOX = /sandboxing failed|No usable sandbox|SUID sandbox|Failed to move to new namespace/i;

let lacksSandbox = false;

export function findChromium(env: NodeJS.ProcessEnv): string | null {
  return NAMES.map((name) => findOnPath(name, env)).find(Boolean) ?? MAC_APPS.find(isExecutable) ?? null;
}

/** Starts a browser with an empty profile and no network. It ends with this process, when its pipe closes. */
export async function launchChromium(executablePath: string, log: Pick<Log, "warn">): Promise<Browser> {
  if (lacksSandbox) return launch(executablePath, false);
  const isRoot = process.getuid?.() === 0;
  try {
    if (!isRoot) return await launch(executablePath, true);
  } catch (error) {
    if (!NO_SANDBOX.test((error as Error).message)) throw error;
  }
  lacksSandbox = true;
  const reason = isRoot ? "this worker runs as root" : "this system does not allow it";
  log.warn(`Chromium runs without its sandbox, because ${reason}`);
  return launch(executablePath, false);
}

async function launch(executablePath: string, chromiumSandbox: boolean): Promise<Browser> {
  const { chromium } = await import("playwright-core");
  // The rest of the worker's environment holds secrets.
  const { PATH, HOME, TMPDIR, SYSTEMROOT } = process.env;
  return chromium.launch({
    executablePath,
    env: { PATH, HOME, TMPDIR, SYSTEMROOT },
    args: [...NO_NETWORK, "--disable-gpu", "--js-flags=--max-old-space-size=512"],
    ignoreDefaultArgs: ["--disable-popup-blocking"],
    chromiumSandbox,
    timeout: LAUNCH_MS,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
}
