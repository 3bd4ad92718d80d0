import { readFile } from "node:fs/promises";
import { setTimeout as pause } from "node:timers/promises";
import type { Cover } from "../../domain/audio/tags.ts";
import { hostKey } from "../../domain/polling/host-key.ts";
import { loadQueue } from "../../entities/host/queue.ts";
import type { Podcast } from "../../entities/podcast/entity.ts";
import { packageFile } from "../../platform/config/package.ts";
import { MB } from "../../platform/db/batch.ts";
import type { RedirectChain } from "../../platform/http/result.ts";
import type { VisitResponse } from "../polling/result.ts";
import { send } from "../polling/send.ts";
import { leaseIfFree, releaseAfter, visitNamed } from "../polling/visit-without-job.ts";
import type { WorkerServices } from "../services.ts";

const MAX_COVER_MB = 5;
/** For its host, and any that it redirects to, to be free. */
const MAX_WAIT_MS = 30_000;
const RECHECK_MS = 250;
const SIGNATURES = [
  ["\x89PNG", "image/png"],
  ["\xff\xd8\xff", "image/jpeg"],
] as const;

/** Null if the podcast's own image cannot be had. Apps then show the feed's, which the built-in one would hide. */
export async function loadCover(
  services: WorkerServices,
  { id, imageUrl: url }: Podcast,
): Promise<Cover | null> {
  if (url === null)
    return { mime: "image/png", bytes: await readFile(packageFile("api/audio/podcast-image.png")) };

  const result = await fetchPolitely(services, url);
  if (result?.kind === "body" && !result.cutOff && result.bytes.length <= MAX_COVER_MB * MB) {
    const start = String.fromCharCode(...result.bytes.subarray(0, 4));
    const mime = SIGNATURES.find(([signature]) => start.startsWith(signature))?.[1];
    if (mime !== undefined) return { mime, bytes: result.bytes };
  }
  const otherwise =
    result === null ? "its host stayed busy" : `imageUrl gave no JPEG or PNG of up to ${MAX_COVER_MB} MB`;
  services.log.warn(
    { podcast: id, reason: result?.kind === "failed" ? result.reason : otherwise },
    "the episode has no cover",
  );
  return null;
}

/** Null if a host is not free in time. */
async function fetchPolitely(services: WorkerServices, imageUrl: string): Promise<VisitResponse | null> {
  let next: { url: string; redirectChain: RedirectChain | null } = { url: imageUrl, redirectChain: null };
  for (
    const deadline = performance.now() + MAX_WAIT_MS;
    performance.now() < deadline;
    await pause(RECHECK_MS)
  ) {
    const queue = await loadQueue(services.db, hostKey(next.url, services.settings.source.hostOverrides));
    const lease = await leaseIfFree(services, queue, visitNamed("a request for a podcast's cover"));
    if (lease === null) continue;
    const response = await send(services, lease, {
      kind: "document",
      ...next,
      headers: {},
      credentialsFor: imageUrl,
      validators: null,
      accept: "page",
      mayFollow: () => true,
    });
    await releaseAfter(services, lease, response);
    if (response.kind === "redirected") next = { url: response.url, redirectChain: response.redirectChain };
    else if (response.kind !== "not-sent") return response;
  }
  return null;
}
