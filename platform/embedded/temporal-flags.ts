const UNTHROTTLED = 1_000_000;

const PRAGMAS = [
  "journal_mode=WAL",
  // A power cut may undo the latest commits, which the rows make up for, but cannot damage the file.
  "synchronous=NORMAL",
  "temp_store=MEMORY",
  // 16 MB of cache, and a checkpoint for every 32 MB of log. The defaults are an eighth of that.
  "cache_size=-16000",
  "wal_autocheckpoint=8000",
];

const DYNAMIC_CONFIG = {
  "frontend.enableServerVersionCheck": false,
  // One worker polls, so more partitions only add forwarding, and priority holds within a partition.
  "matching.numTaskqueueReadPartitions": 1,
  "matching.numTaskqueueWritePartitions": 1,
  "matching.useNewMatcher": true,
  "system.enableActivityEagerExecution": true,
  // No timer fires sooner than this after it is set. The default is 1 s.
  "history.timerProcessorMaxTimeShift": "20ms",
  // A host's workflow may end and be started again at once. By default that is held back for 1 s.
  "history.workflowIdReuseMinimalInterval": "0s",
  // By default a burst of tasks is handed out only 20 times a second.
  "history.transferProcessorMaxPollRPS": 200,
  // The Web UI's list is a third of the server's work. Written once a second, it keeps out of a burst's way.
  "history.visibilityProcessorMaxPollRPS": 1,
  "history.visibilityTaskBatchSize": 1000,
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
  ...PRAGMAS.flatMap((pragma) => ["--sqlite-pragma", pragma]),
  ...Object.entries(DYNAMIC_CONFIG).flatMap(([key, value]) => [
    "--dynamic-config-value",
    `${key}=${JSON.stringify(value)}`,
  ]),
];

/** Go's collector either runs often and keeps the server small, or runs seldom and lets it grow. */
const COLLECTOR = {
  memory: { GOGC: "100", GOMEMLIMIT: "256MiB" },
  cpu: { GOGC: "400", GOMEMLIMIT: "512MiB" },
};

export type Saving = keyof typeof COLLECTOR;

/** The server gets none of Pollite's secrets, nor TEMPORAL_* and OTEL_* variables meant for a client. */
export function devServerEnv(inherited: NodeJS.ProcessEnv, saves: Saving = "memory"): NodeJS.ProcessEnv {
  const kept = Object.entries(inherited).filter(([name]) =>
    /^(PATH|HOME|TMPDIR|TMP|TEMP|SYSTEMROOT|USERPROFILE|APPDATA)$/i.test(name),
  );
  return { ...Object.fromEntries(kept), ...COLLECTOR[saves] };
}
