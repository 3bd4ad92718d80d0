import { Readable } from "node:stream";
import type { Client } from "undici";
import { FetchError } from "./failure.ts";
import type { ResponseHeaders } from "./timing-headers.ts";

export type WireRequest = {
  method: "GET" | "POST";
  path: string;
  headers: Record<string, string>;
  body?: string;
  maySend: () => boolean;
};

export type WireResponse = {
  status: number;
  headers: ResponseHeaders;
  /** Ends without an error even if the connection breaks, so that no byte that came is lost. */
  body: Readable;
  /** Whether the whole body has arrived. */
  complete: boolean;
  /** What cut the body short. */
  error: Error | null;
};

/** `maySend` said no, and nothing was written. */
export class Withheld extends Error {}

const LIST_HEADERS = new Set(["cache-control", "content-encoding"]);

/** Sends one request, at most once, and resolves when the response's head has come. */
export function exchange(client: Client, { maySend, ...request }: WireRequest): Promise<WireResponse> {
  return new Promise((resolve, reject) => {
    let sent = false;
    let response: WireResponse | null = null;
    client.dispatch(request, {
      // undici calls this on a connected socket, and writes the request in the same tick.
      onRequestStart(controller) {
        if (sent) controller.abort(new FetchError("the connection was lost", { unanswered: true }));
        else if (!maySend()) controller.abort(new Withheld());
        sent = true;
      },
      onResponseStart(controller, status, headers) {
        if (status < 200) return;
        const body = new Readable({ highWaterMark: 256 * 1024, read: () => controller.resume() });
        response = { status, headers: singleValues(headers), body, complete: false, error: null };
        resolve(response);
      },
      onResponseData(controller, chunk) {
        if (response?.body.push(chunk) === false) controller.pause();
      },
      onResponseEnd() {
        if (response === null) return;
        response.complete = true;
        response.body.push(null);
      },
      onResponseError(_controller, error) {
        if (response === null) return reject(error);
        response.error = error;
        response.body.push(null);
      },
    });
  });
}

function singleValues(headers: Record<string, string | string[] | undefined>): ResponseHeaders {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value = []]) => {
      const values = [value].flat().map(withoutPadding);
      return [name, LIST_HEADERS.has(name) ? values.join(",") : values[0]];
    }),
  );
}

/** `trim` would also take byte A0, which may be the end of a UTF-8 character. */
function withoutPadding(value: string): string {
  let end = value.length;
  while (value[end - 1] === " " || value[end - 1] === "\t") end -= 1;
  return value.slice(0, end);
}
