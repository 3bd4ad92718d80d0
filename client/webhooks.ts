import { type Listing, listing, type Paging } from "./listing.ts";
import type {
  CreatedWebhook,
  FailedEvent,
  NewWebhook,
  Resent,
  Webhook,
  WebhookEdit,
  WebhookTest,
} from "./messages.ts";
import { path, type Transport } from "./transport.ts";

export interface Webhooks {
  /** No other reply has the webhook's `secret`. */
  create(webhook: NewWebhook): Promise<CreatedWebhook>;
  list(paging?: Paging): Listing<Webhook>;
  get(id: string): Promise<Webhook>;
  /** Any edit, even an empty one, enables the endpoint and tries its waiting events at once. */
  update(id: string, edit: WebhookEdit): Promise<Webhook>;
  delete(id: string): Promise<void>;
  /** Sends a sample event. It resolves with the receiver's answer even if that is a refusal. */
  test(id: string): Promise<WebhookTest>;
  /** The events that were set aside in the last 30 days, oldest first. */
  failedEvents(id: string, paging?: Paging): Listing<FailedEvent>;
  /** Sends these failed events again, or all of them. */
  resend(id: string, eventIds?: string[]): Promise<Resent>;
}

export function webhooks(transport: Transport): Webhooks {
  return {
    create: (json) => transport.json("POST", "/webhooks", { json }),
    list: (paging) => listing(transport, "/webhooks", paging),
    get: (id) => transport.json("GET", path`/webhooks/${id}`),
    update: (id, json) => transport.json("PATCH", path`/webhooks/${id}`, { json }),
    delete: (id) => transport.delete(path`/webhooks/${id}`),
    test: (id) => transport.json("POST", path`/webhooks/${id}/test`),
    failedEvents: (id, paging) => listing(transport, path`/webhooks/${id}/failed-events`, paging),
    resend: (id, ids) =>
      transport.json("POST", path`/webhooks/${id}/failed-events/resend`, { json: { ids } }),
  };
}
