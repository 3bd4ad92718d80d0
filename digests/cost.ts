export interface Prices {
  inputCentsPerMtok: number;
  outputCentsPerMtok: number;
}

export interface Message {
  role: "system" | "user";
  content: string;
}

export interface LlmCall {
  messages: Message[];
  maxTokens: number;
}

/** Room for the markers and the preamble that a server's chat template adds. */
const TEMPLATE_TOKENS = 200;

export function costCents(inputTokens: number, outputTokens: number, prices: Prices): number {
  return (inputTokens * prices.inputCentsPerMtok + outputTokens * prices.outputCentsPerMtok) / 1e6;
}

/** The model's tokeniser is unknown, but a token is a byte at least. The usual four letters is no bound. */
export function mostCents({ messages, maxTokens }: LlmCall, prices: Prices): number {
  const bytes = messages.reduce((sum, { content }) => sum + Buffer.byteLength(content), 0);
  return costCents(bytes + TEMPLATE_TOKENS, maxTokens, prices);
}

export function roundCents(cents: number): number {
  return Math.round(cents * 1e6) / 1e6;
}
