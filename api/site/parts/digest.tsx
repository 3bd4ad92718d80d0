import type { JSX } from "hono/jsx/jsx-runtime";
import { plural } from "../../../domain/explain/numbers.ts";
import { span } from "../../../domain/explain/time.ts";
import { SECOND_MS } from "../../../domain/time.ts";
import type { AudioView, DigestView } from "../../views/digest.ts";
import { PATHS } from "../paths.ts";
import { Badge, type BadgeTone, Command } from "./blocks.tsx";
import { Excerpt } from "./text.tsx";

const STATUS_TONES: Record<DigestView["status"], BadgeTone> = {
  pending: "blue",
  draft: "blue",
  completed: "green",
  skipped: "grey",
  failed: "red",
};

export function DigestBadge({ status }: Pick<DigestView, "status">): JSX.Element {
  return <Badge tone={STATUS_TONES[status]}>{status}</Badge>;
}

/** `timezone` is its podcast's. */
export function digestName({ createdAt, consume }: DigestView, timezone: string | null): string {
  const timeZone = timezone ?? "UTC";
  // Swedish writes a time as ISO 8601 does.
  const time = createdAt.toLocaleString("sv", { dateStyle: "short", timeStyle: "short", timeZone });
  return `${consume ? "Digest" : "Trial"} of ${time} ${timeZone}`;
}

export function digestFacts({ stories, articleIds, text, writer, audio, costCents }: DigestView): string {
  return [
    stories.length > 0 && (stories.length === 1 ? "1 story" : `${stories.length} stories`),
    articleIds.length > 0 && plural(articleIds.length, "article"),
    text !== null && writer && (writer === "llm" ? "written by the LLM" : "extractive"),
    audio?.durationSeconds && `${span(Math.ceil(audio.durationSeconds) * SECOND_MS)} of audio`,
    costCents > 0 && plural(costCents, "cent"),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** The player, or why there is nothing to play. A completed digest may have an error too. */
export function Player({ digest, name }: { digest: DigestView; name: string }): JSX.Element {
  const { id, audio, error, status } = digest;
  return (
    <>
      {error !== null && (
        <p class={status === "failed" ? "notice red" : "muted"}>
          <Excerpt text={error} length={1000} />
        </p>
      )}
      {audio && <DigestAudio id={id} audio={audio} name={name} />}
    </>
  );
}

function DigestAudio({ id, audio, name }: { id: string; audio: AudioView; name: string }): JSX.Element {
  if (audio.status === "done")
    // biome-ignore lint/a11y/useMediaCaption: the digest's page has the script as text.
    return <audio controls preload="none" src={PATHS.audio(id)} aria-label={name} />;
  const reason = <Excerpt text={audio.error ?? ""} length={1000} />;
  if (audio.status === "pending") return <p class="notice blue">The audio is being made. {reason}</p>;
  return (
    <>
      <p class="notice red">The audio failed. {reason}</p>
      <Command purpose="Make the audio again" line={`pollite digest speak ${id}`} />
    </>
  );
}
