import type { TokenizerCallbacks } from "htmlparser2";

const ignore = (): void => {};

/** Callbacks for the tokens that no reader here wants, given that each decodes entities itself. */
export const IGNORED_TOKENS = {
  onattribentity: ignore,
  oncomment: ignore,
  ondeclaration: ignore,
  onend: ignore,
  onprocessinginstruction: ignore,
  ontextentity: ignore,
} satisfies Partial<TokenizerCallbacks>;
