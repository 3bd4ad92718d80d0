import { foldedIn, phraseText, type Searchable, termsIn } from "./document.ts";
import type { Query, Scope } from "./query.ts";
import { comparableUrl } from "./url.ts";
import { meets } from "./values.ts";

const PLAIN_TERM = /^[a-z0-9]+$/;

/** The in-memory evaluator. Its time is linear in the article's length. */
export function matches(query: Query, article: Searchable): boolean {
  return matcherOf(article)(query);
}

/** For several queries on one article, whose text is then read only once. */
export function matcherOf(article: Searchable): (query: Query) => boolean {
  const folded: Partial<Record<Scope, string>> = {};
  const terms: Partial<Record<Scope, string>> = {};

  /** Most articles lack a filter's words, which shows without splitting them. */
  function surelyLacks(scope: Scope, term: string): boolean {
    if (!PLAIN_TERM.test(term)) return false;
    folded[scope] ??= foldedIn(article, scope);
    return !folded[scope].includes(term);
  }

  return function isMatch(query: Query): boolean {
    switch (query.kind) {
      case "and":
        return query.operands.every(isMatch);
      case "or":
        return query.operands.some(isMatch);
      case "not":
        return !isMatch(query.operand);
      case "url":
        return comparableUrl(article.url ?? "").includes(query.substring);
      case "value":
        return meets(article.values, query);
      case "phrase": {
        const { scope } = query;
        if (query.terms.some((term) => surelyLacks(scope, term))) return false;
        terms[scope] ??= termsIn(article, scope);
        return terms[scope].includes(phraseText(query));
      }
    }
  };
}
