import { tone } from "../audio/programs.ts";
import type { Publishers } from "./publishers.ts";

/** The `app.speech` of a voice that refuses its first call, and then says a second of sound for any text. */
export async function mockVoice(publishers: Publishers) {
  const server = await publishers.host();
  server.serve("/audio/speech", (_, nth) => (nth === 1 ? { status: 429 } : { body: Buffer.from(tone(1)) }));
  return { "base-url": server.url(""), model: "mock", voice: "mock", "cents-per-million-characters": 1000 };
}
