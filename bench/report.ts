import { median } from "./median.ts";
import type { Row } from "./workload.ts";

export const COLUMNS = ["embedded", "PostgreSQL", "newsboat"] as const;
export type Column = (typeof COLUMNS)[number];

const COLOURS: Record<Column, string> = { embedded: "#7fb2e5", PostgreSQL: "#1f5fa8", newsboat: "#a0a0a0" };

export class Report {
  private readonly rows = new Map<string, { row: Row; samples: Partial<Record<Column, number[]>> }>();

  add(row: Row, column: Column, value: number): void {
    const entry = this.rows.get(row.name) ?? { row, samples: {} };
    entry.samples[column] = [...(entry.samples[column] ?? []), value];
    this.rows.set(row.name, entry);
  }

  /** Markdown. A cell is the median, with the least and the most where they differ. */
  table(): string {
    const lines = [...this.rows.values()].map(({ row, samples }) => [
      `${row.name} (${row.unit})`,
      ...COLUMNS.map((column) => cell(samples[column] ?? [])),
      row.target ?? "",
    ]);
    const header = ["Workload", "Pollite, embedded", "Pollite, PostgreSQL", "newsboat", "Target"];
    return [header, header.map(() => "---"), ...lines].map((line) => `| ${line.join(" | ")} |`).join("\n");
  }

  /** SVG: a group of bars for each charted row, on a scale of its own. */
  chart(): string {
    const charted = [...this.rows.values()].filter(({ row }) => row.charted);
    const groups = charted.flatMap(({ row, samples }, index) => {
      const top = 24 + index * 96;
      const values = COLUMNS.map((column) => median(samples[column] ?? []) || 0);
      const bars = COLUMNS.map((column, place) => {
        const [y, width] = [top + 10 + place * 20, Math.round((420 * values[place]) / Math.max(...values))];
        const name = column === "newsboat" ? column : `Pollite, ${column}`;
        return `<text x="150" y="${y + 12}" text-anchor="end">${name}</text>
<rect x="158" y="${y}" width="${width}" height="16" fill="${COLOURS[column]}"/>
<text x="${164 + width}" y="${y + 12}">${figure(values[place])}</text>`;
      });
      return [`<text x="12" y="${top}" font-weight="bold">${row.name} (${row.unit})</text>`, ...bars];
    });
    return `<svg xmlns="http://www.w3.org/2000/svg" width="640" height="${charted.length * 96 + 8}" font-family="sans-serif" font-size="13">
<title>Pollite beside newsboat. Longer bars are better.</title>
<rect width="100%" height="100%" fill="white"/>
${groups.join("\n")}
</svg>\n`;
  }
}

function cell(samples: number[]): string {
  if (samples.length === 0) return "";
  const [least, most] = [figure(Math.min(...samples)), figure(Math.max(...samples))];
  return least === most ? least : `${figure(median(samples))} (${least}–${most})`;
}

function figure(value: number): string {
  return `${Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3))}`;
}
