import { max } from "d3-array";
import type { Result } from "../analyse/results.js";
import { labelOf, remarksOn, titleOf } from "./phrases.js";
import { type Table, detailsOf, summaryTable } from "./tables.js";

/** A script's name or error must not be able to drive the reader's terminal. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, " ");

export function alignColumns(rows: Table): string {
  const widthOf = (column: number): number => max(rows, (row) => row[column]?.length) ?? 0;
  const lineOf = (row: string[]): string =>
    row.map((cell, column) => cell.padEnd(widthOf(column))).join("  ");
  return rows.map((row) => lineOf(row).trimEnd()).join("\n");
}

function renderResult(result: Result): string {
  const bullet = (item: string): string => `- ${item.replaceAll("\n", "\n  ")}`;
  return [
    `${titleOf(result)}\n${labelOf(result.host)}`,
    ...detailsOf(result).map(([caption, table]) => `${caption}\n${alignColumns(table)}`),
    ...remarksOn(result).map(([heading, items]) => [heading, ...items.map(bullet)].join("\n")),
  ].join("\n\n");
}

/** The summaries come last, where a terminal leaves them in view. */
export function render(results: Result[]): string {
  const summaries = results.map((result) => {
    const table = alignColumns(summaryTable(result));
    return results.length > 1 ? `${titleOf(result)}, on ${result.host.name}\n${table}` : table;
  });
  return `${printable([results.map(renderResult).join("\n\n\n"), ...summaries].join("\n\n"))}\n`;
}
