import { type Listing, listing, type Paging } from "./listing.ts";
import type { CreatedKey, Key, NewKey } from "./messages.ts";
import { path, type Transport } from "./transport.ts";

/** Keys that only read. Managing them needs the server's API_KEY. */
export interface Keys {
  /** No other reply has the `key` itself. */
  create(key: NewKey): Promise<CreatedKey>;
  list(paging?: Paging): Listing<Key>;
  /** The key stops working at once. */
  delete(id: string): Promise<void>;
}

export function keys(transport: Transport): Keys {
  return {
    create: (json) => transport.json("POST", "/keys", { json }),
    list: (paging) => listing(transport, "/keys", paging),
    delete: (id) => transport.delete(path`/keys/${id}`),
  };
}
