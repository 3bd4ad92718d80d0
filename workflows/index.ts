export { cleanupWorkflow } from "./cleanup.ts";
export { digestWorkflow, scheduledDigestWorkflow } from "./digest.ts";
export { hostWorkflow } from "./host.ts";
export { createFetchWorkflow, refreshWorkflow } from "./requests.ts";
export { schedulerWorkflow } from "./scheduler.ts";
export { searchIndexWorkflow } from "./search-index.ts";
export { webhookWorkflow } from "./webhook.ts";
