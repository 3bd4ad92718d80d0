import { type Listing, listing, type Paging } from "./listing.ts";
import type { Digest, NewDigest } from "./messages.ts";
import { path, type Transport } from "./transport.ts";

export interface Digests {
  /** Answers at once. The digest is written while its `status` is `pending`. */
  create(podcastId: string, options?: NewDigest): Promise<Digest>;
  list(podcastId: string, paging?: Paging): Listing<Digest>;
  get(id: string): Promise<Digest>;
  /** Starts the audio of a completed digest that has none, or whose audio failed. */
  speak(id: string): Promise<Digest>;
  /** The whole MP3 file, once `audio.status` is `done`. To stream it, fetch `audio.url`. */
  audio(id: string): Promise<Uint8Array>;
}

export function digests(transport: Transport): Digests {
  return {
    create: (podcastId, json = {}) => transport.json("POST", path`/podcasts/${podcastId}/digests`, { json }),
    list: (podcastId, paging) => listing(transport, path`/podcasts/${podcastId}/digests`, paging),
    get: (id) => transport.json("GET", path`/digests/${id}`),
    speak: (id) => transport.json("POST", path`/digests/${id}/audio`),
    audio: (id) => transport.bytes(path`/digests/${id}/audio.mp3`),
  };
}
