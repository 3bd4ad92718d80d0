/** Rows as aligned columns. */
export function table(rows: (string | number)[][]) {
  const width = (column: number) => Math.max(...rows.map((row) => String(row[column] ?? "").length));
  const line = (row: (string | number)[]) => row.map((cell, column) => String(cell).padEnd(width(column)));
  return rows.map((row) => line(row).join("  ").trimEnd()).join("\n");
}
