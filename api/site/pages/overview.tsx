import type { JSX } from "hono/jsx/jsx-runtime";
import { number, plural } from "../../../domain/explain/numbers.ts";
import { type SchedulerState, schedulerFault } from "../../../domain/explain/scheduler-fault.ts";
import { type HourCounts, listHourCounts } from "../../../entities/poll/counts.ts";
import { countEvents, type EventCounts } from "../../../entities/webhook/delivery.ts";
import type { ApiContext } from "../../context.ts";
import { type Backlogs, countBacklogs, countByHealth, type HealthCounts } from "../../service/totals.ts";
import { type HostView, listHosts } from "../../views/host.ts";
import { Heading, Layout } from "../layout.tsx";
import { ActivityCharts } from "../parts/chart.tsx";
import { FirstFeed } from "../parts/first-feed.tsx";
import { FailuresByCause, SourcesByHealth, total } from "../parts/fleet.tsx";
import { ExternalLink } from "../parts/text.tsx";
import {
  type FailingWebhook,
  FailingWebhooks,
  FaultNotice,
  listFailingWebhooks,
  PausedHosts,
} from "../parts/trouble.tsx";
import type { PageProps, PageRequest } from "../request.ts";
import { loadSchedulerState } from "../request.ts";

const MOST_LISTED = 5;

/** What the caller may not see is null. */
interface Overview {
  counts: HealthCounts;
  hours: HourCounts[];
  status: SchedulerState | null;
  backlogs: Backlogs | null;
  pausedHosts: HostView[] | null;
  webhooks: (FailingWebhook & Partial<EventCounts>)[] | null;
}

export async function loadOverview(request: PageRequest): Promise<Overview> {
  const { db, settings } = request.context;
  const { podcastId, readOnly } = request.caller;
  const seesAll = podcastId === undefined;
  const [status, counts, hours, backlogs, pausedHosts, webhooks] = await Promise.all([
    loadSchedulerState(request),
    countByHealth(db, { podcastId }),
    listHourCounts(db, podcastId),
    seesAll ? countBacklogs(db) : null,
    seesAll ? listHosts(db, { paused: true, limit: MOST_LISTED }, settings) : null,
    readOnly ? null : loadWebhooks(request.context),
  ]);
  return { status, counts, hours, backlogs, pausedHosts, webhooks };
}

async function loadWebhooks({ db }: ApiContext): Promise<Overview["webhooks"]> {
  const webhooks = await listFailingWebhooks(db, MOST_LISTED);
  const events = await countEvents(
    db,
    webhooks.map(({ id }) => id),
  );
  return webhooks.map((webhook) => ({ ...webhook, ...events.get(webhook.id) }));
}

export function OverviewPage(props: PageProps<Overview>): JSX.Element {
  const { counts, hours, status, backlogs, pausedHosts, webhooks, caller } = props;
  const sources = total(counts.health);
  const fault = status && schedulerFault(status, new Date());
  return (
    <Layout title="Overview" section="Overview">
      {fault && <FaultNotice fault={fault} />}
      {sources === 0 ? (
        <>
          <FirstFeed podcastId={caller.podcastId} />
          {webhooks && webhooks.length > 0 && <FailingWebhooks webhooks={webhooks} />}
        </>
      ) : (
        <>
          <Heading title="Overview">
            {plural(sources, "source")}
            {backlogs && ` · ${number(backlogs.due)} due · ${number(backlogs.queued)} queued`}
            {status?.scheduler && ` · ${plural(status.scheduler.workers, "worker")}`}
            {status && (
              <>
                {" "}
                · <ExternalLink url={status.temporalUiUrl}>Temporal Web UI</ExternalLink>
              </>
            )}
          </Heading>
          <SourcesByHealth counts={counts.health} />
          <ActivityCharts hours={hours} />
          <div class="columns">
            <FailuresByCause counts={counts} />
            {pausedHosts && backlogs && (
              <div class="stack">
                <PausedHosts hosts={pausedHosts} count={backlogs.pausedHosts} />
                {webhooks && <FailingWebhooks webhooks={webhooks} />}
              </div>
            )}
          </div>
        </>
      )}
    </Layout>
  );
}
