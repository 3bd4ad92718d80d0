import { STATUS_CODES } from "node:http";
import { isGrpcServiceError, ServiceError } from "@temporalio/client";
import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { z } from "zod";
import type { Log } from "../../platform/config/log.ts";
import { isDatabaseOutage } from "../../platform/db/outage.ts";

export const RPC_PREFIX = "/feed.v1.FeedService/";

/** Connect's name for each status that a problem can have. */
export const RPC_CODES = {
  400: "invalid_argument",
  401: "unauthenticated",
  403: "permission_denied",
  404: "not_found",
  409: "already_exists",
  410: "out_of_range",
  413: "resource_exhausted",
  422: "failed_precondition",
  500: "internal",
  503: "unavailable",
  504: "deadline_exceeded",
} as const;

/** A request that cannot be served, in words for whoever sent it. */
export class Problem extends Error {
  constructor(
    readonly status: keyof typeof RPC_CODES,
    detail: string,
    readonly members: Record<string, unknown> = {},
  ) {
    super(detail);
  }
}

export function invalid(errors: { field: string; message: string }[]): Problem {
  return new Problem(400, errors.map(({ field, message }) => `${field}: ${message}`).join("; "), { errors });
}

export function notFound(kind: string, id: string): Problem {
  return new Problem(404, `There is no ${kind} ${id}.`);
}

export function unavailable(part: "The database" | "Temporal"): Problem {
  return new Problem(503, `${part} is not answering. Try again shortly.`);
}

export function asProblem(error: unknown, log: Log): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof HTTPException && error.status === 400) return new Problem(400, error.message);
  if (isDatabaseOutage(error)) return unavailable("The database");
  if (error instanceof ServiceError || isGrpcServiceError(error)) return unavailable("Temporal");
  log.error({ err: error }, "a request failed");
  return new Problem(500, "An internal error stopped the request. The server's log has the cause.");
}

/** RFC 9457, or Connect's form for a caller of FeedService. */
export function problemResponse(c: Context, { status, message, members }: Problem): Response {
  if (status === 401) c.header("WWW-Authenticate", "Bearer");
  if (status === 503) c.header("Retry-After", "5");
  if (c.req.path.startsWith(RPC_PREFIX)) return c.json({ code: RPC_CODES[status], message }, status);
  const problem = { type: "about:blank", title: STATUS_CODES[status], status, detail: message, ...members };
  return c.body(JSON.stringify(problem), status, { "Content-Type": "application/problem+json" });
}

export const MAX_ERRORS = 20;

/** Names each field at fault. It quotes no value, since some are secrets. */
export function validationProblem(error: z.ZodError): Problem {
  const errors = error.issues.flatMap((issue) => {
    const field = (...more: string[]): string => [...issue.path, ...more].join(".") || "body";
    if (issue.code === "unrecognized_keys")
      return issue.keys.map((key) => ({ field: field(key), message: "unknown field" }));
    const message = issue.message
      .replace(/^Invalid \w+: (?=expected)/, "")
      .replace(/^expected \w+, received undefined/, "is required");
    return [{ field: field(), message }];
  });
  return invalid(errors.slice(0, MAX_ERRORS));
}

export function validated<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const result = schema.safeParse(input);
  if (!result.success) throw validationProblem(result.error);
  return result.data;
}
