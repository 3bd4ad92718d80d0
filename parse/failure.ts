export interface Failure {
  kind: "failed";
  reason: string;
}

export function failed(reason: string): Failure {
  return { kind: "failed", reason };
}

/** `subject` reads like "The feed has", and `unit` like "items". */
export function overLimit(subject: string, limit: number, unit: string): Failure {
  return failed(`${subject} more than ${limit.toLocaleString("en-US")} ${unit}, which is the limit.`);
}

/** The DOM libraries throw on some pages, and callers are promised a value. */
export function orFailure<Result>(subject: string, read: () => Result): Result | Failure {
  try {
    return read();
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    return failed(`${subject} could not be read: ${cause.replaceAll("\0", "").toWellFormed()}`);
  }
}
