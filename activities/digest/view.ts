import { roundCents } from "../../digests/cost.ts";
import { type Digest, spentCents } from "../../entities/digest.ts";
import { type WebUi, workflowUrl } from "../../policy/workflow-id.ts";
import { digestWorkflowId } from "../../workflows/protocol.ts";

/** A digest as the API and webhooks show it. */
export type DigestView = Omit<Digest, "charges"> & { costCents: number; workflowUrl: string };

export function digestView(digest: Digest, webUi: WebUi): DigestView {
  const { charges, ...shown } = digest;
  return {
    ...shown,
    costCents: roundCents(spentCents(digest)),
    workflowUrl: workflowUrl(digestWorkflowId(digest.id), webUi),
  };
}
