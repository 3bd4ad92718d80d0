export { writeExtract } from "../../digests/extractive.ts";
export { nextLlmStep } from "../../digests/llm-step.ts";
export { writeFromReply } from "../../digests/reply.ts";
