/** How far a fetch has come. Plain JSON, so that it can wait in a row for another host's turn. */
export type Trail = {
  /** Every URL asked for so far, in order. */
  visited: string[];
  /** Every redirect so far was a 301 or 308. True while there has been none. */
  permanent: boolean;
  spentMs: number;
};

export type Validators = { etag: string | null; lastModified: string | null };

export type FetchFailure = {
  kind: "failed";
  status: number | null;
  permanent: boolean;
  /** The host gave no answer: it refused, reset or timed out. */
  unanswered: boolean;
  reason: string;
  /**
   * A kept-alive connection closed as the request went out, most likely by the host's idle timer.
   * The host may still have seen the request, so another try owes the delay. It gets a new connection.
   */
  staleConnection?: true;
};

export type FetchResult =
  | {
      kind: "body";
      status: number;
      url: string;
      trail: Trail;
      bytes: Uint8Array;
      contentType: string | null;
      validators: Validators;
      freshForSeconds: number | null;
      /** The connection or the compressed stream ended early. */
      cutOff: boolean;
    }
  | {
      kind: "not-modified";
      status: 304;
      url: string;
      trail: Trail;
      validators: Validators;
      freshForSeconds: number | null;
    }
  | { kind: "throttled"; status: 429; retryAfterSeconds: number | null }
  | { kind: "deferred"; status: 503; retryAfterSeconds: number }
  | { kind: "elsewhere"; status: number; url: string; trail: Trail }
  | { kind: "withheld" }
  | FetchFailure;

export type PostResult =
  | { kind: "delivered"; status: number }
  | { kind: "failed"; status: number | null; reason: string; retryAfterSeconds: number | null };
