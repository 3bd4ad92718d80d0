import { costCents, type Prices } from "./cost.ts";

/** `cents` is null where the call may have been billed and nothing says for how much. */
export type LlmAnswer = { cents: number | null } & (
  | { kind: "text"; text: string }
  | { kind: "failed"; reason: string }
  | { kind: "retry"; reason: string; retryAfterSeconds: number | null }
);

/** What a server that only resembles OpenAI's may be relied on to send. */
interface Completion {
  choices?: { finish_reason?: unknown; message?: { content?: unknown; refusal?: unknown } }[];
  usage?: { prompt_tokens?: unknown; completion_tokens?: unknown };
}

/** Far more than any limit on tokens that is asked for lets through. */
const MAX_REPLY_LENGTH = 500_000;
/** A gateway gave up waiting, and the model behind it may have gone on. */
const GATEWAY_TIMEOUTS = [504, 524];

export function readCompletion(body: unknown, prices: Prices): LlmAnswer {
  const { choices, usage } = (body ?? {}) as Completion;
  const [input, output] = [usage?.prompt_tokens, usage?.completion_tokens];
  const cents = isCount(input) && isCount(output) ? costCents(input, output, prices) : null;
  const failed = (why: string): LlmAnswer => ({ kind: "failed", reason: `The LLM's reply ${why}.`, cents });
  if (!Array.isArray(choices)) return failed("is not a chat completion: check app.llm.base-url");

  const { finish_reason: ending, message } = choices[0] ?? {};
  if (ending === "length") return failed("was cut off at the limit on tokens (finish_reason: length)");
  if (ending === "content_filter") return failed("was cut off by a filter (finish_reason: content_filter)");
  if (typeof message?.refusal === "string" && message.refusal)
    return failed(`is a refusal: ${message.refusal}`);
  const text = typeof message?.content === "string" ? message.content.trim() : "";
  if (text.length > MAX_REPLY_LENGTH) return failed(`is over ${MAX_REPLY_LENGTH} characters long`);
  return text === "" ? failed("is empty") : { kind: "text", text, cents };
}

/** `message` starts with the status. */
export function readRefusal(status: number, message: string, retryAfterSeconds: number | null): LlmAnswer {
  const reason = `The LLM answered HTTP ${message}`;
  if (status === 401) return { kind: "failed", reason: `Check LLM_API_KEY. ${reason}`, cents: 0 };
  if (status !== 408 && status !== 429 && status < 500) return { kind: "failed", reason, cents: 0 };
  return { kind: "retry", reason, retryAfterSeconds, cents: GATEWAY_TIMEOUTS.includes(status) ? null : 0 };
}

function isCount(tokens: unknown): tokens is number {
  return Number.isSafeInteger(tokens) && (tokens as number) >= 0;
}
