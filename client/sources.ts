import { type Listing, listing, type Paging } from "./listing.ts";
import type {
  BulkDelete,
  BulkEdit,
  CreatedSource,
  ExportQuery,
  Import,
  ImportQuery,
  NewSource,
  Poll,
  Preview,
  Refresh,
  Source,
  SourceEdit,
  SourceFilter,
  SourceQuery,
} from "./messages.ts";
import { path, type Transport } from "./transport.ts";

export interface Sources {
  /** Waits for the first poll. The source is kept even if that fails. */
  create(source: NewSource): Promise<CreatedSource>;
  /** What the source would give. Stores nothing. */
  preview(source: NewSource): Promise<Preview>;
  list(query?: SourceQuery): Listing<Source>;
  get(id: string): Promise<Source>;
  update(id: string, edit: SourceEdit): Promise<Source>;
  /** All of them or none. With `dryRun` it answers or fails as it would, and changes nothing. */
  updateMany(edit: BulkEdit): Promise<{ updated: number }>;
  delete(id: string): Promise<void>;
  /** Deletes their articles too, in batches, which for a large fleet takes minutes. */
  deleteMany(request: BulkDelete): Promise<{ deleted: number }>;
  /** Takes ids or a filter. With `force`, each document is fetched and read in full, even if it seems unchanged. */
  refresh(
    sources: string[] | SourceFilter,
    options: { wait: true; force?: boolean },
  ): Promise<Required<Refresh>>;
  refresh(sources: string[] | SourceFilter, options?: { wait?: boolean; force?: boolean }): Promise<Refresh>;
  polls(id: string, paging?: Paging): Listing<Poll>;
  /** Takes OPML, or a list of URLs. Give a file's bytes, so that its own encoding is honoured. */
  importOpml(file: string | Uint8Array, query?: ImportQuery): Promise<Import>;
  exportOpml(query?: ExportQuery): Promise<string>;
}

export function sources(transport: Transport): Sources {
  return {
    create: (json) => transport.json("POST", "/sources", { json }),
    preview: (json) => transport.json("POST", "/sources/preview", { json }),
    list: (query) => listing(transport, "/sources", query),
    get: (id) => transport.json("GET", path`/sources/${id}`),
    update: (id, json) => transport.json("PATCH", path`/sources/${id}`, { json }),
    updateMany: (json) => transport.json("PATCH", "/sources", { json }),
    delete: (id) => transport.delete(path`/sources/${id}`),
    deleteMany: (json) => transport.json("POST", "/sources/delete", { json }),
    refresh: (sources: string[] | SourceFilter, options?: { wait?: boolean; force?: boolean }) => {
      const selection = Array.isArray(sources) ? { ids: sources } : { filter: sources };
      return transport.json<Required<Refresh>>("POST", "/sources/refresh", {
        json: { ...selection, ...options },
      });
    },
    polls: (id, paging) => listing(transport, path`/sources/${id}/polls`, paging),
    importOpml: (file, query) => transport.json("POST", "/opml", { file, query }),
    exportOpml: (query) => transport.text("/opml", { query }),
  };
}
