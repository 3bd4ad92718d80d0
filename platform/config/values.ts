import { z } from "zod";
import { DAY_MS, readDurationMs, SECOND_MS } from "../../domain/time.ts";

/** Each schema's error is a phrase that completes "expected …". */

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)$/;
const INT32 = { min: -(2 ** 31), max: 2 ** 31 - 1 };

/** Takes quoted numbers too: the environment has no others, and YAML often has them. */
export function number(range: { min: number; max?: number; whole?: boolean }): z.ZodType<number> {
  const { min, max = INT32.max, whole = false } = range;
  const kind = whole ? "a whole number" : "a number";
  return parsed(`${kind} from ${min} to ${max}`, (value) => {
    const read = typeof value === "string" && DECIMAL.test(value.trim()) ? Number(value) : value;
    const fits = typeof read === "number" && read >= min && read <= max && (!whole || Number.isInteger(read));
    return fits ? read : undefined;
  });
}

export const int32 = number({ ...INT32, whole: true });
export const port = number({ min: 1, max: 65535, whole: true });

export function readBoolean(value: unknown): boolean | undefined {
  const word = String(value).trim().toLowerCase();
  if (["true", "yes", "on", "1"].includes(word)) return true;
  return ["false", "no", "off", "0"].includes(word) ? false : undefined;
}

export const boolean = parsed("true or false", readBoolean);

export const line = parsed("one line of text", (value) =>
  typeof value === "string" && /^[^\p{Cc}]+$/u.test(value.trim()) ? value.trim() : undefined,
);

export const durationMs = parsed("a duration from 1s to 365d, such as 45s, 30m or 1h30m", (value) => {
  const ms = readDurationMs(String(value)) ?? 0;
  return ms >= SECOND_MS && ms <= 365 * DAY_MS ? Math.round(ms) : undefined;
});

export function url(...schemes: string[]): z.ZodType<string> {
  return parsed(`a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(" or ")}`, (value) => {
    const text = String(value).trim();
    const fits =
      schemes.some((scheme) => text.toLowerCase().startsWith(`${scheme}://`)) && URL.canParse(text);
    return fits ? text.replace(/\/+$/, "") : undefined;
  });
}

export function oneOf<const Word extends string>(...words: Word[]): z.ZodType<Word> {
  return parsed(`one of ${words.join(", ")}`, (value) =>
    words.find((word) => word === String(value).trim().toLowerCase()),
  );
}

export function parsed<Value>(
  expected: string,
  read: (value: unknown) => Value | undefined,
): z.ZodType<Value> {
  return z.unknown().transform((value, context) => {
    const result = read(value);
    if (result !== undefined) return result;
    context.addIssue({ code: "custom", message: expected });
    return z.NEVER;
  });
}
