import OpenAI, { APIError } from "openai";
import { Agent, type Dispatcher, fetch, ProxyAgent } from "undici";
import type { LlmSettings } from "../../config/settings.ts";
import { type LlmAnswer, readCompletion, readRefusal } from "../../digests/answer.ts";
import type { LlmCall } from "../../digests/cost.ts";
import { FetchError } from "../../fetch/failure.ts";
import { type ProxySettings, proxyFor } from "../../fetch/proxy.ts";
import { retryAfterSeconds } from "../../fetch/timing-headers.ts";
import { shorten, storable } from "../../parse/text.ts";
import { MINUTE_MS } from "../../policy/time.ts";

/** A local model can be slow. This stays below the activity's own limit. */
const DEADLINE_MINUTES = 20;
const MAX_REASON_LENGTH = 500;
/** The request was never sent, so it cost nothing. */
const NOT_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

/** One paid call at most: the package's own retries would spend money that nothing has counted. */
export async function askLlm(
  llm: LlmSettings,
  proxy: ProxySettings,
  call: LlmCall,
  cancelled: AbortSignal,
): Promise<LlmAnswer> {
  const deadline = AbortSignal.timeout(DEADLINE_MINUTES * MINUTE_MS);
  let dispatcher: Dispatcher | undefined;
  let answer: LlmAnswer;
  try {
    dispatcher = dispatcherFor(llm.baseUrl, proxy);
    const completion = await complete(
      clientFor(llm, dispatcher),
      llm.model,
      call,
      AbortSignal.any([cancelled, deadline]),
    );
    answer = readCompletion(completion, llm);
  } catch (error) {
    answer = readError(deadline.aborted ? new Error(`it took over ${DEADLINE_MINUTES} minutes`) : error);
  } finally {
    await dispatcher?.destroy();
  }
  if (answer.kind === "text") return answer;
  // Servers quote a key that they refuse.
  const reason = llm.apiKey ? answer.reason.replaceAll(llm.apiKey, "[LLM_API_KEY]") : answer.reason;
  return { ...answer, reason: shorten(storable(reason), MAX_REASON_LENGTH) };
}

function dispatcherFor(baseUrl: string, settings: ProxySettings): Dispatcher {
  const proxy = proxyFor(new URL(baseUrl), settings);
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  return proxy === null ? new Agent(patient) : new ProxyAgent({ ...patient, uri: proxy.href });
}

/** The nulls keep the package from sending another account's OPENAI_* variables to this endpoint. */
function clientFor({ baseUrl, apiKey }: LlmSettings, dispatcher: Dispatcher): OpenAI {
  return new OpenAI({
    baseURL: baseUrl,
    apiKey: apiKey ?? "none",
    adminAPIKey: null,
    organization: null,
    project: null,
    defaultHeaders: apiKey === null ? { Authorization: null } : {},
    maxRetries: 0,
    timeout: 2 * DEADLINE_MINUTES * MINUTE_MS,
    logLevel: "off",
    fetch: fetch as unknown as typeof globalThis.fetch,
    fetchOptions: { dispatcher },
  });
}

/** Some servers ignore the limit's newer name, which would lift the cap. Some models refuse the older. */
async function complete(client: OpenAI, model: string, call: LlmCall, signal: AbortSignal): Promise<unknown> {
  const request = { model, messages: call.messages };
  try {
    return await client.chat.completions.create({ ...request, max_tokens: call.maxTokens }, { signal });
  } catch (error) {
    if (
      !(error instanceof APIError && error.status === 400 && error.message.includes("max_completion_tokens"))
    )
      throw error;
    return client.chat.completions.create({ ...request, max_completion_tokens: call.maxTokens }, { signal });
  }
}

function readError(error: unknown): LlmAnswer {
  if (error instanceof APIError && error.status !== undefined) {
    const headers = { "retry-after": error.headers?.get("retry-after") ?? undefined };
    return readRefusal(error.status, error.message, retryAfterSeconds(headers, Date.now()));
  }
  if (error instanceof FetchError) return { kind: "failed", reason: error.message, cents: 0 };
  if (error instanceof SyntaxError)
    return { kind: "failed", reason: "The LLM's reply is not valid JSON.", cents: null };

  let cause = error as Error & { code?: unknown };
  while (cause.cause instanceof Error) cause = cause.cause;
  return {
    kind: "retry",
    reason: `The LLM gave no reply: ${cause.message || cause.code}`,
    cents: NOT_SENT.test(String(cause.code)) ? 0 : null,
    retryAfterSeconds: null,
  };
}
