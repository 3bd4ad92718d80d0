import type { Digest } from "../../../client/index.ts";
import { number } from "../../../domain/explain/numbers.ts";
import { relative, span } from "../../../domain/explain/time.ts";
import { EXIT, type ExitCode } from "../exit.ts";
import { note, print } from "../terminal/output.ts";
import type { Cell, Column } from "../terminal/table.ts";
import { plainLines, type Tone } from "../terminal/text.ts";

export const FORMATS = ["text", "html", "script"] as const;
export type DigestFormat = (typeof FORMATS)[number];

/** Only the digest goes to standard output, so that it can be piped into mail. */
export async function printText(digest: Digest, format: DigestFormat): Promise<void> {
  const { id, status, error } = digest;
  const body = digest[format];
  if (body !== null) await print(`${plainLines(body.trimEnd())}\n`);
  else if (status === "skipped") await note(`The digest was skipped. ${error ?? ""}`);
  else if (status === "failed") await note(`The digest failed. ${error}`);
  else
    await note(`The digest is still being written${lastTry(error)}. See it with: pollite digest show ${id}`);
  if (status === "draft")
    await note(
      `This is a draft. Correct it with: pollite digest edit ${id}\nSend it with: pollite digest publish ${id}`,
    );
}

export async function noteAudio({ id, audio }: Digest): Promise<void> {
  if (audio === null) return;
  const { status, error, url } = audio;
  if (status === "done") await note(`Audio (${lengthOf(audio)}): ${url}`);
  else if (status === "failed")
    await note(`The audio failed. ${error}\nTry again with: pollite digest speak ${id}`);
  else
    await note(
      `The audio is still being made${lastTry(error)}. Save it with: pollite digest save ${id} <file>`,
    );
}

/** A skipped digest is no failure: a quiet day has nothing to tell. `isRequired` takes only one that can be sent. */
export function exitForStatus(status: string | undefined, isRequired = false): ExitCode {
  if (status === "failed") return EXIT.failed;
  if (isRequired && status === "skipped") return EXIT.skipped;
  if (isRequired && status === "draft") return EXIT.pending;
  return status === "pending" ? EXIT.pending : EXIT.ok;
}

function lastTry(error: string | null): string {
  return error === null ? "" : ` (the last try: ${error})`;
}

function lengthOf({ durationSeconds }: NonNullable<Digest["audio"]>): string {
  return span(Math.round(durationSeconds ?? 0) * 1000);
}

const TONES: Record<Digest["status"], Tone> = {
  completed: "green",
  pending: "yellow",
  draft: "yellow",
  skipped: "dim",
  failed: "red",
};

export function digestColumns(now: Date): Column<Digest>[] {
  return [
    { title: "ID", cell: ({ id }) => id },
    { title: "STARTED", cell: ({ createdAt }) => relative(createdAt, now) },
    {
      title: "STATUS",
      cell: ({ status, consume }) => ({ text: status + (consume ? "" : " (trial)"), tone: TONES[status] }),
    },
    { title: "STORIES", cell: ({ stories }) => number(stories.length), align: "right" },
    { title: "AUDIO", cell: audioCell },
    { title: "CENTS", cell: ({ costCents }) => number(costCents), align: "right" },
    {
      title: "NOTE",
      cell: ({ error, audio, stories }) => error ?? audio?.error ?? stories[0]?.title ?? "",
      least: 20,
    },
  ];
}

function audioCell({ audio }: Digest): Cell {
  if (audio === null) return "-";
  return audio.status === "done" ? lengthOf(audio) : { text: audio.status, tone: TONES[audio.status] };
}
