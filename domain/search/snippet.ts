import { line, type Mark } from "../line.ts";
import { shorten } from "../reading/text.ts";
import { parseSearch } from "./parse.ts";
import { quoteOf } from "./quote.ts";

const OPENING_LENGTH = 300;

export interface Snippet {
  text: string;
  marks: Mark[];
}

export interface SnippetRequest {
  q: string;
  texts: { contentText: string | null; summary: string | null }[];
}

/** For each text, the sentence that matches `q`. Where the match is elsewhere, such as in the title, the text's start. */
export function snippetsOf({ q, texts }: SnippetRequest): Snippet[] {
  const query = parseSearch(q);
  return texts.map((article) => {
    const opening = (article.summary ?? article.contentText ?? "").slice(0, 2 * OPENING_LENGTH);
    const { text, marks = [] } = (query && quoteOf(query, article)) ?? line(shorten(opening, OPENING_LENGTH));
    return { text, marks };
  });
}
