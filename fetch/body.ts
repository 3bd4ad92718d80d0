import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { createDecoder, gunzipBeforeJunk, isJunkAfterGzip } from "./decoder.ts";
import type { WireResponse } from "./exchange.ts";
import { errorCode, FetchError } from "./failure.ts";

export type Body = { bytes: Uint8Array; cutOff: boolean };

const DISCARD_BYTES = 64 * 1024;
const DISCARD_MS = 500;

/** Reads and decompresses a body, and stops as soon as it passes `maxBytes`. */
export async function readBody(response: WireResponse, maxBytes: number): Promise<Body> {
  if (Number(response.headers["content-length"]) > maxBytes) throw overLimit(maxBytes);
  const head = await peek(response.body);
  const body =
    head === null ? { bytes: new Uint8Array(), cutOff: false } : await decode(response, head, maxBytes);
  if (response.error instanceof FetchError) throw response.error;
  const cutOff = body.cutOff || response.error !== null;
  if (cutOff && body.bytes.length === 0)
    throw new FetchError("the connection was closed before the body came");
  return { bytes: body.bytes, cutOff };
}

/** Reads past a short body so that its connection can be used again. Gives up on a long or slow one. */
export async function discardBody({ body }: WireResponse): Promise<void> {
  const timer = setTimeout(() => body.destroy(), DISCARD_MS);
  let size = 0;
  body.on("data", (chunk: Buffer) => {
    size += chunk.length;
    if (size > DISCARD_BYTES) body.destroy();
  });
  await finished(body).catch(() => {});
  clearTimeout(timer);
}

/** Takes at least two bytes off the stream, if it has as many. */
async function peek(body: Readable): Promise<Buffer | null> {
  let head: Buffer | null = null;
  for await (const chunk of body.iterator({ destroyOnReturn: false })) {
    head = head === null ? (chunk as Buffer) : Buffer.concat([head, chunk]);
    if (head.length >= 2) break;
  }
  return head;
}

function decode({ body, headers }: WireResponse, head: Buffer, maxBytes: number): Promise<Body> {
  const decoder = createDecoder(headers["content-encoding"], head);
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const wire = [head];
    let wireSize = head.length;
    const refuse = (error: Error): void => reject(decodingFailure(error, maxBytes));
    decoder.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > maxBytes) decoder.destroy(overLimit(maxBytes));
      else chunks.push(chunk);
    });
    decoder.on("end", () => resolve({ bytes: join(chunks, size), cutOff: false }));
    decoder.on("error", (error) => {
      if (errorCode(error) === "Z_BUF_ERROR") resolve({ bytes: join(chunks, size), cutOff: true });
      else if (!isJunkAfterGzip(error, head)) refuse(error);
      else {
        const whole = gunzipBeforeJunk(Buffer.concat(wire), maxBytes);
        whole.then((bytes) => resolve({ bytes: new Uint8Array(bytes), cutOff: false }), refuse);
      }
    });
    decoder.write(head);
    body.pipe(decoder);
    body.on("data", (chunk: Buffer) => {
      wireSize += chunk.length;
      // A compressed stream can go on for ever and yield nothing.
      if (wireSize > maxBytes) decoder.destroy(overLimit(maxBytes));
      else wire.push(chunk);
    });
  });
}

/** Not `Buffer.concat`, whose small results share memory and so cannot be transferred to a thread. */
function join(chunks: Buffer[], size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

function decodingFailure(error: Error, maxBytes: number): FetchError {
  if (error instanceof FetchError) return error;
  if (errorCode(error) === "ERR_BUFFER_TOO_LARGE") return overLimit(maxBytes);
  return new FetchError("the compressed body is corrupt");
}

function overLimit(maxBytes: number): FetchError {
  const megabytes = [maxBytes / 2 ** 20, maxBytes / 1e6].find(Number.isInteger);
  const limit = megabytes === undefined ? `${maxBytes} bytes` : `${megabytes} MB`;
  return new FetchError(`the body is over the size limit of ${limit} (app.fetch.max-body-mb)`);
}
