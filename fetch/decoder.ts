import { PassThrough, type Transform } from "node:stream";
import { promisify } from "node:util";
import { createBrotliDecompress, createGunzip, createInflate, createInflateRaw, inflateRaw } from "node:zlib";
import { FetchError } from "./failure.ts";

export const ACCEPT_ENCODING = "gzip, deflate, br";

const CODINGS = new Set(["gzip", "x-gzip", "deflate", "br", "zstd", "compress"]);
/** A gzip header with no optional fields. */
const PLAIN_GZIP_START = Buffer.of(0x1f, 0x8b, 8, 0);
const PLAIN_GZIP_HEADER_BYTES = 10;
const OPTIONS = { chunkSize: 64 * 1024 };

/** The stream that undoes a Content-Encoding. `head` is the body's first two bytes or more. */
export function createDecoder(contentEncoding: string | undefined, head: Buffer): Transform {
  // Servers also put "none" or a charset here, and mean no coding by it.
  const codings = (contentEncoding ?? "")
    .toLowerCase()
    .split(/[\s,]+/)
    .filter((name) => CODINGS.has(name));
  switch (codings.join()) {
    // Static .xml.gz files come with no label, and some proxies inflate a body but leave its label.
    case "":
    case "gzip":
    case "x-gzip":
      return head[0] === 0x1f && head[1] === 0x8b ? createGunzip(OPTIONS) : new PassThrough();
    case "deflate":
      return hasZlibHeader(head) ? createInflate(OPTIONS) : createInflateRaw(OPTIONS);
    case "br":
      return createBrotliDecompress(OPTIONS);
    default:
      throw new FetchError(`the body's compression is not one of those asked for (${ACCEPT_ENCODING})`);
  }
}

/**
 * Some caching plugins print a comment after the gzip stream. Browsers ignore it, but zlib reads it as
 * the header of a second stream, and drops the last of the first one's output as it fails.
 */
export function isJunkAfterGzip(error: Error, head: Buffer): boolean {
  return error.message === "incorrect header check" && head.subarray(0, 4).equals(PLAIN_GZIP_START);
}

export function gunzipBeforeJunk(wire: Buffer, maxBytes: number): Promise<Buffer> {
  return promisify(inflateRaw)(wire.subarray(PLAIN_GZIP_HEADER_BYTES), { maxOutputLength: maxBytes });
}

function hasZlibHeader([first = 0, second = 0]: Buffer): boolean {
  return (first & 0x0f) === 8 && (first * 256 + second) % 31 === 0;
}
