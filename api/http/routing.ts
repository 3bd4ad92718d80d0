import { OpenAPIHono, type RouteConfig, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { validationProblem } from "./problem.ts";

type JsonContent<Schema> = { content: { "application/json": { schema: Schema } } };

const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
    id: z.uuid().optional().describe("On a 409, the source that already has the URL."),
  })
  .openapi("Problem");

const PROBLEMS = {
  default: {
    description: "What went wrong.",
    content: { "application/problem+json": { schema: problemSchema } },
  },
};

export const DELETED = { 204: { description: "Deleted." } };

type Operation = Pick<RouteConfig, "summary" | "description" | "request" | "responses" | "security">;

/** Gives a function that describes a route under this tag of the OpenAPI document. Every route can answer with a problem. */
export function routesTagged(tag: string) {
  return <Path extends string, Given extends Operation>(
    method: RouteConfig["method"],
    path: Path,
    operation: Given,
  ): Given & { method: typeof method; path: Path; responses: typeof PROBLEMS } => {
    const responses = { ...operation.responses, ...PROBLEMS };
    return Object.assign({ ...operation, method, path, tags: [tag] }, { responses });
  };
}

export function router(): OpenAPIHono {
  return new OpenAPIHono({
    defaultHook: (result) => {
      if (!result.success) throw validationProblem(result.error);
    },
  });
}

export function takes<Schema extends z.ZodType>(schema: Schema): JsonContent<Schema> & { required: true } {
  return { required: true, content: { "application/json": { schema } } };
}

export function gives<Schema extends z.ZodType>(
  schema: Schema,
  description: string,
): JsonContent<Schema> & { description: string } {
  return { description, content: { "application/json": { schema } } };
}

/** Where the caller reached us, also through a proxy. It is the caller's own word, so only for its reply. */
export function callerOrigin(c: Context): string {
  const own = new URL(c.req.url);
  const forwarded = (name: string): string | undefined =>
    c.req.header(`X-Forwarded-${name}`)?.split(",")[0]?.trim();
  const scheme = forwarded("Proto") === "https" ? "https:" : own.protocol;
  return URL.parse(`${scheme}//${forwarded("Host") || own.host}`)?.origin ?? own.origin;
}
