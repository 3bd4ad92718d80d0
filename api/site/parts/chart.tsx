import type { JSX } from "hono/jsx/jsx-runtime";
import { number } from "../../../domain/explain/numbers.ts";
import type { HourCounts } from "../../../entities/poll/counts.ts";
import { type BadgeTone, Card } from "./blocks.tsx";

interface Series {
  count: Exclude<keyof HourCounts, "hour">;
  name: string;
  tone: BadgeTone;
}

const HOURS_BETWEEN_LABELS = 6;
/** So that one failure among thousands of polls still shows. */
const LEAST_BAR_PERCENT = 1.5;

export function ActivityCharts({ hours }: { hours: HourCounts[] }): JSX.Element {
  const polls: Series[] = [
    { count: "polls", name: "polls", tone: "accent" },
    { count: "failedPolls", name: "failed", tone: "red" },
  ];
  const articles: Series[] = [{ count: "newArticles", name: "new articles", tone: "blue" }];
  return (
    <div class="columns">
      <BarChart title="Polls" hours={hours} series={polls} />
      <BarChart title="New articles" hours={hours} series={articles} />
    </div>
  );
}

/** Each series is drawn over the one before it. Places are percentages, so that the bars stretch and the text does not. */
function BarChart({
  title,
  hours,
  series,
}: {
  title: string;
  hours: HourCounts[];
  series: Series[];
}): JSX.Element {
  const top = axisTop(Math.max(...series.flatMap(({ count }) => hours.map((counts) => counts[count]))));
  const width = 100 / hours.length;
  const totals = series.map(({ count, name, tone }) => (
    <small class={`key ${tone}`}>
      {number(hours.reduce((sum, counts) => sum + counts[count], 0))} {name}
    </small>
  ));
  return (
    <Card title={title} aside={<span class="row">{totals}</span>}>
      <svg class="chart" role="img" aria-label={`${title} in each of the last ${hours.length} hours`}>
        {[0, 50, 100].map((y) => (
          <line x1="0" x2="100%" y1={percent(y)} y2={percent(y)} />
        ))}
        <text y="-5">{number(top)} an hour</text>
        {hours.map((counts, index) => (
          <g class={index === hours.length - 1 ? "unfinished" : undefined}>
            <title>{`${clock(counts.hour)} UTC: ${series.map(({ count, name }) => `${number(counts[count])} ${name}`).join(", ")}`}</title>
            <rect class="hour" x={percent(index * width)} width={percent(width)} height="100%" />
            {series.map(({ count, tone }) => (
              <Bar left={index * width} width={width} share={counts[count] / top} tone={tone} />
            ))}
          </g>
        ))}
        {hours.map(
          ({ hour }, index) =>
            index % HOURS_BETWEEN_LABELS === 0 && (
              <text x={percent(index * width)} y="100%" dy="1.4em">
                {clock(hour)}
              </text>
            ),
        )}
        <text x="100%" y="100%" dy="1.4em" text-anchor="end">
          now
        </text>
      </svg>
      <HourTable hours={hours} series={series} />
    </Card>
  );
}

function Bar({
  left,
  width,
  share,
  tone,
}: {
  left: number;
  width: number;
  share: number;
  tone: BadgeTone;
}): JSX.Element | null {
  if (share === 0) return null;
  const height = Math.max(share * 100, LEAST_BAR_PERCENT);
  return (
    <rect
      class={`bar ${tone}`}
      x={percent(left + width * 0.14)}
      width={percent(width * 0.72)}
      y={percent(100 - height)}
      height={percent(height)}
      rx="1.5"
    />
  );
}

function HourTable({ hours, series }: { hours: HourCounts[]; series: Series[] }): JSX.Element {
  return (
    <details>
      <summary>The last {hours.length} hours in numbers (UTC)</summary>
      <table>
        <thead>
          <tr>
            <th>hour</th>
            {series.map(({ name }) => (
              <th class="number">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {hours.toReversed().map((counts) => (
            <tr>
              <td>{clock(counts.hour)}</td>
              {series.map(({ count }) => (
                <td class="number">{number(counts[count])}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

/** A round number that is at least `highest`. */
function axisTop(highest: number): number {
  if (highest <= 10) return 10;
  const step = 10 ** Math.floor(Math.log10(highest)) / 2;
  return Math.ceil(highest / step) * step;
}

export function percent(value: number): string {
  return `${Number(value.toFixed(2))}%`;
}

function clock(time: Date): string {
  return time.toISOString().slice(11, 16);
}
