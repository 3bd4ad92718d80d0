import { PolliteClient, ProblemError } from "../../client/index.ts";
import { CommandError, EXIT } from "./exit.ts";

/** Well above the 30 s for which the server waits on a poll. */
const TIMEOUT_MS = 90_000;

/** An import or export of the largest size that the server takes. Node's fetch waits no longer. */
export const BULK_TIMEOUT_MS = 300_000;

/** The largest page that the API gives. */
export const PAGE = 1000;

export function apiUrl(env: NodeJS.ProcessEnv = process.env): string {
  return env.POLLITE_URL?.trim() || `http://127.0.0.1:${env.PORT?.trim() || 8080}`;
}

export function connect(timeoutMs: number = TIMEOUT_MS): PolliteClient {
  try {
    return new PolliteClient({ url: apiUrl(), apiKey: process.env.API_KEY?.trim(), timeoutMs });
  } catch (error) {
    throw new CommandError(EXIT.usage, `${(error as Error).message} See POLLITE_URL and API_KEY.`);
  }
}

/** For `catch`, where a thing may have been deleted since it was listed. */
export function nullIfGone(error: unknown): null {
  if (error instanceof ProblemError && error.status === 404) return null;
  throw error;
}
