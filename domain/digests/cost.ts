export interface Prices {
  inputCentsPerMtok: number;
  outputCentsPerMtok: number;
}

export interface LlmMessage {
  role: "system" | "user";
  content: string;
}

export interface LlmCall {
  messages: LlmMessage[];
  maxTokens: number;
}

/** Room for the markers and the preamble that a server's chat template adds. */
const TEMPLATE_TOKENS = 200;
const MARKER_TOKENS = 8;
/** No server has less, so a lower count says nothing about its context. */
const MIN_CONTEXT_TOKENS = 2048;
/** English prose has four to five. */
const MAX_CHARACTERS_PER_TOKEN = 5.5;

export function costCents(inputTokens: number, outputTokens: number, prices: Prices): number {
  return (inputTokens * prices.inputCentsPerMtok + outputTokens * prices.outputCentsPerMtok) / 1e6;
}

/** The model's tokeniser is unknown, but a token is a byte at least. The usual four letters is no bound. */
export function mostCents({ messages, maxTokens }: LlmCall, prices: Prices): number {
  const bytes = messages.reduce((sum, { content }) => sum + Buffer.byteLength(content), 0);
  return costCents(bytes + TEMPLATE_TOKENS, maxTokens, prices);
}

/** What a call must keep within. */
export interface Limits extends Prices {
  centsLeft: number;
  contextTokens: number;
  reasoningTokens: number;
}

/** A cautious guess, since no money depends on it: three ASCII characters a token, and two bytes of any others. */
function promptTokens({ messages }: LlmCall): number {
  const text = messages.map(({ content }) => content).join("");
  const otherBytes = Buffer.byteLength(text.replace(/\p{ASCII}+/gu, ""));
  return (Buffer.byteLength(text) - otherBytes) / 3 + otherBytes / 2 + TEMPLATE_TOKENS;
}

export function fitsContext(call: LlmCall, { contextTokens }: Limits): boolean {
  return promptTokens(call) + call.maxTokens <= contextTokens;
}

/**
 * Whether the server cut the prompt to fit its context, as Ollama does without an error. It then counts only what it
 * kept: too few tokens for so much text, or a power of two, as context sizes are, give or take the template's markers.
 */
export function wasCut(call: LlmCall, counted: number): boolean {
  if (counted < MIN_CONTEXT_TOKENS - MARKER_TOKENS) return false;
  const characters = call.messages.reduce((sum, { content }) => sum + content.length, 0);
  const isContextSize = Math.abs(counted - 2 ** Math.round(Math.log2(counted))) <= MARKER_TOKENS;
  return counted < (isContextSize ? promptTokens(call) : characters / MAX_CHARACTERS_PER_TOKEN);
}

export function roundCents(cents: number): number {
  return Math.round(cents * 1e6) / 1e6;
}
