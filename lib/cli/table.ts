/** Lines whose cells stand in columns. With `figures`, every column but the first is set to the right. */
export function alignColumns(
  rows: readonly (readonly string[])[],
  { figures = false }: { figures?: boolean } = {},
): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((cells) => cells[column].length)));
  const pad = (cell: string, column: number): string =>
    figures && column > 0 ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((cells) => cells.map(pad).join("  ").trimEnd());
}

/** Terms and their meanings, indented as under a heading. */
export function definitions(rows: [term: string, meaning: string][]): string {
  return alignColumns(rows).map((line) => `  ${line}`).join("\n");
}
