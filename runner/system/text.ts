// Numbers, lists and tables as text.

import { max } from "d3-array";

/** The first row is the heading. */
export type Table = string[][];

export function percent(fraction: number): string {
  const digits = (fraction * 100).toFixed(1);
  return `${digits === "-0.0" ? "0.0" : digits}%`;
}

export const countOf = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;

export const listOf = (items: string[]): string =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join("");

/** A name or an engine's error must not be able to drive the reader's terminal, or break a file. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, " ");

export function alignColumns(rows: Table): string {
  const widths = rows[0]?.map((_, column) => max(rows, (row) => row[column]?.length) ?? 0) ?? [];
  const lineOf = (row: string[]): string =>
    row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return printable(rows.map((row) => lineOf(row).trimEnd()).join("\n"));
}
