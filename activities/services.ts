import type { Services } from "../config/services.ts";
import type { HttpClient } from "../fetch/client.ts";
import type { FetchSlots } from "../worker/fetch-slots.ts";
import type { LargeCommits } from "../worker/large-commits.ts";
import type { PollMetrics } from "../worker/metrics.ts";

export interface WorkerServices extends Services {
  http: HttpClient;
  fetchSlots: FetchSlots;
  largeCommits: LargeCommits;
  metrics: PollMetrics;
}
