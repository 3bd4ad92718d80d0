import { STATUS_CODES } from "node:http";
import type { FetchFailure } from "./result.ts";

type Traits = Partial<Omit<FetchFailure, "kind" | "reason">>;

/** Carries a failure that already has its words up to the client, which returns it as a value. */
export class FetchError extends Error {
  readonly failure: FetchFailure;

  constructor(reason: string, traits: Traits = {}) {
    super(reason);
    this.failure = failed(reason, traits);
  }
}

export function failed(reason: string, traits: Traits = {}): FetchFailure {
  return { kind: "failed", status: null, permanent: false, unanswered: false, reason, ...traits };
}

const PERMANENT_STATUSES = new Set([401, 403, 404, 410]);

export function statusFailure(status: number): FetchFailure {
  return failed(`the server answered ${statusName(status)}`, {
    status,
    permanent: PERMANENT_STATUSES.has(status),
  });
}

/** The standard name, since the server's own phrase could hold anything. */
export function statusName(status: number): string {
  return `HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim();
}

const UNANSWERED: Traits = { unanswered: true };

const CAUSES: [code: RegExp, words: (host: string) => string, traits?: Traits][] = [
  [/^(ENOTFOUND|ENODATA)$/, (host) => `the host name ${host} was not found`, { permanent: true }],
  [
    /^EAI_/,
    (host) => `the host name ${host} could not be looked up: the DNS server failed or did not answer`,
  ],
  [/^ECONNREFUSED$/, (host) => `the connection was refused by ${host}`, UNANSWERED],
  [/^(ECONNRESET|ECONNABORTED|EPIPE)$/, (host) => `the connection was reset by ${host}`, UNANSWERED],
  [/^UND_ERR_SOCKET$/, (host) => `the connection was closed by ${host} without an answer`, UNANSWERED],
  [/^ETIMEDOUT$/, (host) => `the connection to ${host} timed out`, UNANSWERED],
  [/^E(HOST|NET)(UNREACH|DOWN)$/, (host) => `there is no route to ${host}`, UNANSWERED],
  [/^CERT_HAS_EXPIRED$/, (host) => `the certificate has expired at ${host}`],
  [/^CERT_NOT_YET_VALID$/, (host) => `the certificate of ${host} is not valid yet`],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, (host) => `the certificate of ${host} is for another host name`],
  [
    /SELF_SIGNED|^UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/,
    (host) =>
      `the certificate of ${host} is not signed by a trusted authority; NODE_EXTRA_CA_CERTS can add one`,
  ],
  [/^ERR_SSL_WRONG_VERSION_NUMBER$/, (host) => `${host} does not speak TLS on this port; try http://`],
  [/^ERR_(SSL|TLS)_|CERT|^EPROTO$/, (host) => `the TLS handshake with ${host} failed`],
  [/^UND_ERR_HEADERS_OVERFLOW$/, (host) => `the response headers of ${host} are too large`],
  [/^HPE_|^HTTPParserError$|CONTENT_LENGTH_MISMATCH$/, (host) => `the answer of ${host} is not valid HTTP`],
];

/** Names an error by its code alone: a library's message may quote a header, or what the server sent. */
export function describeError(error: unknown, host: string): FetchFailure {
  if (error instanceof FetchError) return error.failure;
  const code = errorCode(error);
  const cause = CAUSES.find(([pattern]) => pattern.test(code));
  return cause ? failed(cause[1](host), cause[2]) : failed(`the request to ${host} failed (${code})`);
}

export function errorCode(error: unknown): string {
  if (!(error instanceof Error)) return "unknown error";
  return "code" in error && typeof error.code === "string" ? error.code : error.name;
}
