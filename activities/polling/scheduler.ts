import { setTimeout as pause } from "node:timers/promises";
import { v7 as uuid } from "uuid";
import { intoBatches } from "../../domain/polling/batch.ts";
import { laneOfRank } from "../../domain/polling/host-queue.ts";
import { PROBE_HOSTS } from "../../domain/polling/network.ts";
import { hostWorkflowId } from "../../domain/workflow-links.ts";
import { isIndexBehind } from "../../entities/article/search-index.ts";
import { pendingAudio } from "../../entities/digest/audio.ts";
import { pendingDigests } from "../../entities/digest/entity.ts";
import {
  countDispatched,
  type Dispatched,
  type DueHost,
  findBatchableHosts,
  findDueHosts,
  findProbeHosts,
  markDispatched,
} from "../../entities/host/due.ts";
import { hasUnsearchedSecrets } from "../../entities/secret/stored-text.ts";
import { readNetworkState, takeProbeSlot } from "../../entities/service/network.ts";
import { scheduleNewSources } from "../../entities/source/schedule.ts";
import { findDueSubscriptions } from "../../entities/subscription/entity.ts";
import { webhooksWithWork } from "../../entities/webhook/delivery.ts";
import { hasEvents } from "../../entities/webhook/event.ts";
import type { Services } from "../../platform/config/services.ts";
import type { Db } from "../../platform/db/query.ts";
import { transaction } from "../../platform/db/transaction.ts";
import { endAbandonedTransactions } from "../../platform/db/watchdog.ts";
import { ACTIVITY_DEADLINE_MS, withinDeadline } from "../../platform/temporal/deadline.ts";
import {
  audioWorkflowId,
  batchStartOptions,
  digestWorkflowId,
  EVENTS_ID,
  type HostBatch,
  type HostInput,
  SEARCH_INDEX_ID,
  SECRETS_ID,
  webhookWorkflowId,
} from "../../platform/temporal/protocol.ts";
import { tryWakeSubscriptions, wakeHost } from "../../platform/temporal/signals.ts";
import { reviewNetwork } from "./signal.ts";
import { endStuckWorkflows, replaceStuckHostWorkflows } from "./stuck-workflows.ts";

const HOSTS_PER_PAGE = 100;
const MAX_BACKGROUND_WORKFLOWS = 300;
const MAX_DIGEST_WORKFLOWS = 100;
const MAX_AUDIO_WORKFLOWS = 50;
const MAX_SUBSCRIPTION_WAKES = 50;

/**
 * A backlog stays in the rows, where it costs nothing, rather than as workflows that wait for a worker. Requested and
 * scheduled hosts are counted apart, so that a large refresh of slow hosts does not stop scheduled polls.
 */
const MAX_DISPATCHED_HOSTS = 400;
const ROOM_CHECKS = 5;
const ROOM_CHECK_MS = 200;

export interface HostStart extends HostInput {
  workflowId: string;
}

/** A workflow that the rows call for, which the tick starts unless it is running. */
export interface BackgroundWorkflow {
  type: string;
  workflowId: string;
  args: unknown[];
}

export interface DueWork {
  hosts: HostStart[];
  /** The field keeps the name that stored histories have. */
  chores: BackgroundWorkflow[];
  next: "done" | "more" | "wait";
}

export async function findDueWork(services: Services, isFirstPage: boolean): Promise<DueWork> {
  const { db, settings, log } = services;
  if ((await endAbandonedTransactions(db)) > 0)
    log.warn("ended a transaction that a silent process had left open");
  const moreAreNew = await transaction(db, (tx) => scheduleNewSources(tx, settings.source, Math.random));
  const chores = isFirstPage ? await findBackgroundWorkflows(services) : [];
  if (isFirstPage) {
    if (settings.publicUrl !== null)
      await tryWakeSubscriptions(
        services,
        await findDueSubscriptions(db, settings.publicUrl, MAX_SUBSCRIPTION_WAKES),
      );
    const workflowIds = chores.map(({ workflowId }) => workflowId);
    await Promise.all([replaceStuckHostWorkflows(services), endStuckWorkflows(services, workflowIds)]);
  }

  const network = await readNetworkState(db);
  // A worker may have died between a commit and this review.
  if (network !== "up") await reviewNetwork(services);
  const { hosts, batches, next } = await (network === "down" ? chooseProbes(db) : chooseHosts(services));
  await markDispatched(db, [...hosts.map(({ host }) => host), ...batches.flatMap((batch) => batch.hosts)]);
  return {
    hosts: hosts.map((input) => ({ ...input, workflowId: hostWorkflowId(input.host) })),
    chores: [
      ...chores,
      ...batches.map((batch) => ({ type: "batchWorkflow", ...batchStartOptions(uuid(), batch, "schedule") })),
    ],
    next: next === "done" && moreAreNew ? "more" : next,
  };
}

