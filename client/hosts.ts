import { type Listing, listing } from "./listing.ts";
import type { Host, HostEdit, HostQuery } from "./messages.ts";
import { path, type Transport } from "./transport.ts";

export interface Hosts {
  list(query?: HostQuery): Listing<Host>;
  get(host: string): Promise<Host>;
  update(host: string, edit: HostEdit): Promise<Host>;
}

export function hosts(transport: Transport): Hosts {
  return {
    list: (query) => listing(transport, "/hosts", query),
    get: (host) => transport.json("GET", path`/hosts/${host}`),
    update: (host, json) => transport.json("PATCH", path`/hosts/${host}`, { json }),
  };
}
