import { domainToASCII } from "node:url";
import type { FailureCause } from "../../domain/polling/failure-cause.ts";
import type { Health } from "../../domain/polling/health.ts";
import type { SourceType } from "../../domain/polling/source-settings.ts";
import { CREDENTIAL_ENDINGS, secretsInUrl } from "../../domain/secrets/find.ts";
import { isHidden } from "../../domain/secrets/hide.ts";
import { type Db, queryOne } from "../../platform/db/query.ts";
import { allOf, join, type Sql, sql } from "../../platform/db/sql.ts";
import { hasOrHadUrl, hasTag } from "./entity.ts";

/**
 * The `Health` of the row `sources`, by the rule of `healthAt`. It is not stored, because a source turns silent
 * with time alone. It reads only fixed-width columns of that row, so one scan counts a whole fleet.
 */
export const HEALTH = sql`(case
  when not sources.enabled then 'disabled'
  when sources.consecutive_failures > 0 then 'failing'
  when sources.throttled then 'throttled'
  when sources.last_fetched_at is null then 'new'
  when sources.silent_at < now() then 'silent'
  else 'ok' end)`;

/** A source must meet every member that is given. Of a list of values, it must have one. */
export interface SourceFilter {
  ids?: string[];
  podcastId?: string;
  type?: SourceType;
  /** Its URL, or one that it has moved from. */
  url?: string;
  tag?: string;
  host?: string;
  enabled?: boolean;
  failing?: boolean;
  health?: Health | Health[];
  failureCause?: FailureCause | FailureCause[];
  /** Text in its label, title or URL, in any case. */
  q?: string;
  /** Otherwise `url` and `q` see no secret, since they could spell one out letter by letter. */
  isForOwner?: boolean;
}

export function matching(filter: SourceFilter): Sql {
  const {
    ids,
    podcastId,
    type,
    url,
    tag,
    host,
    enabled,
    failing,
    health,
    failureCause,
    q,
    isForOwner = false,
  } = filter;
  return allOf(
    ids !== undefined && sql`sources.id = any(${ids})`,
    podcastId !== undefined && sql`sources.podcast_id = ${podcastId}`,
    type !== undefined && sql`sources.type = ${type}`,
    url !== undefined && hasUrl(url, isForOwner),
    tag !== undefined && hasTag(tag),
    host !== undefined && sql`sources.host = ${host}`,
    enabled !== undefined && sql`sources.enabled = ${enabled}`,
    failing !== undefined && sql`(sources.consecutive_failures > 0) = ${failing}`,
    health !== undefined && sql`${HEALTH} = any(${[health].flat()})`,
    failureCause !== undefined && sql`sources.failure_cause = any(${[failureCause].flat()})`,
    q !== undefined && hasText(q, isForOwner),
  );
}

function hasUrl(url: string, isForOwner: boolean): Sql {
  if (isHidden(url) && !isForOwner) return sql`sources.shown_url = ${url}`;
  const mayConfirm = isForOwner || secretsInUrl(url).length === 0;
  return allOf(
    hasOrHadUrl(sql`${url}::text`),
    !mayConfirm && sql`sources.url_is_public`,
    !isForOwner && sql`sources.shown_url is null`,
  );
}

/** A bulk edit must not choose a source because its token happens to hold the text. */
const URL_WITHOUT_CREDENTIALS = sql`case when sources.shown_url is null then sources.url
  else regexp_replace(sources.url, ${`([?&;#][^=&]*(?:${CREDENTIAL_ENDINGS})(?:[][%][^=&]*)?=)[^&]*`}, '\\1', 'gi') end`;

function hasText(text: string, isForOwner: boolean): Sql {
  const [label, title, url] = isForOwner
    ? [
        sql`coalesce(sources.originals ->> 'label', sources.label)`,
        sql`coalesce(sources.originals -> 'info' ->> 'title', sources.info ->> 'title')`,
        URL_WITHOUT_CREDENTIALS,
      ]
    : [sql`sources.label`, sql`(sources.info ->> 'title')`, sql`coalesce(sources.shown_url, sources.url)`];
  const inUrl = [...new Set([text, withPunycode(text)])].map((spelling) => urlContains(url, spelling));
  return sql`(${join([contains(label, text), contains(title, text), ...inUrl], " or ")})`;
}

/** If the text starts with a host name in another script, that name as a stored URL has it. */
function withPunycode(text: string): string {
  return text.replace(/^(https?:\/\/)?([\p{L}\p{M}\p{N}.-]+)/iu, (start, scheme = "", host: string) => {
    const ascii = domainToASCII(host);
    return ascii.includes("xn--") ? scheme + ascii : start;
  });
}

/** Any character of the text may be percent-encoded in the URL, and a space may be a plus. */
function urlContains(url: Sql, text: string): Sql {
  if (/^[\w.~-]*$/.test(text)) return contains(url, text);
  const pattern = Array.from(text, (character) => {
    const forms = casesOf(character).flatMap((letter) => [letter, letter.normalize("NFD")]);
    const encoded = new Set(forms.map((form) => Buffer.from(form).toString("hex").replace(/../g, "%$&")));
    return `(?:${[literal(character), ...encoded, ...(character === " " ? ["\\+"] : [])].join("|")})`;
  }).join("");
  const hasEscapes = sql`(strpos(sources.url, '%') > 0 or strpos(sources.url, '+') > 0)`;
  return sql`(${contains(url, text)} or (${hasEscapes} and ${url} collate "C" ~* ${pattern}))`;
}

/** The cheaper test goes first. */
function contains(column: Sql, text: string): Sql {
  // The wildcard _ stands in for each character that is special to `like`, or that is not ASCII.
  const roughly = `%${text.replace(/[^ -~]|[\\%]/gu, "_").toLowerCase()}%`;
  return sql`(lower(${column} collate "C") like ${roughly} and ${column} ~ ${inAnyCase(text)})`;
}

/** A regular expression for this very text. Not `ilike`, which in some locales knows only ASCII's cases. */
function inAnyCase(text: string): string {
  return Array.from(text, (character) => {
    const letters = casesOf(character);
    return letters.length > 1 ? `[${letters.join("")}]` : literal(character);
  }).join("");
}

function casesOf(character: string): string[] {
  const upper = character.toUpperCase();
  const cases = new Set([character, character.toLowerCase(), upper, upper.toLowerCase()]);
  return [...cases].filter((each) => [...each].length === 1);
}

function literal(character: string): string {
  return character.replace(/[\\^$.|?*+()[\]{}]/, "\\$&");
}

export async function countMatching(db: Db, filter: SourceFilter): Promise<number> {
  const statement = sql`select count(*) from sources where ${matching(filter)}`;
  return (await queryOne<{ count: number }>(db, statement)).count;
}