type DuePage = { hosts: HostInput[]; batches: HostBatch[]; next: DueWork["next"] };

async function chooseProbes(db: Db): Promise<DuePage> {
  const probes = (await takeProbeSlot(db)) ? await findProbeHosts(db, PROBE_HOSTS) : [];
  return { hosts: probes.map(hostInput), batches: [], next: "done" };
}

/** Each host gets a workflow of its own. While too many are due or waiting, those that can go in batches do. */
async function chooseHosts({ db, settings }: Services): Promise<DuePage> {
  const { requested, scheduled } = await waitForRoom(db);
  if (!hasRoom(scheduled)) return { hosts: [], batches: [], next: "wait" };
  const choice = hasRoom(requested) ? "all" : "scheduled";
  const room = MAX_DISPATCHED_HOSTS - scheduled;
  const dispatched = requested + scheduled;

  const threshold = settings.batchAboveHosts;
  const due = await findDueHosts(
    db,
    threshold === null ? HOSTS_PER_PAGE : Math.max(room, threshold + 1 - dispatched),
    choice,
  );
  const candidates = due.hosts.slice(0, room).map(hostInput);
  const overflows = threshold !== null && candidates.length > 0 && dispatched + due.hosts.length > threshold;
  const names = candidates.filter(({ lane }) => lane !== "first-fetch").map(({ host }) => host);
  const batchable = overflows ? await findBatchableHosts(db, names, settings.source) : new Set<string>();

  const batched = candidates.filter(({ host }) => batchable.has(host));
  const hosts = candidates.filter(({ host }) => !batchable.has(host)).slice(0, HOSTS_PER_PAGE);
  const more = due.more || hosts.length + batched.length < due.hosts.length;
  const afterLastPage = choice === "all" ? "done" : "wait";
  return { hosts, batches: intoBatches(batched, settings.maxWorkers), next: more ? "more" : afterLastPage };
}

function hasRoom(dispatched: number): boolean {
  return dispatched + HOSTS_PER_PAGE <= MAX_DISPATCHED_HOSTS;
}

/**
 * Returns how many hosts are dispatched. Batches drain within a second, which is sooner than the workflow's own timer
 * would look again, so this waits that long for room.
 */
async function waitForRoom(db: Db): Promise<Dispatched> {
  for (let checks = 1; ; checks++) {
    const dispatched = await countDispatched(db);
    if (hasRoom(dispatched.scheduled) || checks === ROOM_CHECKS) return dispatched;
    await pause(ROOM_CHECK_MS);
  }
}

function hostInput({ host, rank }: DueHost): HostInput {
  return { host, lane: laneOfRank(rank) };
}

async function findBackgroundWorkflows({ db }: Services): Promise<BackgroundWorkflow[]> {
  const workflows: BackgroundWorkflow[] = [];
  if (await hasEvents(db)) workflows.push({ type: "eventsWorkflow", workflowId: EVENTS_ID, args: [] });
  if (await hasUnsearchedSecrets(db))
    workflows.push({ type: "secretsWorkflow", workflowId: SECRETS_ID, args: [] });
  if (await isIndexBehind(db))
    workflows.push({ type: "searchIndexWorkflow", workflowId: SEARCH_INDEX_ID, args: [] });
  for (const id of await pendingDigests(db, MAX_DIGEST_WORKFLOWS)) {
    workflows.push({ type: "digestWorkflow", workflowId: digestWorkflowId(id), args: [id] });
  }
  for (const id of await pendingAudio(db, MAX_AUDIO_WORKFLOWS)) {
    workflows.push({ type: "audioWorkflow", workflowId: audioWorkflowId(id), args: [id] });
  }
  for (const id of await webhooksWithWork(db)) {
    workflows.push({ type: "webhookWorkflow", workflowId: webhookWorkflowId(id), args: [id] });
  }
  return workflows.slice(0, MAX_BACKGROUND_WORKFLOWS);
}

export async function wakeHosts(services: Services, hosts: HostInput[]): Promise<void> {
  await withinDeadline(
    services.temporal,
    () => Promise.all(hosts.map(({ host, lane }) => wakeHost(services, { host, lane }, "schedule"))),
    ACTIVITY_DEADLINE_MS,
  );
}
