const UNTHROTTLED = 1_000_000;

const DYNAMIC_CONFIG = {
  "frontend.enableServerVersionCheck": false,
  // One worker polls, so more partitions only add forwarding, and priority holds within a partition.
  "matching.numTaskqueueReadPartitions": 1,
  "matching.numTaskqueueWritePartitions": 1,
  "matching.useNewMatcher": true,
  "system.enableActivityEagerExecution": true,
  // No timer fires sooner than this after it is set. The default is 1 s.
  "history.timerProcessorMaxTimeShift": "20ms",
  // A host's actor may end and be started again at once. By default that is held back for 1 s.
  "history.workflowIdReuseMinimalInterval": "0s",
  // The default keeps 8,096 workflows, far more than are ever open.
  "history.hostLevelCacheMaxSize": 2000,
  "frontend.rps": UNTHROTTLED,
  "frontend.namespaceRPS": UNTHROTTLED,
  "frontend.namespaceRPS.visibility": 1000,
  "frontend.persistenceMaxQPS": UNTHROTTLED,
  "history.rps": UNTHROTTLED,
  "history.persistenceMaxQPS": UNTHROTTLED,
  "matching.rps": UNTHROTTLED,
  "matching.persistenceMaxQPS": UNTHROTTLED,
};

/** Tuning for `temporal server start-dev`. It names no address, file or namespace. */
export const devServerArgs: string[] = [
  ...["journal_mode=WAL", "synchronous=NORMAL"].flatMap((pragma) => ["--sqlite-pragma", pragma]),
  ...Object.entries(DYNAMIC_CONFIG).flatMap(([key, value]) => [
    "--dynamic-config-value",
    `${key}=${JSON.stringify(value)}`,
  ]),
];

/** The server gets none of Pollite's secrets, nor TEMPORAL_* and OTEL_* variables meant for a client. */
export function devServerEnv(inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const kept = Object.entries(inherited).filter(([name]) =>
    /^(PATH|HOME|TMPDIR|TMP|TEMP|SYSTEMROOT|USERPROFILE|APPDATA)$/i.test(name),
  );
  return { ...Object.fromEntries(kept), GOGC: "400", GOMEMLIMIT: "256MiB" };
}
