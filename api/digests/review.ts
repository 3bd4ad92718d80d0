import type { DigestContent, ToldStory } from "../../domain/digests/edition.ts";
import { hiddenIn, revealed } from "../../domain/secrets/originals.ts";
import { keepClaims } from "../../entities/digest/articles.ts";
import {
  type Digest,
  deleteDigests,
  findDigest,
  lockDigest,
  NEW_AUDIO,
  updateDigest,
} from "../../entities/digest/entity.ts";
import { loadSecrets } from "../../entities/secret/entity.ts";
import { SourceEntity } from "../../entities/source/entity.ts";
import { withdrawDigestEvents } from "../../entities/webhook/delivery.ts";
import { recordEvents } from "../../entities/webhook/event.ts";
import { type Db, query, readClock } from "../../platform/db/query.ts";
import { transaction } from "../../platform/db/transaction.ts";
import { tryStartAudio, wakeForEvents } from "../../platform/temporal/signals.ts";
import type { ApiContext } from "../context.ts";
import { invalid, notFound, Problem } from "../http/problem.ts";
import { digestEvent } from "../views/digest.ts";
import type { DigestEdit } from "./digest-schemas.ts";
import { findPodcast } from "./podcasts.ts";

export async function editDraft({ db, threads }: ApiContext, id: string, edit: DigestEdit): Promise<Digest> {
  const draft = requireDraft(await findDigest(db, id), id);
  const { layout, createdAt } = draft;
  if (layout === null) throw new Error(`Draft ${id} has no layout.`);
  const before = revealed(draft);
  const forOwner: DigestContent = {
    intro: edit.intro === undefined ? before.intro : edit.intro || null,
    stories: edit.stories ? editedStories(before, edit.stories) : before.stories,
    outro: edit.outro === undefined ? before.outro : edit.outro || null,
  };
  const edition = { ...(await withSecretsHidden(db, draft, forOwner)), layout, createdAt };
  const laidOut = await threads.run("layOut", { edition, forOwner });
  return transaction(db, async (tx) => {
    if (requireDraft(await lockDigest(tx, id), id).text !== draft.text)
      throw new Problem(409, `Draft ${id} was edited by another request meanwhile. Get it again.`);
    return updateDigest(tx, id, laidOut);
  });
}

/** A story keeps the fields that its edit leaves out. It is recognised by its first article. */
function editedStories(
  { stories, articleIds }: Pick<Digest, "stories" | "articleIds">,
  edits: NonNullable<DigestEdit["stories"]>,
): ToldStory[] {
  const taken = new Set(articleIds);
  const byArticle = new Map(stories.flatMap((story) => story.articleIds.map((id) => [id, story])));
  return edits.map((edit, place) => {
    const unknown = edit.articleIds.find((id) => !taken.has(id));
    if (unknown !== undefined)
      throw invalid([
        { field: `stories.${place}.articleIds`, message: `the digest has no article ${unknown}` },
      ]);
    const stored = byArticle.get(edit.articleIds[0] ?? "");
    return { ...{ summary: "", section: null, url: null, publishers: [] }, ...stored, ...edit };
  });
}

/** A link that was hidden stays so, even if its source has since left the podcast. */
async function withSecretsHidden(db: Db, draft: Digest, content: DigestContent): Promise<DigestContent> {
  const linksIn = ({ stories }: DigestContent): (string | null)[] =>
    stories.flatMap(({ url, publishers }) => [url, ...publishers.map((publisher) => publisher.url)]);
  const shown = linksIn(draft);
  const hiddenLinks = new Map(linksIn(revealed(draft)).map((url, place) => [url, shown[place]]));
  const sources = await db.find(SourceEntity, { podcastId: draft.podcastId }, { fields: ["id"] });
  const hide = (await loadSecrets(db)).hiderFor(sources.map(({ id }) => id));
  return hiddenIn(content, (text) => hide(hiddenLinks.get(text) ?? text));
}

/** A completed digest is left as it is, so a request that is repeated sends nothing twice. */
export async function publishDraft(context: ApiContext, id: string): Promise<Digest> {
  const digest = await transaction(context.db, async (tx) => {
    const found = await lockDigest(tx, id);
    if (found?.status === "completed") return found;
    const podcast = await findPodcast(tx, requireDraft(found, id).podcastId);
    const published = await updateDigest(tx, id, {
      status: "completed",
      audio: podcast.audio ? NEW_AUDIO : null,
      finishedAt: await readClock(tx),
    });
    await keepClaims(tx, id);
    await query(tx, recordEvents([digestEvent("digest.completed", published, podcast, context.settings)]));
    return published;
  });
  wakeForEvents(context);
  if (digest.audio?.status === "pending") await tryStartAudio(context, id);
  return digest;
}

/** A draft's claims on its articles go with its row. Those of a completed digest stay. */
export function deleteDigest({ db }: ApiContext, id: string): Promise<void> {
  return transaction(db, async (tx) => {
    if ((await lockDigest(tx, id)) === null) throw notFound("digest", id);
    await deleteDigests(tx, [id]);
    await withdrawDigestEvents(tx, id);
  });
}

function requireDraft(digest: Digest | null, id: string): Digest {
  if (digest === null) throw notFound("digest", id);
  if (digest.status === "draft") return digest;
  throw new Problem(409, `Digest ${id} is not a draft. It is ${digest.status}.`);
}
