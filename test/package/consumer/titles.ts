import { type Article, PolliteClient, ProblemError } from "pollite";

export async function titles(url: string): Promise<Article["title"][]> {
  const found: Article["title"][] = [];
  for await (const article of new PolliteClient({ url }).articles.list({ since: new Date(0), limit: 1 }))
    found.push(article.title);
  return found;
}

/** Never run. Each of these would compile if the types had decayed to `any`. */
export async function mistakes(client: PolliteClient, error: unknown): Promise<void> {
  // @ts-expect-error: a source needs a URL.
  await client.sources.create({ label: "x" });
  // @ts-expect-error: there is no such type.
  await client.sources.update("id", { type: "atom" });
  // @ts-expect-error: a flag is a boolean.
  client.sources.list({ failing: "true" });
  // @ts-expect-error: a title may be null.
  (await client.articles.get("id")).title.length;
  // @ts-expect-error: only a refresh that waits is sure to have results.
  (await client.sources.refresh([])).results.length;
  // @ts-expect-error: a status is a number.
  if (error instanceof ProblemError) error.status.length;
}
