import type { ArticleText } from "../../entities/article.ts";
import { findKnownArticles, findLatestArticle, type KnownArticle } from "../../entities/known-articles.ts";
import type { Source } from "../../entities/source.ts";
import type { TombstoneNews } from "../../entities/tombstone.ts";
import type { Item } from "../../parse/article.ts";
import type { Content } from "../../parse/content.ts";
import { type Match, matchItems } from "../../parse/identity.ts";
import type { ItemKeys } from "../../parse/item-keys.ts";
import { datedAt, retentionCutoff, type Windowed } from "../../policy/age.ts";
import type { CleanItem } from "../reader-thread.ts";
import type { Services } from "../services.ts";

export interface PlannedArticle {
  text: ArticleText;
  keys: ItemKeys;
  /** The article that this one edits, or the tombstone that it replaces. */
  known: KnownArticle | null;
}

export interface ArticlePlan {
  added: PlannedArticle[];
  edited: PlannedArticle[];
  /** Unchanged articles whose id or date in the feed has changed. */
  rekeyed: { id: string; keys: ItemKeys }[];
  tombstones: TombstoneNews;
}

/** Works out what a reading changes, and sanitises only that. It writes nothing. */
export async function planArticles(
  services: Services,
  source: Source,
  podcast: Windowed | null,
  reading: { items: Item[]; snapshot: boolean },
  now: Date,
): Promise<ArticlePlan> {
  const cutoff = retentionCutoff(podcast, services.settings.source, now);
  const isInWindow = (dated: Date): boolean => cutoff === null || dated >= cutoff;
  const plan: ArticlePlan = { added: [], edited: [], rekeyed: [], tombstones: { listed: [], revived: [] } };
  const wanted: { item: Item; known: KnownArticle | null; into: PlannedArticle[] }[] = [];

  for (const match of await findMatches(services, source, reading)) {
    const { item } = match;
    if (match.kind === "new") {
      // A plain feed's retention is for clean-up alone, so that a quiet blog still shows its articles.
      if (podcast === null || isInWindow(datedAt(item.publishedAt, now)))
        wanted.push({ item, known: null, into: plan.added });
      continue;
    }
    const { known } = match;
    if (known.deleted && isInWindow(known.datedAt)) {
      plan.tombstones.revived.push(known.id);
      wanted.push({ item, known, into: plan.added });
    } else if (known.deleted) plan.tombstones.listed.push({ id: known.id, keys: item.keys });
    else if (match.kind === "edited") wanted.push({ item, known, into: plan.edited });
    else if (!sameKeys(known.keys, item.keys)) plan.rekeyed.push({ id: known.id, keys: item.keys });
  }

  const texts = await articleTexts(
    services,
    wanted.map(({ item }) => item),
  );
  for (const [index, { item, known, into }] of wanted.entries()) {
    into.push({ text: texts[index] as ArticleText, keys: item.keys, known });
  }
  return plan;
}

export async function articleTexts({ reader }: Services, items: Item[]): Promise<ArticleText[]> {
  const contents = items.every(isClean)
    ? items.map(({ content }) => content)
    : await reader.run("cleanContents", items);
  return items.map(({ guid, url, title, author, categories, enclosures, publishedAt }, index) => {
    return { guid, url, title, author, ...(contents[index] as Content), categories, enclosures, publishedAt };
  });
}

function isClean(item: Item): item is CleanItem {
  return "content" in item;
}

async function findMatches(
  { db }: Services,
  source: Source,
  { items, snapshot }: { items: Item[]; snapshot: boolean },
): Promise<Match<KnownArticle>[]> {
  if (source.lastFetchedAt === null) return matchItems<KnownArticle>(items, []);
  if (!snapshot)
    return matchItems(
      items,
      await findKnownArticles(
        db,
        source.id,
        items.map(({ keys }) => keys),
      ),
    );

  // A page that goes back to an earlier text has changed too, so only its latest article counts.
  const [known] = await findLatestArticle(db, source.id);
  return items.map((item) =>
    known?.keys.content === item.keys.content ? { kind: "same", item, known } : { kind: "new", item },
  );
}

function sameKeys(stored: ItemKeys, read: ItemKeys): boolean {
  return (Object.keys(read) as (keyof ItemKeys)[]).every((name) => stored[name] === read[name]);
}
