import { type Listing, listing, type Paging } from "./listing.ts";
import type { CreatedWebhook, NewWebhook, Webhook, WebhookEdit } from "./messages.ts";
import { path, type Transport } from "./transport.ts";

export interface Webhooks {
  /** No other reply has the webhook's `secret`. */
  create(webhook: NewWebhook): Promise<CreatedWebhook>;
  list(paging?: Paging): Listing<Webhook>;
  get(id: string): Promise<Webhook>;
  update(id: string, edit: WebhookEdit): Promise<Webhook>;
  delete(id: string): Promise<void>;
}

export function webhooks(transport: Transport): Webhooks {
  return {
    create: (json) => transport.json("POST", "/webhooks", { json }),
    list: (paging) => listing(transport, "/webhooks", paging),
    get: (id) => transport.json("GET", path`/webhooks/${id}`),
    update: (id, json) => transport.json("PATCH", path`/webhooks/${id}`, { json }),
    delete: (id) => transport.delete(path`/webhooks/${id}`),
  };
}
