import type { JSX } from "hono/jsx/jsx-runtime";
import { isPausedByOperator, resumeCommand } from "../../../domain/explain/host-wait.ts";
import { number, plural } from "../../../domain/explain/numbers.ts";
import type { SchedulerFault } from "../../../domain/explain/scheduler-fault.ts";
import { receiverOf } from "../../../domain/webhooks/formats.ts";
import type { EventCounts } from "../../../entities/webhook/delivery.ts";
import type { Webhook } from "../../../entities/webhook/entity.ts";
import { type Db, query } from "../../../platform/db/query.ts";
import { sql } from "../../../platform/db/sql.ts";
import type { HostView } from "../../views/host.ts";
import { PATHS, withQuery } from "../paths.ts";
import { Badge, Card, Command, useIsReadOnly } from "./blocks.tsx";
import { Excerpt, RelativeTime } from "./text.tsx";

export interface FailingWebhook
  extends Pick<Webhook, "id" | "url" | "failures" | "lastError" | "disabledAt"> {
  /** How many are failing, listed or not. */
  total: number;
}

/** Those whose last attempt failed, that a 410 disabled, or that have events set aside. */
export function listFailingWebhooks(db: Db, limit: number): Promise<FailingWebhook[]> {
  return query(
    db,
    sql`select id, url, failures, last_error, disabled_at, count(*) over () as total from webhooks
        where failures > 0 or disabled_at is not null
          or exists (select from failed_events where webhook_id = webhooks.id)
        order by failures desc, id limit ${limit}`,
  );
}

export function FaultNotice({ fault }: { fault: SchedulerFault }): JSX.Element {
  return (
    <div class="notice red stack">
      <p>
        <strong>{fault.reason}</strong> {!useIsReadOnly() && fault.advice}
      </p>
      <Command purpose="Check each part of the installation" line="pollite doctor" />
    </div>
  );
}

export function PausedHosts({ hosts, count }: { hosts: HostView[]; count: number }): JSX.Element {
  return (
    <Card title="Paused hosts">
      {hosts.length === 0 ? (
        <p class="muted">No host is paused.</p>
      ) : (
        <ul class="items">
          {hosts.map(({ host, sources, pausedUntil, pauseReason }) => (
            <li>
              <div class="row spread">
                <a href={withQuery(PATHS.sources, { host })}>{host}</a>
                {pausedUntil && (
                  <Badge tone="amber">
                    resumes <RelativeTime time={pausedUntil} />
                  </Badge>
                )}
              </div>
              <small>
                {plural(sources, "source")} · {pauseReason}
              </small>
              {isPausedByOperator({ pauseReason }) && (
                <Command purpose="End the pause" line={resumeCommand(host)} />
              )}
            </li>
          ))}
        </ul>
      )}
      {count > hosts.length && (
        <Command purpose={`List all ${number(count)}`} line="pollite hosts --paused" onlyReads />
      )}
    </Card>
  );
}

export function FailingWebhooks({
  webhooks,
}: {
  webhooks: (FailingWebhook & Partial<EventCounts>)[];
}): JSX.Element {
  const count = webhooks[0]?.total ?? 0;
  return (
    <Card title="Failing webhooks">
      {count === 0 ? (
        <p class="muted">No webhook is failing.</p>
      ) : (
        <ul class="items">{webhooks.map(WebhookItem)}</ul>
      )}
      {count > webhooks.length && (
        <Command purpose={`${number(count)} are failing. List every webhook`} line="pollite webhooks" />
      )}
    </Card>
  );
}

function WebhookItem({
  id,
  url,
  failures,
  disabledAt,
  lastError,
  pending = 0,
  failedEvents = 0,
}: FailingWebhook & Partial<EventCounts>): JSX.Element {
  const isStuck = failures > 0 || disabledAt !== null;
  return (
    <li>
      <div class="row spread">
        <span>{receiverOf(url)}</span>
        {isStuck && <Badge tone="red">{disabledAt ? "disabled" : plural(failures, "failed attempt")}</Badge>}
      </div>
      <small>
        {plural(pending, "event")} waiting
        {failedEvents > 0 && ` · ${number(failedEvents)} set aside`}
        {lastError && (
          <>
            {" "}
            · <Excerpt text={lastError} />
          </>
        )}
      </small>
      {isStuck ? (
        <Command purpose="An edit with no change tries it again now" line={`pollite webhooks edit ${id}`} />
      ) : (
        <Command purpose="Send the events that were set aside again" line={`pollite webhooks resend ${id}`} />
      )}
    </li>
  );
}
