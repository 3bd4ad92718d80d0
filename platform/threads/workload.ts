import type { DocumentInput } from "../../domain/reading/document.ts";
import type * as functions from "./functions.ts";

type Functions = typeof functions;

export type FunctionName = keyof Functions;
export type InputOf<Name extends FunctionName> = Parameters<Functions[Name]>[0];
export type ResultOf<Name extends FunctionName> = ReturnType<Functions[Name]>;

/** What the pool sends to a thread. */
export interface Call {
  name: FunctionName;
  input: unknown;
}

/** What the pool knows of a call before it runs. */
export interface Workload {
  kind: "feed" | "page" | "other";
  /** The size of the input, roughly. */
  bytes: number;
}

const KINDS: { [Name in FunctionName]?: Workload["kind"] } = {
  readDocument: "feed",
  readAndClean: "feed",
  cleanContents: "feed",
  readFullText: "page",
  compareVersions: "page",
};

export function workloadOf<Name extends FunctionName>(name: Name, input: InputOf<Name>): Workload {
  const { type, bytes } = input as Partial<DocumentInput>;
  return { kind: type === "website" ? "page" : (KINDS[name] ?? "other"), bytes: lengthOf(bytes ?? input) };
}

/** Of all the strings and bytes in a value. */
function lengthOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (ArrayBuffer.isView(value)) return value.byteLength;
  return Object.values(value ?? {}).reduce((sum: number, member) => sum + lengthOf(member), 0);
}
