import type { PolliteClient, Source } from "../../client/index.ts";
import { readTypedUrl, withoutUserInfo } from "../../policy/typed-url.ts";
import { PAGE } from "./connection.ts";
import { CommandError, EXIT } from "./exit.ts";

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const SHORT_ID = /^[\da-f]{8}$/i;

export const SOURCE_HELP = "a source's id, short id or URL";

/** The end of the id, because its start is the time, which sources added together share. */
export function shortId(id: string): string {
  return id.slice(-8);
}

export function nameOf({ label, title, url }: Source): string {
  return label || title || url;
}

/** Each source once, in the order given. */
export async function findSources(client: PolliteClient, names: string[]): Promise<Source[]> {
  const byShortId = await withShortIds(client, names);
  const found = new Map<string, Source>();
  for (const name of names) {
    const matches = byShortId.get(name.toLowerCase()) ?? (await withIdOrUrl(client, name));
    const source = theOne("source", withoutUserInfo(name), matches);
    found.set(source.id, source);
  }
  return [...found.values()];
}

export async function findSource(client: PolliteClient, name: string): Promise<Source> {
  return (await findSources(client, [name]))[0] as Source;
}

export async function findPodcastId(client: PolliteClient, name?: string): Promise<string | undefined> {
  if (name === undefined) return undefined;
  if (UUID.test(name)) return (await client.podcasts.get(name)).id;
  const matches = [];
  for await (const podcast of client.podcasts.list({ limit: PAGE }))
    if (podcast.name.toLowerCase() === name.toLowerCase()) matches.push(podcast);
  return theOne("podcast", name, matches).id;
}

/** The API has no index for these, so one pass over all sources serves every name. */
async function withShortIds(client: PolliteClient, names: string[]): Promise<Map<string, Source[]>> {
  const shortIds = names.filter((name) => SHORT_ID.test(name));
  const matches = new Map(shortIds.map((name): [string, Source[]] => [name.toLowerCase(), []]));
  if (matches.size > 0)
    for await (const source of client.sources.list({ limit: PAGE }))
      matches.get(shortId(source.id))?.push(source);
  return matches;
}

async function withIdOrUrl(client: PolliteClient, name: string): Promise<Source[]> {
  if (UUID.test(name)) return [await client.sources.get(name)];
  const typed = readTypedUrl(name);
  if (typed.kind === "url") return (await client.sources.list({ url: typed.url }).page()).items;
  throw new CommandError(EXIT.usage, `"${withoutUserInfo(name)}" is not ${SOURCE_HELP}.`);
}

function theOne<Thing extends { id: string }>(kind: string, name: string, matches: Thing[]): Thing {
  const [first, second] = matches;
  if (first === undefined) throw new CommandError(EXIT.notFound, `There is no ${kind} ${name}.`);
  if (second === undefined) return first;
  const ids = matches.map(({ id }) => id).join(", ");
  throw new CommandError(EXIT.usage, `${name} names ${matches.length} ${kind}s. Give one's id: ${ids}`);
}
