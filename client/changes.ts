import type { ChangePage, ChangeQuery } from "./messages.ts";
import type { Transport } from "./transport.ts";

export interface Changes {
  page(query?: ChangeQuery): Promise<ChangePage>;
  /**
   * Gives pages until `signal` aborts, and asks again every `idleMs` (1,000) once it has caught up.
   * Save each page's `nextCursor` after its items, even if it has none: an old cursor expires.
   */
  follow(
    query?: ChangeQuery,
    options?: { signal?: AbortSignal | undefined; idleMs?: number | undefined },
  ): AsyncIterable<ChangePage>;
}

export function changes(transport: Transport): Changes {
  const read = (query: ChangeQuery, signal?: AbortSignal): Promise<ChangePage> =>
    transport.json("GET", "/changes", { query, signal });
  return {
    page: (query = {}) => read(query),
    async *follow(query = {}, { signal, idleMs = 1000 } = {}) {
      for (let { cursor } = query; !signal?.aborted; ) {
        const page = await read({ ...query, cursor }, signal).catch((error) => {
          if (!signal?.aborted) throw error;
        });
        if (page === undefined) return;
        if (page.nextCursor !== cursor) yield page;
        cursor = page.nextCursor;
        if (page.items.length === 0) await pause(idleMs, signal);
      }
    },
  };
}

function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", end);
  });
}
