import { PassThrough, type Transform } from "node:stream";
import { createBrotliDecompress, createGunzip, createInflate, createInflateRaw } from "node:zlib";
import { FetchError } from "./failure.ts";

export const ACCEPT_ENCODING = "gzip, deflate, br";

const CODINGS = new Set(["gzip", "x-gzip", "deflate", "br", "zstd", "compress"]);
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

function hasZlibHeader([first = 0, second = 0]: Buffer): boolean {
  return (first & 0x0f) === 8 && (first * 256 + second) % 31 === 0;
}
