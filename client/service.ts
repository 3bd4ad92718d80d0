import type { Cleanup, Readiness, Status } from "./messages.ts";
import type { Transport } from "./transport.ts";

export interface Service {
  health(): Promise<{ status: "ok" }>;
  /** A part that is down is an answer, not an error. */
  readiness(): Promise<Readiness>;
  status(): Promise<Status>;
  /** In the text format of Prometheus. */
  metrics(): Promise<string>;
  startCleanup(): Promise<{ workflowId: string }>;
  lastCleanup(): Promise<Cleanup>;
}

export function service(transport: Transport): Service {
  return {
    health: () => transport.json("GET", "/healthz"),
    readiness: () => transport.json("GET", "/readyz", { also: 503 }),
    status: () => transport.json("GET", "/status"),
    metrics: () => transport.text("/metrics"),
    startCleanup: () => transport.json("POST", "/cleanup"),
    lastCleanup: () => transport.json("GET", "/cleanup"),
  };
}
