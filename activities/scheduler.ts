import { webhooksWithWork } from "../entities/delivery.ts";
import { pendingDigests } from "../entities/digest.ts";
import { countSummoned, summonDueHosts } from "../entities/due-hosts.ts";
import { isIndexBehind } from "../entities/search-index.ts";
import { scheduleNewSources } from "../entities/source-schedule.ts";
import { transaction } from "../entities/transaction.ts";
import { hostWorkflowId } from "../policy/workflow-id.ts";
import {
  digestWorkflowId,
  type HostInput,
  SEARCH_INDEX_ID,
  webhookWorkflowId,
} from "../workflows/protocol.ts";
import type { Services } from "./services.ts";
import { wakeHost } from "./wake.ts";

const HOSTS_PER_PAGE = 100;
const MAX_CHORES = 300;
const MAX_DIGEST_CHORES = 100;

/** A backlog stays in the rows, where it costs nothing, rather than as workflows that wait for a worker. */
const MAX_UNSERVED_ACTORS = 400;

export interface DueHost extends HostInput {
  workflowId: string;
}

/** A workflow that the rows call for, which the tick starts unless it is running. */
export interface Chore {
  type: string;
  workflowId: string;
  args: unknown[];
}

export interface DueWork {
  hosts: DueHost[];
  chores: Chore[];
  next: "done" | "more" | "wait";
}

export async function findDueWork(services: Services, withChores: boolean): Promise<DueWork> {
  const { db, settings } = services;
  const moreAreNew = await transaction(db, (tx) => scheduleNewSources(tx, settings.source, Math.random));
  const chores = withChores ? await findChores(services) : [];
  if ((await countSummoned(db)) + HOSTS_PER_PAGE > MAX_UNSERVED_ACTORS)
    return { hosts: [], chores, next: "wait" };

  const hosts = (await summonDueHosts(db, HOSTS_PER_PAGE)).map(
    ({ host, requested }): DueHost => ({
      host,
      lane: requested ? "requested" : "scheduled",
      workflowId: hostWorkflowId(host),
    }),
  );
  return { hosts, chores, next: moreAreNew || hosts.length === HOSTS_PER_PAGE ? "more" : "done" };
}

async function findChores({ db }: Services): Promise<Chore[]> {
  const chores: Chore[] = [];
  if (await isIndexBehind(db))
    chores.push({ type: "searchIndexWorkflow", workflowId: SEARCH_INDEX_ID, args: [] });
  for (const id of await pendingDigests(db, MAX_DIGEST_CHORES)) {
    chores.push({ type: "digestWorkflow", workflowId: digestWorkflowId(id), args: [id] });
  }
  for (const id of await webhooksWithWork(db)) {
    chores.push({ type: "webhookWorkflow", workflowId: webhookWorkflowId(id), args: [id] });
  }
  return chores.slice(0, MAX_CHORES);
}

export async function wakeHosts(services: Services, hosts: HostInput[]): Promise<void> {
  await Promise.all(hosts.map(({ host, lane }) => wakeHost(services, { host, lane }, "schedule")));
}
