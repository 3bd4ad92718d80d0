export { PolliteClient } from "./client.ts";
export { ConnectionError, type Problem, ProblemError } from "./errors.ts";
export type { Listing, Page } from "./listing.ts";
export type {
  Article,
  Change,
  Digest,
  Host,
  NewPodcast,
  NewSource,
  NewWebhook,
  Podcast,
  Poll,
  Source,
  Status,
  Webhook,
} from "./messages.ts";
export type { ClientOptions } from "./transport.ts";
