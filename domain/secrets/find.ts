import { looksLikeWords, looksRandom } from "./randomness.ts";

/** A value to hide. */
export interface Secret {
  value: string;
  /** The text that must stand before it, such as `token=`. Empty if it is hidden wherever it stands. */
  prefix: string;
  /** It cannot occur by chance, so it is hidden in the text of every source, and not only in its own. */
  isDistinctive: boolean;
}

/** A shorter value, such as the 1 of `key=1`, is hidden only in its own place. */
export const MIN_DISTINCTIVE_LENGTH = 12;
const MIN_RANDOM_LENGTH = 16;
/** How deep one URL may be encoded within another, as in the address of a feed proxy. */
const MAX_NESTING = 3;

/** How the name of a credential ends, as a pattern that JavaScript and PostgreSQL read alike. */
export const CREDENTIAL_ENDINGS =
  "tokens?|keys?|secrets?|pass|password|passphrase|passwd|pwd?|auth|authorization|sig|signature|jwt|credentials?|session(?:[_-]?id)?|(?:access|auth|pass)[_-]?code";
/** Also matches within brackets, as in `user[token]`. */
const CREDENTIAL_NAME = new RegExp(String.raw`(?:${CREDENTIAL_ENDINGS})(?:$|[[\]])`, "i");
const ORDINARY_HEADER =
  /^(?:accept(?:-.*)?|user-agent|referer|origin|cache-control|pragma|content-type|dnt|sec-(?:fetch|ch)-.*|x-requested-with)$/i;
/** The ids of YouTube's channels and playlists look random, and are public. */
const PUBLIC_IDS = /(?:^|\.)youtube\.com$/;

export function secretsInUrl(address: string, depth = 0): Secret[] {
  const url = URL.parse(address);
  if (url === null || depth > MAX_NESTING) return [];
  const inValue = (value: string): Secret[] => {
    if (/^https?:\/\//i.test(value)) return secretsInUrl(value, depth + 1);
    return PUBLIC_IDS.test(url.hostname) ? [] : randomPartsOf(value).flatMap((part) => secretsOf(part, ""));
  };
  const inParameter = (parameter: string): Secret[] => {
    const [, name = "", value = ""] =
      /^([^=]*)=?(.*)$/.exec(parameter)?.map((part) => percentDecode(part)) ?? [];
    if (CREDENTIAL_NAME.test(name)) return secretsOf(value, `${name}=`);
    return [name, value].flatMap(inValue);
  };
  return [
    ...secretsOfLogin(percentDecode(url.username), percentDecode(url.password)),
    ...url.pathname.split(/[/;]/).flatMap(inParameter),
    ...url.search.slice(1).split("&").flatMap(inParameter),
    ...url.hash.split(/[#/?&]/).flatMap(inParameter),
  ];
}

export function isOrdinaryHeader(name: string): boolean {
  return ORDINARY_HEADER.test(name);
}

export function secretsInHeaders(headers: Record<string, string> | null): Secret[] {
  return Object.entries(headers ?? {}).flatMap(([name, given]) => {
    if (isOrdinaryHeader(name)) return [];
    const value = given.trim();
    const [, scheme = "", token = value] = /^([a-z][\w-]*) +(\S+)$/i.exec(value) ?? [];
    const [user = "", ...password] = /^basic$/i.test(scheme)
      ? Buffer.from(token, "base64").toString().split(":")
      : [];
    // Cookies, and the parameters of a scheme such as `Token token="…"`.
    const parameters = [...value.matchAll(/[\w.-]+="?([^\s";,]+)/g)].map(([, part = ""]) => part);
    return [
      ...[token, ...parameters].flatMap((part) => secretsOf(part, "")),
      ...secretsOfLogin(user, password.join(":")),
    ];
  });
}

/** With no password, the user name is the secret. */
function secretsOfLogin(user: string, password: string): Secret[] {
  const inName = randomPartsOf(user).flatMap((part) => secretsOf(part, ""));
  return password === "" ? secretsOf(user, "//") : [...inName, ...secretsOf(password, `//${user}:`)];
}

/** `prefix` is what stands before the value in its own place, if text can repeat that place. */
function secretsOf(value: string, prefix: string): Secret[] {
  if (value === "" || value.includes("\0") || prefix.includes("\0")) return [];
  const isWords = looksLikeWords(value);
  if (value.length < MIN_DISTINCTIVE_LENGTH) {
    const isDistinctive = !isWords && prefix.length + value.length >= MIN_DISTINCTIVE_LENGTH;
    return prefix === "" ? [] : [{ value, prefix, isDistinctive }];
  }
  // `?key=entertainment` must not take that word out of every other source's articles.
  const inPlace = isWords && prefix !== "" ? [{ value, prefix, isDistinctive: true }] : [];
  return [{ value, prefix: "", isDistinctive: !isWords }, ...inPlace];
}

/** A link may repeat the token of `feed-<token>.xml` without the rest of that name. */
function randomPartsOf(text: string): string[] {
  if (text.length < MIN_RANDOM_LENGTH) return [];
  const name = text.replace(/\.(?:xml|rss|atom|json|html?|php|aspx?|txt|ics|pdf|csv)$/i, "");
  const runs = name.match(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[a-z\d]{16,}/gi) ?? [];
  return [...new Set([name, ...runs])].filter(
    (part) => part.length >= MIN_DISTINCTIVE_LENGTH && looksRandom(part),
  );
}

/** Unlike `decodeURIComponent`, it leaves a stray percent sign as it is. */
function percentDecode(text: string): string {
  return new URLSearchParams(`text=${text.replace(/[+&]/g, encodeURIComponent)}`).get("text") ?? "";
}
