import type { JSX } from "hono/jsx/jsx-runtime";
import { number } from "../../../domain/explain/numbers.ts";
import { pollDetail } from "../../../domain/explain/poll.ts";
import type { Poll } from "../../polling/poll-schemas.ts";
import { Badge, type BadgeTone, Card } from "./blocks.tsx";
import { Excerpt, RelativeTime } from "./text.tsx";

const POLLS_UNFOLDED = 5;

const OUTCOME_TONES: Record<Poll["outcome"], BadgeTone> = {
  ok: "green",
  "not-modified": "grey",
  throttled: "amber",
  pending: "amber",
  failed: "red",
};

export function Polls({ polls }: { polls: Poll[] }): JSX.Element {
  const earlier = polls.slice(POLLS_UNFOLDED);
  return (
    <Card title="Polls">
      {polls.length === 0 ? (
        <p class="muted">It has not been polled yet.</p>
      ) : (
        <PollTable polls={polls.slice(0, POLLS_UNFOLDED)} />
      )}
      {earlier.length > 0 && (
        <details>
          <summary>{earlier.length} earlier</summary>
          <PollTable polls={earlier} />
        </details>
      )}
    </Card>
  );
}

function PollTable({ polls }: { polls: Poll[] }): JSX.Element {
  return (
    <table class="polls">
      <thead>
        <tr>
          <th>When</th>
          <th>Outcome</th>
          <th class="wide-only">Trigger</th>
          <th class="wide-only number">HTTP</th>
          <th class="wide-only number">Took</th>
        </tr>
      </thead>
      <tbody>
        {polls.map((poll) => (
          <tr>
            <td>{poll.startedAt && <RelativeTime time={poll.startedAt} />}</td>
            <td>
              <Badge tone={OUTCOME_TONES[poll.outcome]}>{poll.outcome}</Badge>{" "}
              <Excerpt text={pollDetail(poll)} length={500} />
            </td>
            <td class="wide-only">{poll.trigger}</td>
            <td class="wide-only number">{poll.httpStatus ?? "–"}</td>
            <td class="wide-only number">{number(poll.durationMs ?? 0)} ms</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
